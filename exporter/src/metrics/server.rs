//! Whether we can see the server, and which one it is.

use std::time::UNIX_EPOCH;

use super::exposition::{Exposition, declare};
use crate::health::Problem;
use crate::sampler::snapshot::{CONNECTION, Snapshot};

declare! {
    UP: Gauge "mysqlio_up" []
        "1 while the latest sample of the server is fresh.";
    COLLECTOR_UP: Gauge "mysqlio_collector_up" ["collector"]
        "Whether a collector works. The collector mysql is the connection itself.";
    PROBLEM: Gauge "mysqlio_collector_problem_info" ["collector", "reason"]
        "Why a collector yields nothing. The log and the check command say what to do.";
    INFO: Gauge "mysqlio_server_info"
        ["flavor", "version", "hostname", "port", "server_id", "redo_log_uuid"]
        "The server, with the labels by which dashboards find its stock exporters.";
    VERSION: Gauge "mysqlio_server_version" []
        "The server's version as major * 10000 + minor * 100 + patch.";
    START_TIME: Gauge "mysqlio_server_start_time_seconds" []
        "When the server started, since the Unix epoch.";
}

/// Adds whether each collector works, and why not.
pub fn render_health<'a>(
    collectors: impl Iterator<Item = (&'static str, Option<&'a Problem>)>,
    out: &mut Exposition,
) {
    for (collector, problem) in collectors {
        out.add(&COLLECTOR_UP, &[collector], problem.is_none());
        if let Some(problem) = problem {
            out.add(&PROBLEM, &[collector, problem.reason], true);
        }
    }
}

/// Adds these metrics.
pub fn render(snapshot: &Snapshot, out: &mut Exposition) {
    let sample = snapshot.sample();
    out.add(&UP, &[], sample.is_some());
    // Without a connection, what the other collectors last said is stale.
    let collectors = snapshot.health.iter();
    render_health(
        collectors.filter(|(name, _)| sample.is_some() || *name == CONNECTION),
        out,
    );

    let Some(sample) = sample else { return };
    let setting = |name| sample.settings.text(name).unwrap_or_default();
    let uuid = sample.status.redo_log_uuid.map(|uuid| uuid.to_string());
    let labels = [
        sample.version.flavor.name(),
        &sample.version.to_string(),
        setting("hostname"),
        setting("port"),
        setting("server_id"),
        &uuid.unwrap_or_default(),
    ];
    out.add(&INFO, &labels, true);
    out.add(&VERSION, &[], u64::from(sample.version.number));
    let started = snapshot
        .server_started
        .and_then(|at| at.duration_since(UNIX_EPOCH).ok());
    out.add(&START_TIME, &[], started.map(|since| since.as_secs()));
}
