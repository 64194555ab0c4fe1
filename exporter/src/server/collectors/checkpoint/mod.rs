//! Follows the redo log: reads its positions, and feeds the detector of emergency flushing.

mod daily_peak;
pub mod engine_status;
mod positions;
mod size;

use std::time::Instant;

pub use self::engine_status::EngineStatus;
pub use self::positions::read_positions;

use self::daily_peak::DailyPeak;
use super::status::Variable;
use super::{FastCollector, Runs, Spec};
use crate::counter::{Counter, Fall};
use crate::exposition::{Exposition, declare};
use crate::health::{Problem, Reason};
use crate::innodb::flush::{Activity, Detector, Positions, Reading, State};
use crate::innodb::limits::Limits;
use crate::innodb::stall::Cause;
use crate::mysql::PROCESS;
use crate::mysql::version::Flavor;
use crate::server::tick::{Sample, Tick, Verdict};
use crate::window::{Rates, Window};

pub(super) static SPEC: Spec = Spec {
    name: "checkpoint",
    title: "Checkpoint age",
    grants: &[PROCESS],
    metrics: METRICS,
    runs: Runs::EachTick(|| Box::<Checkpoint>::default()),
};

declare! {
    STATE_SECONDS: Counter "mysqlio_flush_state_seconds_total" ["state"]
        "Time in each flush state: normal, async, sync, blocked or unknown. Sync flushing, and writers blocked for redo space, are emergencies.";
    EPISODES: Counter "mysqlio_emergency_flush_episodes_total" []
        "Emergencies begun. Those less than half a second apart are one.";
    PAGES_WRITTEN: Counter "mysqlio_pages_written_total" ["state"]
        "Pages written, split by flush state. The split is an estimate.";
    AGE: Gauge "mysqlio_checkpoint_age_bytes" []
        "Redo written since the last checkpoint, at the latest sample.";
    AGE_PEAK: Gauge "mysqlio_checkpoint_age_peak_bytes" []
        "The highest checkpoint age sampled in the last 65 seconds, or since the limits changed.";
    DAILY_PEAK: Gauge "mysqlio_checkpoint_age_daily_peak_ratio" []
        "The highest checkpoint age of the last 24 hours, over the sync limit. Absent until these limits have been watched for that long.";
    AGE_LIMIT: Gauge "mysqlio_checkpoint_age_limit_bytes" ["limit"]
        "The age at which flushing speeds up (async), emergency flushing starts (sync) and writers stop (block).";
    CAPACITY: Gauge "mysqlio_redo_capacity_bytes" []
        "The size of the redo log in force.";
    WRITTEN: Counter "mysqlio_redo_written_bytes_total" []
        "Redo written: the advance of the log sequence number.";
    WRITTEN_RATE: Gauge "mysqlio_redo_bytes_per_second" ["extreme"]
        "The lowest (min) and highest (max) one-second rate of redo in the last 65 seconds.";
}

/// The redo log at its latest reading.
#[derive(Debug, Clone, Copy)]
pub struct Redo {
    /// Where it stands, and its limits.
    pub reading: Reading,
    /// Its size.
    pub capacity_bytes: u64,
    /// How fast it has been written lately.
    pub bytes_per_second: f64,
}

#[derive(Default)]
struct Checkpoint {
    detector: Detector,
    /// The latest positions, while they are fresh.
    positions: Option<Positions>,
    /// The capacity and the limits at that reading.
    size: Option<(u64, Limits)>,
    problem: Option<Problem>,
    /// Recent checkpoint ages under those limits.
    ages: Window<u64>,
    daily_peak: DailyPeak,
    written_bytes: Counter,
    written_rates: Rates,
    pages_written: Counter,
    log_bytes: Counter,
    history: size::History,
    /// The server cannot have emergencies, so it has none of these series.
    has_no_redo: bool,
}

impl FastCollector for Checkpoint {
    fn observe(
        &mut self,
        tick: &Tick,
        verdict: &mut Verdict,
        out: &mut Exposition,
    ) -> Result<(), Problem> {
        let emergency_before = self.detector.seconds.emergency();
        let is_stalled = tick.stall.is_some_and(Cause::may_be_storage);
        if let Err(problem) = tick
            .sample()
            .and_then(|sample| self.judge(sample, is_stalled, tick.at))
        {
            match problem.reason {
                Reason::Timeout => self.detector.wait(tick.at),
                _ => self.detector.skip(tick.at),
            }
            if tick.sample.is_ok() {
                self.has_no_redo = matches!(problem.reason, Reason::Aurora | Reason::ReadOnly);
            }
            self.positions
                .take_if(|_| !matches!(problem.reason, Reason::Resizing | Reason::BackingOff));
            self.problem = Some(problem);
        }
        if let (Some(_), Some((capacity_bytes, _)), Some(reading)) =
            (self.positions, self.size, self.detector.reading())
        {
            let bytes_per_second = self.detector.redo_bytes_per_second;
            verdict.redo = Some(Redo {
                reading,
                capacity_bytes,
                bytes_per_second,
            });
            verdict.ask_for_tick_within(self.detector.pace());
        }
        verdict.emergency_seconds = self.detector.seconds.emergency() - emergency_before;
        if !self.has_no_redo {
            self.export(tick.at, out);
        }
        self.problem.clone().map_or(Ok(()), Err)
    }

    fn start_over(&mut self) {
        self.detector.start_over();
        for counter in [
            &mut self.written_bytes,
            &mut self.pages_written,
            &mut self.log_bytes,
        ] {
            counter.start_over();
        }
        (self.written_rates, self.ages, self.positions, self.history) = Default::default();
    }
}

impl Checkpoint {
    fn judge(&mut self, sample: &Sample, is_stalled: bool, now: Instant) -> Result<(), Problem> {
        let status = &sample.status;
        let pages = self
            .pages_written
            .observe(status.get(Variable::PagesWritten), Fall::Reset);
        let is_writing_redo = self
            .log_bytes
            .observe(status.get(Variable::LogBytes), Fall::Reset)
            > Some(0);
        let activity = Activity {
            pages: pages.unwrap_or(0),
            is_write_pending: status.pending_data_writes() > 0,
            is_stalled,
            is_repeated: !matches!(sample.positions, Some(Ok(_))),
            may_be_on_plateau: sample.version.flavor == Flavor::Mariadb,
        };
        let positions = match (sample.positions.clone(), self.detector.reading()) {
            (Some(Ok(positions)), _) => positions,
            (None, Some(last)) if self.problem.is_none() => {
                let positions = Positions {
                    is_tail_fresh: false,
                    ..last.positions
                };
                self.detector
                    .observe(Reading { positions, ..last }, activity, now);
                return Ok(());
            }
            (None, _) => return self.problem.clone().map_or(Ok(()), Err),
            // The last reading stays in use for as long as its emergency is seen to go on.
            (
                Some(Err(
                    problem @ Problem {
                        reason: Reason::BackingOff,
                        ..
                    },
                )),
                last,
            ) => {
                self.positions = last.map(|it| it.positions);
                let goes_on = self.detector.is_in_emergency()
                    && (is_writing_redo || is_stalled || activity.is_write_pending);
                let last = last.filter(|_| goes_on).ok_or_else(|| problem.clone())?;
                self.detector.observe(last, activity, now);
                self.ages.push(last.positions.checkpoint_age(), now);
                self.problem = Some(problem);
                return Ok(());
            }
            (Some(Err(problem)), _) => return Err(problem),
        };
        (self.positions, self.has_no_redo) = (Some(positions), false);
        let written = self
            .written_bytes
            .observe(Some(positions.current), Fall::Reset);
        self.written_rates.observe(written, now);

        let size = self.history.size_in_force(sample, positions);
        if self.size.as_ref() != size.as_ref().ok() {
            // Beside new limits, an old peak would show an emergency that never was.
            (self.ages, self.daily_peak) = Default::default();
            self.size = size.clone().ok();
        }
        self.daily_peak.observe(positions.checkpoint_age(), now);
        self.ages.push(positions.checkpoint_age(), now);
        let (_, limits) = size?;
        self.detector
            .observe(Reading { positions, limits }, activity, now);
        self.problem = None;
        Ok(())
    }

    /// The detector's totals stay while the server is down.
    fn export(&self, now: Instant, out: &mut Exposition) {
        let detector = &self.detector;
        out.add(EPISODES, &[], detector.episodes);
        for (state, name) in State::ALL {
            out.add(STATE_SECONDS, &[name], detector.seconds.get(state));
            out.add(PAGES_WRITTEN, &[name], detector.pages.get(state).floor());
        }
        let Some(positions) = self.positions else {
            return;
        };
        out.add(AGE, &[], positions.checkpoint_age());
        out.add(
            AGE_PEAK,
            &[],
            self.ages
                .values(now)
                .copied()
                .chain([positions.checkpoint_age()])
                .max(),
        );
        out.add(WRITTEN, &[], self.written_bytes.total());
        self.written_rates.export(WRITTEN_RATE, now, out);
        if let Some((capacity_bytes, limits)) = self.size {
            let daily_peak = self.daily_peak.bytes(now);
            out.add(
                DAILY_PEAK,
                &[],
                daily_peak.map(|age| age as f64 / limits.sync_bytes as f64),
            );
            out.add(CAPACITY, &[], capacity_bytes);
            out.add(AGE_LIMIT, &["async"], limits.async_bytes);
            out.add(AGE_LIMIT, &["sync"], limits.sync_bytes);
            out.add(AGE_LIMIT, &["block"], limits.block_bytes);
        }
    }
}
