//! Samples the host: counters at each call, settings now and then.

mod server;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use server::ProcessFacts;

use self::server::Tracker;
use crate::health::{Health, Problem};
use crate::host::interrupts::{Interrupts, Tally};
use crate::host::latency::{Durations, Tracer};
use crate::host::network::{self, Interface};
use crate::host::process::Census;
use crate::host::storage::{Activity, Meters, Storage};
use crate::host::system::{self, System};
use crate::host::{Args, Mode, Mysqld, cpu};

const FACTS_INTERVAL: Duration = Duration::from_secs(300);

/// A path flag names no directory.
#[derive(Debug, thiserror::Error)]
#[error("{flag}={path} is not a directory")]
pub struct Error {
    flag: &'static str,
    path: PathBuf,
}

/// The host at one moment. Only `health` is filled in where this host is not to be reported.
#[derive(Debug, Default)]
pub struct Snapshot {
    /// The collectors `host`, `interrupts`, `disks` and `disk_latency`.
    pub health: Health,
    /// Name, kernel and memory.
    pub system: Arc<System>,
    /// The physical network interfaces.
    pub interfaces: Arc<[Interface]>,
    /// The processes of interest.
    pub census: Arc<Census>,
    /// Time per CPU.
    pub cpu_seconds: cpu::Seconds,
    /// Pages read back from swap.
    pub swap_in_pages: Option<u64>,
    /// Interrupts per CPU.
    pub interrupts: Option<Interrupts>,
    /// The server's process, while it runs.
    pub process: Option<ProcessFacts>,
    /// What the server's files lie on.
    pub storage: Arc<Storage>,
    /// What those disks have done.
    pub activity: Vec<Activity>,
    /// How long each of their requests took.
    pub durations: Vec<Durations>,
}

/// Due at first, then once in each interval.
#[derive(Debug, Default)]
struct Timer(Option<Instant>);

impl Timer {
    fn due(&mut self, interval: Duration, now: Instant) -> bool {
        let due = self.0.is_none_or(|last| now - last >= interval);
        if due {
            self.0 = Some(now);
        }
        due
    }
}

/// Keeps what must be remembered between readings of the host.
#[derive(Debug)]
pub struct Sampler {
    args: Args,
    health: Health,
    server: Tracker,
    facts_timer: Timer,
    system: Arc<System>,
    interfaces: Arc<[Interface]>,
    clocks: cpu::Clocks,
    tally: Tally,
    meters: Meters,
    tracer: Tracer,
}

impl Sampler {
    /// Call it before any other thread exists: capabilities are dropped per thread.
    pub fn new(args: Args) -> Result<Self, Error> {
        for (flag, path) in [
            ("--path.procfs", &args.procfs),
            ("--path.sysfs", &args.sysfs),
            ("--path.rootfs", &args.rootfs),
        ] {
            if args.host_mode != Mode::Off && !path.is_dir() {
                let path = path.clone();
                return Err(Error { flag, path });
            }
        }
        Ok(Self {
            tracer: Tracer::start(args.disk_latency),
            args,
            health: Health::default(),
            server: Tracker::default(),
            facts_timer: Timer::default(),
            system: Arc::default(),
            interfaces: Arc::default(),
            clocks: cpu::Clocks::default(),
            tally: Tally::default(),
            meters: Meters::default(),
        })
    }

    /// Reads the host. `mysqld` is the latest description of the server, if there has been one.
    pub fn sample(&mut self, mysqld: Option<&Mysqld>, now: Instant) -> Snapshot {
        if let Err(problem) = self.server.update(&self.args, mysqld, now) {
            return self.nothing(problem);
        }
        let Args { procfs, sysfs, .. } = &self.args;
        if self.facts_timer.due(FACTS_INTERVAL, now) {
            self.system = Arc::new(System::read(procfs));
            self.interfaces = network::interfaces(sysfs).into();
        }
        let cpu_seconds = self.health.record("host", self.clocks.read(procfs));
        let interrupts = self.tally.read(procfs, sysfs, now);
        let problem = interrupts.as_ref().err().cloned();
        let problem = problem.or_else(|| self.tally.blind_spot());
        self.health
            .record("interrupts", problem.map_or(Ok(()), Err));

        let found = self.server.storage();
        let storage = found.clone().unwrap_or_default();
        let devices = storage.devices();
        self.health
            .record("disks", found.and_then(|storage| has_disks(&storage)));
        let activity = devices
            .iter()
            .filter_map(|disk| self.meters.read(disk, now));
        let activity = activity.collect();
        let durations = self
            .health
            .record("disk_latency", self.tracer.read(&devices));

        Snapshot {
            health: self.health.clone(),
            system: Arc::clone(&self.system),
            interfaces: Arc::clone(&self.interfaces),
            census: Arc::clone(&self.server.census),
            cpu_seconds: cpu_seconds.unwrap_or_default(),
            swap_in_pages: system::swap_in_pages(procfs),
            interrupts: interrupts.ok(),
            process: self.server.process(),
            storage,
            activity,
            durations: durations.unwrap_or_default(),
        }
    }

    fn nothing(&mut self, problem: Problem) -> Snapshot {
        let follows = Problem::unavailable(problem.reason, "it needs the host collector");
        let latency = self.tracer.problem().unwrap_or(&follows).clone();
        for (collector, problem) in [
            ("host", problem),
            ("interrupts", follows.clone()),
            ("disks", follows),
            ("disk_latency", latency),
        ] {
            self.health.record::<()>(collector, Err(problem));
        }
        Snapshot {
            health: self.health.clone(),
            ..Snapshot::default()
        }
    }
}

fn has_disks(storage: &Storage) -> Result<(), Problem> {
    match &storage.filesystems[..] {
        [data, ..] if storage.devices().is_empty() => {
            let message = format!(
                "sysfs shows no disk under {} ({}), as is usual for NFS, ZFS and tmpfs; \
                otherwise point --path.sysfs at the host's /sys",
                data.mountpoint, data.fstype
            );
            Err(Problem::unavailable("no_block_device", message))
        }
        _ => Ok(()),
    }
}
