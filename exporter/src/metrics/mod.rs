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

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Instant;

    use crate::innodb::version::Version;
    use crate::mysql::status::Status;
    use crate::sampler::checkpoint::design;
    use crate::sampler::snapshot::{CHECKPOINT, Sample, Snapshot};

    fn exposition(is_aurora: bool) -> String {
        let (now, status) = (Instant::now(), Status::default());
        let version = Version::parse("8.0.32", "", is_aurora).unwrap();
        let mut snapshot = Snapshot::new(now);
        snapshot.health.record(CHECKPOINT, design(version, &status));
        let sample = Sample {
            version,
            settings: Arc::default(),
            status,
            asked: now,
            answered: now,
        };
        snapshot.observe(sample, 0);
        super::render(&snapshot, None, now).into_text()
    }

    #[test]
    fn aurora_has_a_reason_in_place_of_the_checkpoint_series() {
        let reason = r#"{collector="checkpoint",reason="aurora"} 1"#;
        for is_aurora in [true, false] {
            let text = exposition(is_aurora);
            assert!(text.contains("\nmysqlio_up 1"));
            assert_eq!(text.contains(reason), is_aurora);
            for name in ["mysqlio_flush_state", "mysqlio_emergency_flush"] {
                assert_eq!(text.contains(name), !is_aurora);
            }
        }
    }
}
