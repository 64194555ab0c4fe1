//! Counts tablespaces rarely and on a connection of its own, so that sampling never waits for it.

use std::sync::Arc;
use std::time::Duration;

use super::Shared;
use super::snapshot::Snapshot;
use crate::health::Problem;
use crate::innodb::version::Version;
use crate::mysql::client::{self, Patience};
use crate::mysql::session::{Outcome, Session};
use crate::mysql::tablespaces;

const COLLECTOR: &str = "tablespaces";
const INTERVAL: Duration = Duration::from_secs(3600);
const RETRY: Duration = Duration::from_secs(300);
const DEADLINE: Duration = Duration::from_secs(1800);

/// Says how to switch the count on.
pub fn note_disabled(snapshot: &Shared<Snapshot>) {
    let problem = Problem::unavailable("disabled", "optional; add --collector.tablespaces");
    snapshot.lock().health.record::<()>(COLLECTOR, Err(problem));
}

/// Counts once, if the server is up, and says how long to wait for the next time.
pub fn step(args: &client::Args, snapshot: &Shared<Snapshot>) -> Duration {
    let version = snapshot.lock().sample().map(|sample| sample.version);
    let Some(version) = version else {
        return Duration::from_secs(1);
    };
    let count = count(args, version);
    let mut snapshot = snapshot.lock();
    snapshot.tablespaces = snapshot.health.record(COLLECTOR, count);
    snapshot.tablespaces.map_or(RETRY, |_| INTERVAL)
}

fn count(args: &client::Args, version: Version) -> Outcome<u64> {
    let patience = Patience {
        notice: DEADLINE,
        deadline: DEADLINE,
        on_notice: Arc::new(|| ()),
    };
    tablespaces::count(&mut Session::open(&args.load()?, patience)?, version)?
}
