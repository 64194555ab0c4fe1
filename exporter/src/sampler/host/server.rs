//! Keeps track of the server's process and files, through restarts and while it is down.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Timer;
use crate::health::Problem;
use crate::host::cgroup::Limits;
use crate::host::identify::{Whereabouts, identify};
use crate::host::process::{Census, Process};
use crate::host::storage::{Placement, Storage};
use crate::host::{Args, Mode, Mysqld};

const SETTINGS_INTERVAL: Duration = Duration::from_secs(60);
/// Reading every process's name is the dearest thing that is done here.
const CENSUS_INTERVAL: Duration = Duration::from_secs(300);

/// The server's process at one moment.
#[derive(Debug)]
pub struct ProcessFacts {
    /// `system`, `jemalloc`, `tcmalloc`, `mimalloc` or `unknown`.
    pub allocator: &'static str,
    /// How much of it is swapped out.
    pub swap_bytes: u64,
    /// What its control groups allow.
    pub limits: Arc<Limits>,
}

#[derive(Debug)]
struct Running {
    process: Process,
    allocator: &'static str,
    limits: Arc<Limits>,
}

/// What is known of the server's place on this host.
#[derive(Debug, Default)]
pub(super) struct Tracker {
    pub census: Arc<Census>,
    described: Option<Mysqld>,
    here: bool,
    /// A busy host's table of connections can skip a line while it is read.
    second_look_due: bool,
    running: Option<Running>,
    /// The process has ended, and the last placement stands.
    ended: bool,
    placement: Option<Result<Placement, Problem>>,
    storage: Option<Arc<Storage>>,
    census_timer: Timer,
    settings_timer: Timer,
}

impl Tracker {
    /// Brings it up to date. An error says why this host is not to be reported.
    pub fn update(
        &mut self,
        args: &Args,
        mysqld: Option<&Mysqld>,
        now: Instant,
    ) -> Result<(), Problem> {
        let forced = args.host_mode == Mode::On;
        if args.host_mode == Mode::Off {
            return Err(Problem::unavailable(
                "disabled",
                "--collector.host=off is set",
            ));
        } else if mysqld.is_none() && !forced {
            return Err(no_server());
        }
        let new = self.described.as_ref() != mysqld;
        let look = std::mem::take(&mut self.second_look_due) || new;
        if look {
            self.described = mysqld.cloned();
            self.census_timer = Timer::default();
        }
        if (look || forced || self.here) && self.census_timer.due(CENSUS_INTERVAL, now) {
            self.census = Arc::new(Census::take(&args.procfs));
        }
        if let Some(mysqld) = mysqld.filter(|_| look) {
            self.look_for(args, mysqld, new, now);
            self.second_look_due = new && self.running.is_none();
        }
        if !self.here && !forced {
            let message = "mysqld was not found on this host; if it does run here, let the exporter \
                see its process (pid: host in a container), grant it SELECT on \
                performance_schema.threads, or set --collector.host=on";
            return Err(Problem::unavailable("remote", message));
        }
        if self.settings_timer.due(SETTINGS_INTERVAL, now) {
            self.read_settings(args);
        }
        Ok(())
    }

    fn look_for(&mut self, args: &Args, mysqld: &Mysqld, new: bool, now: Instant) {
        let found = identify(
            &args.procfs,
            &self.census,
            mysqld,
            args.host_mode == Mode::On,
            now,
        );
        // The second look may come after the connection has closed, so it takes nothing back.
        self.here = found != Whereabouts::Elsewhere || (self.here && !new);
        self.running = match found {
            Whereabouts::Process(process) => {
                let known = self.running.take().filter(|known| known.process == process);
                known.or_else(|| {
                    Some(Running {
                        allocator: process.allocator(mysqld.malloc_library.as_deref()),
                        limits: Arc::default(),
                        process,
                    })
                })
            }
            _ => None,
        };
        self.ended = false;
        self.settings_timer = Timer::default();
    }

    fn read_settings(&mut self, args: &Args) {
        let Some(mysqld) = &self.described else {
            return;
        };
        let process = self.running.as_ref().map(|running| &running.process);
        let placement = (!self.ended).then(|| Placement::find(args, mysqld, process));
        // Checked afterwards, since a process that is ending has no mounts to show.
        if process.is_some_and(|process| !process.is_alive()) {
            self.lose_process();
        } else if placement.is_some() {
            self.placement = placement;
        }
        if let Some(running) = &mut self.running {
            running.limits = Arc::new(Limits::read(&args.sysfs, &running.process));
        }
        let placement = self
            .placement
            .as_ref()
            .and_then(|found| found.as_ref().ok());
        self.storage = placement.map(|placement| Arc::new(Storage::read(args, placement)));
    }

    fn lose_process(&mut self) {
        (self.running, self.ended) = (None, true);
        self.census_timer = Timer::default();
    }

    /// Reads the process, if it is known and still runs.
    pub fn process(&mut self) -> Option<ProcessFacts> {
        let running = self.running.as_ref()?;
        let Some(swap_bytes) = running.process.swap_bytes() else {
            if !running.process.is_alive() {
                self.lose_process();
            }
            return None;
        };
        Some(ProcessFacts {
            allocator: running.allocator,
            swap_bytes,
            limits: Arc::clone(&running.limits),
        })
    }

    /// What the server's files lie on, or lay on when it last ran.
    pub fn storage(&self) -> Result<Arc<Storage>, Problem> {
        match &self.placement {
            Some(Err(problem)) => Err(problem.clone()),
            _ => self.storage.clone().ok_or_else(no_server),
        }
    }
}

fn no_server() -> Problem {
    Problem::unavailable(
        "no_server",
        "the server has not yet said where it runs and keeps its files",
    )
}
