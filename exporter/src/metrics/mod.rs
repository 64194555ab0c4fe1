//! Every metric name and HELP text.

pub mod checkpoint;
pub mod exposition;
pub mod host;
pub mod innodb;
pub mod server;
pub mod statements;

use std::time::Instant;

use crate::sampler::snapshot::Snapshot;
use exposition::{Exposition, Metric};

/// Every metric, by subject.
pub static CATALOGUE: [(&str, &[&Metric]); 5] = [
    ("Exporter and server", server::ALL),
    ("Checkpoint and flush state", checkpoint::ALL),
    ("Flushing, doublewrite and settings", innodb::ALL),
    ("Statements", statements::ALL),
    ("Host", host::ALL),
];

/// The series of one scrape.
pub fn render(
    snapshot: &Snapshot,
    host: Option<&crate::sampler::host::Snapshot>,
    now: Instant,
) -> Exposition {
    let mut out = Exposition::default();
    server::render(snapshot, &mut out);
    if snapshot.has_checkpoints() {
        checkpoint::render(&snapshot.checkpoint, now, &mut out);
    }
    if let Some(sample) = snapshot.sample() {
        innodb::render(snapshot, sample, &mut out);
        statements::render(snapshot, now, &mut out);
    }
    if let Some(host) = host {
        server::render_health(host.health.iter(), &mut out);
        host::render(host, &mut out);
    }
    out
}
