//! The state of things in a few rows of text, for `check` and the landing page.

use crate::health::Problem;
use crate::sampler::host;
use crate::sampler::snapshot::{CONNECTION, Snapshot};

/// Rows of a heading and a line of text.
pub fn rows(snapshot: &Snapshot, host: Option<&host::Snapshot>) -> Vec<(String, String)> {
    let mut rows = Vec::new();
    let mut add = |heading: &str, text: String| {
        // Some of the text is the server's; it must not steer a terminal.
        rows.push((heading.to_owned(), text.replace(char::is_control, " ")));
    };
    if let Some(sample) = snapshot.sample() {
        let (flavor, version) = (sample.version.flavor.name(), sample.version);
        let hostname = sample.settings.text("hostname").unwrap_or_default();
        add("server", format!("{flavor} {version} on {hostname}"));
    }
    let log = &snapshot.checkpoint;
    if let (Some(positions), Some(limits), Some(capacity)) =
        (log.positions, log.limits, log.capacity_bytes)
    {
        let [hurry, sync, block] =
            [limits.async_bytes, limits.sync_bytes, limits.block_bytes].map(size);
        let capacity = size(capacity);
        add(
            "limits",
            format!("async {hurry}, sync {sync}, block {block}, of {capacity} of redo"),
        );
        let age = positions.checkpoint_age();
        let percent = 100.0 * age as f64 / limits.sync_bytes as f64;
        add(
            "age",
            format!("{}, {percent:.0}% of the sync limit", size(age)),
        );
    }
    let (connection, others): (Vec<_>, Vec<_>) = snapshot
        .health
        .iter()
        .partition(|(name, _)| *name == CONNECTION);
    let others = others.into_iter().filter(|_| snapshot.sample().is_some());
    let of_host = host.into_iter().flat_map(|host| host.health.iter());
    for (collector, problem) in connection.into_iter().chain(others).chain(of_host) {
        add(collector, problem.map_or_else(|| "ok".to_owned(), describe));
    }
    rows
}

fn describe(problem: &Problem) -> String {
    let verdict = if problem.expected { "off" } else { "FAILED" };
    format!("{verdict} ({}): {}", problem.reason, problem.message)
}

fn size(bytes: u64) -> String {
    let mebibytes = bytes as f64 / f64::from(1 << 20);
    if mebibytes < 1024.0 {
        format!("{mebibytes:.1} MiB")
    } else {
        format!("{:.2} GiB", mebibytes / 1024.0)
    }
}
