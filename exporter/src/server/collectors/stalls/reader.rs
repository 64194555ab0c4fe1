//! Decides when the process list is worth reading, and on which connection.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::process_list::{ProcessList, Source};
use crate::health::Problem;
use crate::mysql::{PROCESS, Query, number};
use crate::server::collectors::host::THREADS_GRANT;
use crate::server::collectors::status::Variable;
use crate::server::cost::Cost;
use crate::server::tick::Sample;

/// The least time between two lists while writers may be stalled, and at other times.
const STALL_INTERVAL: Duration = Duration::from_millis(190);
const CALM_INTERVAL: Duration = Duration::from_millis(750);
/// While writes flow, a list that would take more of a core is read less often, down to this.
const BUDGET_PERCENT: f64 = 0.1;
const LONGEST_INTERVAL: Duration = Duration::from_secs(3);
/// Writes that fall to this share of their rate call for a look at once.
const SLOWED_SHARE: f64 = 0.25;
/// `Threads_running` leaves out MySQL's replication threads, so an idle server is looked at too.
const LOOK_FOR_APPLIERS: Duration = Duration::from_secs(10);

/// A reading, or why there is none.
pub type Listing = Result<Arc<ProcessList>, Problem>;

/// The count of write statements at one moment.
#[derive(Clone, Copy)]
struct Writes(Instant, u64);

impl Writes {
    fn of(sample: &Sample) -> Self {
        Self(sample.asked, sample.status.write_statements().unwrap_or(0))
    }

    fn rate_since(self, earlier: Self) -> f64 {
        self.1.saturating_sub(earlier.1) as f64 / (self.0 - earlier.0).as_secs_f64()
    }
}

/// Reads the process list in the fast loop, for one login.
#[derive(Default)]
pub struct Reader {
    source: Option<Source>,
    /// Whether the server logged our scans when that was chosen.
    logs_our_scans: bool,
    cost: Cost,
    /// What the last tick with a list was given, and the writes at that moment.
    given: Option<(Writes, Listing)>,
    /// Their rate between the last two such ticks.
    writes_per_second: f64,
    writes_at_last_tick: Option<Writes>,
    /// The last list that the server was really asked for.
    last: Option<(Instant, Arc<ProcessList>)>,
    /// `Threads_running` when nothing but our own statement runs.
    idle_running: u64,
}

impl Reader {
    /// The table that has proved readable.
    pub fn source(&self) -> Option<Source> {
        self.source
    }

    /// Whether writes have fallen far under their rate since the last tick. Call it on each tick.
    pub fn have_writes_slowed(&mut self, sample: &Sample) -> bool {
        let now = Writes::of(sample);
        let last = self.writes_at_last_tick.replace(now);
        last.is_some_and(|last| now.rate_since(last) < SLOWED_SHARE * self.writes_per_second)
    }

    /// An earlier tick's list, unless it is time for a new one.
    pub fn recent(&self, sample: &Sample, may_be_stalled: bool) -> Option<Listing> {
        let interval = if may_be_stalled {
            STALL_INTERVAL
        } else if sample.logs_our_scans && self.source != Some(Source::ThreadsByName) {
            LONGEST_INTERVAL
        } else {
            let affordable = self.cost.interval_for(BUDGET_PERCENT);
            affordable.clamp(CALM_INTERVAL, LONGEST_INTERVAL)
        };
        let (given, listing) = self.given.as_ref()?;
        (sample.asked - given.0 < interval).then(|| listing.clone())
    }

    /// The active sessions. A table that can hang is left to `elsewhere`, the second connection,
    /// which is told how long a round trip takes.
    pub fn read(
        &mut self,
        server: &mut dyn Query,
        sample: &Sample,
        elsewhere: Option<&dyn Fn(Duration) -> Listing>,
    ) -> Listing {
        let now = Writes::of(sample);
        if let Some((given, _)) = self.given {
            self.writes_per_second = now.rate_since(given);
        }
        let listing = self.ask(server, sample, elsewhere);
        self.given.insert((now, listing)).1.clone()
    }

    fn ask(
        &mut self,
        server: &mut dyn Query,
        sample: &Sample,
        elsewhere: Option<&dyn Fn(Duration) -> Listing>,
    ) -> Listing {
        if std::mem::replace(&mut self.logs_our_scans, sample.logs_our_scans)
            != sample.logs_our_scans
        {
            self.source = None;
        }
        let source = match self.source {
            Some(source) => source,
            None => *self.source.insert(choose_source(server, sample)?),
        };
        let running = sample
            .status
            .get(Variable::ThreadsRunning)
            .unwrap_or(u64::MAX);
        if !self.has_activity(sample, running) {
            return Ok(Arc::default());
        }
        let started = Instant::now();
        let list = match (source, elsewhere) {
            (Source::InformationSchema, Some(elsewhere)) => {
                elsewhere(sample.answered - sample.asked)?
            }
            _ => Arc::new(source.read(server, sample.version, &[])?),
        };
        self.cost.note(started.elapsed(), server.round_trip());
        self.idle_running = running.min(1 + list.idle_threads);
        self.last = Some((sample.asked, Arc::clone(&list)));
        Ok(list)
    }

    fn has_activity(&mut self, sample: &Sample, running: u64) -> bool {
        self.idle_running = self.idle_running.min(running);
        let Some((read, list)) = &self.last else {
            return true;
        };
        running > self.idle_running
            || list.sessions.iter().any(|it| it.is_applier)
            || (self.writes_per_second > 0.0 && list.is_replica)
            || sample.asked - *read >= LOOK_FOR_APPLIERS
    }
}

fn choose_source(server: &mut dyn Query, sample: &Sample) -> Result<Source, Problem> {
    // Without this grant the list shows only our own sessions, and gives no error.
    server.require(&[PROCESS])?;
    let mut has_threads = || server.require(&[THREADS_GRANT]).is_ok();
    // Galera's appliers have names of their own, and would be left out.
    let wants_index =
        sample.logs_our_scans && sample.status.get(Variable::FlowControlPaused).is_none();
    let best = Source::best(sample.version, sample.settings.is_on("performance_schema"));
    Ok(match best {
        Source::Threads if !has_threads() => Source::InformationSchema,
        Source::PerformanceSchema if wants_index && has_threads() => Source::ThreadsByName,
        _ => best,
    })
}

/// Pages on their way to disk. No status variable counts the asynchronous writes among them.
pub fn read_flushing_pages(server: &mut dyn Query) -> Option<u64> {
    let sql = "SELECT SUM(PENDING_FLUSH_LRU + PENDING_FLUSH_LIST) \
               FROM information_schema.INNODB_BUFFER_POOL_STATS";
    number(server.privileged(sql, &[PROCESS]).ok()?.first()?, 0)
}
