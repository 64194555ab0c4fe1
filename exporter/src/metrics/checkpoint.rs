//! The redo log and the flush state.

use std::time::Instant;

use super::exposition::{Exposition, declare};
use crate::innodb::flush::State;
use crate::sampler::checkpoint::Checkpoint;

declare! {
    STATE_SECONDS: Counter "mysqlio_flush_state_seconds_total" ["state"]
        "Time in each flush state: normal, async, sync, blocked or unknown. Sync and blocked are emergencies.";
    EPISODES: Counter "mysqlio_emergency_flush_episodes_total" []
        "Emergencies begun. Those less than half a second apart are one.";
    PAGES_WRITTEN: Counter "mysqlio_pages_written_total" ["state"]
        "Pages written, split by flush state. The split is an estimate.";
    AGE: Gauge "mysqlio_checkpoint_age_bytes" []
        "Redo written since the last checkpoint, at the latest sample.";
    AGE_PEAK: Gauge "mysqlio_checkpoint_age_peak_bytes" []
        "The highest checkpoint age sampled in the last 65 seconds, or since the limits changed.";
    AGE_LIMIT: Gauge "mysqlio_checkpoint_age_limit_bytes" ["limit"]
        "The age at which flushing speeds up (async), emergency flushing starts (sync) and writers stop (block).";
    CAPACITY: Gauge "mysqlio_redo_capacity_bytes" []
        "The size of the redo log in force.";
    WRITTEN: Counter "mysqlio_redo_written_bytes_total" []
        "Redo written: the advance of the log sequence number.";
    WRITTEN_RATE: Gauge "mysqlio_redo_bytes_per_second" ["extreme"]
        "The lowest (min) and highest (max) one-second rate of redo in the last 65 seconds.";
}

/// Adds these metrics. The detector's totals stay while the server is down.
pub fn render(checkpoint: &Checkpoint, now: Instant, out: &mut Exposition) {
    let detector = &checkpoint.detector;
    out.add(&EPISODES, &[], detector.episodes);
    for (state, name) in State::ALL {
        out.add(&STATE_SECONDS, &[name], detector.seconds.get(state));
        out.add(&PAGES_WRITTEN, &[name], detector.pages.get(state).floor());
    }

    let Some(positions) = checkpoint.positions else {
        return;
    };
    out.add(&AGE, &[], positions.checkpoint_age());
    out.add(&AGE_PEAK, &[], checkpoint.ages.max(now));
    out.add(&CAPACITY, &[], checkpoint.capacity_bytes);
    out.add(&WRITTEN, &[], checkpoint.written_bytes.total());
    out.add(
        &WRITTEN_RATE,
        &["min"],
        checkpoint.written_rates.window.min(now),
    );
    out.add(
        &WRITTEN_RATE,
        &["max"],
        checkpoint.written_rates.window.max(now),
    );
    if let Some(limits) = checkpoint.limits {
        out.add(&AGE_LIMIT, &["async"], limits.async_bytes);
        out.add(&AGE_LIMIT, &["sync"], limits.sync_bytes);
        out.add(&AGE_LIMIT, &["block"], limits.block_bytes);
    }
}
