//! Throughput and latency of statements.

use std::time::Instant;

use super::exposition::{Exposition, declare};
use crate::sampler::snapshot::Snapshot;

declare! {
    STATEMENTS: Counter "mysqlio_statements_total" []
        "Statements that clients other than this exporter have sent.";
    RATE: Gauge "mysqlio_statements_per_second" ["extreme"]
        "The lowest (min) and highest (max) one-second rate of those in the last 65 seconds.";
    DURATION: Histogram "mysqlio_query_duration_seconds" ["layout"]
        "Statement durations. Layouts have different buckets and must not be summed. With layout mysql the sum is estimated from finer buckets.";
    OWN: Counter "mysqlio_query_duration_own_statements_total" []
        "This exporter's own statements that could not be subtracted from that histogram.";
}

/// Adds these metrics.
pub fn render(snapshot: &Snapshot, now: Instant, out: &mut Exposition) {
    out.add(&STATEMENTS, &[], snapshot.statements);
    out.add(&RATE, &["min"], snapshot.statement_rates.window.min(now));
    out.add(&RATE, &["max"], snapshot.statement_rates.window.max(now));
    if let Some((layout, histogram)) = snapshot.latency.histogram() {
        out.add_histogram(&DURATION, &[&layout], &histogram);
        out.add(&OWN, &[], snapshot.latency.own_statements);
    }
}
