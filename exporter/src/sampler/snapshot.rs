//! All that is known of the server: what the sampler writes and a scrape renders.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use super::checkpoint::Checkpoint;
use super::counter::Counter;
use super::latency::Latency;
use super::window::Rates;
use crate::health::{Health, Problem};
use crate::innodb::version::{Flavor, Version};
use crate::mysql::monitors::Monitors;
use crate::mysql::session::Outcome;
use crate::mysql::settings::Settings;
use crate::mysql::status::Status;

/// The collector that stands for the connection itself.
pub const CONNECTION: &str = "mysql";
/// The collector that detects emergency flushing.
pub const CHECKPOINT: &str = "checkpoint";

/// A sample older than this is not shown.
const FRESH_FOR: Duration = Duration::from_secs(4);

/// The server has taken our connection or our statement, and says nothing.
pub fn no_answer() -> Problem {
    Problem::broken(
        "timeout",
        "no answer for seconds; still waiting. Check whether mysqld is stalled or stopped, the \
         network to it is down, or something other than MySQL listens at that address",
    )
}

/// One sample of the server.
#[derive(Debug, Clone)]
pub struct Sample {
    /// Its flavour and release.
    pub version: Version,
    /// Its variables.
    pub settings: Arc<Settings>,
    /// Its status counters.
    pub status: Status,
    /// When the status was asked for.
    pub asked: Instant,
    /// When it arrived.
    pub answered: Instant,
}

impl Sample {
    /// Whether both come from one run of one server: the uptime kept step with our clock.
    fn continues(&self, earlier: &Self) -> bool {
        let uptimes = self
            .status
            .uptime_seconds
            .zip(earlier.status.uptime_seconds);
        let least = (self.asked - earlier.answered).as_secs_f64() - 1.5;
        let most = (self.answered - earlier.asked).as_secs_f64() + 1.5;
        let hostname = |sample: &Self| sample.settings.text("hostname").map(str::to_owned);
        uptimes.is_some_and(|(now, then)| (least..=most).contains(&(now as f64 - then as f64)))
            && self.version == earlier.version
            && self.status.redo_log_uuid == earlier.status.redo_log_uuid
            && hostname(self) == hostname(earlier)
    }
}

/// Totals kept from the server's counters.
#[derive(Debug, Default)]
pub struct Counters {
    /// Pages through the doublewrite buffer.
    pub doublewrite_pages: Counter,
    /// Batches through it.
    pub doublewrite_writes: Counter,
    /// Page requests that went to disk.
    pub disk_reads: Counter,
    /// Waits for a free page.
    pub free_page_waits: Counter,
    /// Pages flushed by type.
    pub flushed_pages: [Counter; 4],
    /// Waits for redo space.
    pub redo_space_waits: Counter,
    pages_written: Counter,
    questions: Counter,
}

impl Counters {
    fn start_over(&mut self) {
        let single = [
            &mut self.doublewrite_pages,
            &mut self.doublewrite_writes,
            &mut self.disk_reads,
            &mut self.free_page_waits,
            &mut self.redo_space_waits,
            &mut self.pages_written,
            &mut self.questions,
        ];
        single
            .into_iter()
            .chain(&mut self.flushed_pages)
            .for_each(Counter::start_over);
    }
}

/// The latest sample, and the totals of all samples.
#[derive(Debug)]
pub struct Snapshot {
    /// Which collectors work.
    pub health: Health,
    /// When this run of the server began.
    pub server_started: Option<SystemTime>,
    /// The redo log.
    pub checkpoint: Checkpoint,
    /// The server's counters.
    pub counters: Counters,
    /// Statements from clients other than us.
    pub statements: u64,
    /// Recent rates of those.
    pub statement_rates: Rates,
    /// Their durations.
    pub latency: Latency,
    /// The purge lag.
    pub history_list_length: Option<u64>,
    /// How many tablespaces there are.
    pub tablespaces: Option<u64>,
    latest: Option<Sample>,
    created: Instant,
}

impl Snapshot {
    /// Knows nothing yet.
    pub fn new(now: Instant) -> Self {
        Self {
            health: Health::default(),
            server_started: None,
            checkpoint: Checkpoint::new(now),
            counters: Counters::default(),
            statements: 0,
            statement_rates: Rates::default(),
            latency: Latency::default(),
            history_list_length: None,
            tablespaces: None,
            latest: None,
            created: now,
        }
    }

    /// The latest sample, unless the server has been lost since.
    pub fn sample(&self) -> Option<&Sample> {
        self.latest
            .as_ref()
            .filter(|_| self.health.problem(CONNECTION).is_none())
    }

    /// False once the server is known to be one that has no checkpoints.
    pub fn has_checkpoints(&self) -> bool {
        self.latest
            .as_ref()
            .is_none_or(|sample| sample.version.flavor != Flavor::Aurora)
    }

    /// Whether `sample` comes from another server than the last did, or from a new run of it.
    pub fn is_new_run(&self, sample: &Sample) -> bool {
        self.latest
            .as_ref()
            .is_none_or(|latest| !sample.continues(latest))
    }

    /// Takes a sample, before which we sent `own_statements` since the last.
    pub fn observe(&mut self, sample: Sample, own_statements: u64) {
        let status = &sample.status;
        if self.is_new_run(&sample) {
            let uptime = status.uptime_seconds.map(Duration::from_secs);
            self.server_started = uptime.and_then(|uptime| SystemTime::now().checked_sub(uptime));
            self.checkpoint.start_over();
            self.counters.start_over();
            self.statement_rates = Rates::default();
            self.latency.observe(None);
            (self.history_list_length, self.tablespaces) = (None, None);
        }
        let counters = &mut self.counters;
        counters.doublewrite_pages.observe(status.doublewrite_pages);
        counters
            .doublewrite_writes
            .observe(status.doublewrite_writes);
        counters.disk_reads.observe(status.disk_reads);
        counters.free_page_waits.observe(status.free_page_waits);
        let pages = counters.pages_written.observe(status.pages_written);
        self.checkpoint.detector.add_pages(pages, sample.answered);

        let questions = counters.questions.observe(status.questions);
        let statements = questions.map(|all| all.saturating_sub(own_statements));
        self.statements += statements.unwrap_or(0);
        self.statement_rates.observe(statements, sample.answered);

        self.latest = Some(sample);
        self.health.record(CONNECTION, Ok(()));
    }

    /// Takes a reading of the monitors.
    pub fn observe_monitors(&mut self, monitors: Outcome<Monitors>) {
        let in_status = self
            .latest
            .as_ref()
            .and_then(|sample| sample.status.history_list_length);
        let read = || monitors.as_ref().map_err(Problem::clone);
        let purge_lag = in_status.map_or_else(|| read()?.purge_lag(), Ok);
        self.history_list_length = self.health.record("purge", purge_lag);
        self.health
            .record("monitors", read().and_then(Monitors::flush_types));

        let monitors = monitors.unwrap_or_default();
        self.counters
            .redo_space_waits
            .observe(monitors.redo_space_waits);
        for (counter, pages) in self
            .counters
            .flushed_pages
            .iter_mut()
            .zip(monitors.flushed_pages)
        {
            counter.observe(pages);
        }
    }

    /// Notes that the server cannot be sampled.
    pub fn lose(&mut self, problem: Problem, now: Instant) {
        self.health.record::<()>(CONNECTION, Err(problem));
        self.checkpoint.lose(now);
    }

    /// Withdraws a sample that has grown old, and counts the time without one as unknown.
    pub fn expire(&mut self, now: Instant) {
        let last_heard = self
            .latest
            .as_ref()
            .map_or(self.created, |sample| sample.answered);
        if self.health.problem(CONNECTION).is_some() {
            self.checkpoint.lose(now);
        } else if now - last_heard > FRESH_FOR {
            self.lose(no_answer(), now);
        }
    }
}
