//! Counts tablespaces rarely and on a connection of its own, so that sampling never waits for it.

use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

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

/// Counts once, and returns false if the server is down.
pub fn step(args: &client::Args, snapshot: &Shared<Snapshot>) -> bool {
    let version = snapshot.lock().sample().map(|sample| sample.version);
    let Some(version) = version else { return false };
    let count = count(args, version);
    let mut snapshot = snapshot.lock();
    snapshot.tablespaces = snapshot.health.record(COLLECTOR, count);
    true
}

/// Counts hourly, and sooner after a failure or a restart of the server.
pub fn run(args: &client::Args, snapshot: &Shared<Snapshot>) {
    loop {
        while !step(args, snapshot) {
            sleep(Duration::from_secs(1));
        }
        let counted = Instant::now();
        sleep(RETRY);
        while counted.elapsed() < INTERVAL && snapshot.lock().tablespaces.is_some() {
            sleep(RETRY);
        }
    }
}

fn count(args: &client::Args, version: Version) -> Outcome<u64> {
    let patience = Patience {
        notice: DEADLINE,
        deadline: DEADLINE,
        on_notice: Arc::new(|| ()),
    };
    tablespaces::count(&mut Session::open(&args.load()?, patience)?, version)?
}
