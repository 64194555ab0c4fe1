//! The collectors. Each is a file with its reading, grants, period and metrics, and a line in the
//! list below.

mod checkpoint;
mod connection;
mod disk_latency;
mod disks;
mod files;
mod headroom;
mod host;
mod incidents;
mod interrupts;
mod monitors;
mod purge;
mod readers;
mod replica;
mod settings;
mod stalls;
mod statements;
mod status;
mod tablespaces;
mod targets;
mod writers;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::placement::Placement;
use crate::exposition::{Exposition, Metric};
use crate::frame::{Frame, Latency, LogFiles, Look, Sample};
use crate::health::{Problem, Reason};
use crate::judge::Findings;
use crate::moment::Moment;
use crate::mysql::session::OwnStatements;
use crate::mysql::{Grant, Query};

/// What to collect from each server.
#[derive(Debug, Clone, Copy, Default)]
pub struct Config {
    /// `--collector.tablespaces`.
    pub tablespaces: bool,
    /// Not `--no-collector.names`.
    pub names: bool,
}

impl Config {
    fn require_names(self) -> Result<(), Problem> {
        let off = || Problem::unavailable(Reason::Disabled, "--no-collector.names is set");
        self.names.then_some(()).ok_or_else(off)
    }
}

macro_rules! collectors {
    ($($id:ident: $spec:path,)*) => {
        /// The collectors, in the order in which they run and are shown.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Collector {
            $(#[doc = stringify!($spec)] $id),*
        }

        impl Collector {
            /// Every collector.
            pub const ALL: &[Self] = &[$(Self::$id),*];

            /// What its file declares.
            pub fn spec(self) -> &'static Spec {
                match self { $(Self::$id => &$spec),* }
            }
        }
    };
}

collectors! {
    Connection: connection::SPEC,
    Targets: targets::SPEC,
    Status: status::SPEC,
    Settings: settings::SPEC,
    Checkpoint: checkpoint::SPEC,
    Stalls: stalls::SPEC,
    Incidents: incidents::SPEC,
    Headroom: headroom::SPEC,
    Writers: writers::SPEC,
    Readers: readers::SPEC,
    Statements: statements::SPEC,
    StatementHistory: statements::HISTORY_SPEC,
    Monitors: monitors::SPEC,
    Purge: purge::SPEC,
    Files: files::SPEC,
    Replica: replica::SPEC,
    Tablespaces: tablespaces::SPEC,
    Host: host::SPEC,
    Interrupts: interrupts::SPEC,
    Disks: disks::SPEC,
    DiskLatency: disk_latency::SPEC,
}

/// What a collector declares.
#[derive(Debug)]
pub struct Spec {
    /// The value of the label `collector`.
    pub name: &'static str,
    /// What the reference and the dashboards call it.
    pub title: &'static str,
    /// What the account needs for it.
    pub grants: &'static [Grant],
    /// What it exports.
    pub metrics: &'static [&'static Metric],
    /// Where and how often it runs.
    pub runs: Runs,
}

/// Where and how often a collector runs.
#[derive(Debug)]
pub enum Runs {
    /// In the fast loop, on each frame.
    EachFrame(fn() -> Box<dyn FastCollector>),
    /// On the second connection, once in this period. Zero means in each round.
    Every(Duration, fn() -> Box<dyn SlowCollector>),
    /// As a part of that collector, which reports whether it works.
    Within(Collector),
    /// Every five seconds, on a thread that can wait for a hung mount without harm.
    OnHost(fn(&mut Placement, Instant, &mut Exposition) -> Result<(), Problem>),
    /// Whenever the option file is read.
    OnReload,
}

/// A collector of the fast loop. It does no I/O and judges nothing.
pub trait FastCollector: Send {
    /// Takes each frame, and what was found in it, and says whether it works.
    fn observe(&mut self, _: &Frame, _: &Findings) -> Result<(), Problem> {
        Ok(())
    }

    /// Adds its series as of the latest frame. That is done only for a scrape.
    fn export(&self, present: &Present, out: &mut Exposition);

    /// Forgets all but its totals, because the server has restarted or is another one.
    fn start_over(&mut self) {}
}

/// One of each.
pub type FastCollectors = Vec<(Collector, Box<dyn FastCollector>)>;

/// The latest frame, as far as series are made of it.
pub struct Present<'a> {
    /// When it was complete.
    pub at: Moment,
    /// What the server said, if it answered.
    pub sample: Option<&'a Sample>,
    /// What has been found up to it.
    pub findings: &'a Findings,
}

/// What a slow collector may use beside its connection.
pub struct Round<'a> {
    /// The fast loop's latest sample.
    pub sample: &'a Sample,
    /// What has been found up to it.
    pub findings: &'a Findings,
    /// The flags.
    pub config: Config,
    /// How many statements we have sent.
    pub own_statements: &'a OwnStatements,
    /// The threads of our connections in performance_schema.
    pub own_threads: Vec<u64>,
    /// Each collector that has run within this one, with its problem if it has one.
    pub parts: Vec<(Collector, Option<Problem>)>,
    /// What the next frame gets.
    pub readings: &'a Mutex<Readings>,
}

/// What the second connection has read since the last frame.
#[derive(Default)]
pub struct Readings {
    /// A closer look.
    pub look: Option<Look>,
    /// The I/O of the logs.
    pub log_files: Option<LogFiles>,
    /// The statements' durations.
    pub latency: Option<Latency>,
}

/// A collector on the second connection.
pub trait SlowCollector: Send {
    /// Reads the server, and adds its series.
    fn collect(
        &mut self,
        server: &mut dyn Query,
        round: &mut Round,
        out: &mut Exposition,
    ) -> Result<(), Problem>;

    /// Forgets all but its totals, because the server has restarted or is another one.
    fn start_over(&mut self) {}

    /// How long one of its statements may take.
    fn deadline(&self) -> Duration {
        crate::mysql::DEADLINE
    }
}

/// The metrics that describe a server's host.
pub fn host_metrics() -> impl Iterator<Item = &'static Metric> {
    let specs = Collector::ALL.iter().map(|collector| collector.spec());
    let on_host = specs.filter(|spec| matches!(spec.runs, Runs::OnHost(_)));
    on_host.flat_map(|spec| spec.metrics).copied()
}
