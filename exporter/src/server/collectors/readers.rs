//! Says whether each session's page reads can be counted. Without that, a reader is named only
//! where the process list leaves no doubt, so nothing is broken.

use super::{Round, Runs, SlowCollector, Spec};
use crate::exposition::Exposition;
use crate::health::{Problem, Reason};
use crate::mysql::Query;
use crate::probe::page_reads::GRANT;

pub static SPEC: Spec = Spec {
    name: "readers",
    title: "Page reads by session",
    grants: &[GRANT],
    metrics: &[],
    runs: Runs::Every(std::time::Duration::ZERO, || Box::new(Readers)),
};

struct Readers;

impl SlowCollector for Readers {
    fn collect(
        &mut self,
        server: &mut dyn Query,
        round: &mut Round,
        _: &mut Exposition,
    ) -> Result<(), Problem> {
        round.config.require_names()?;
        if round.sample.own.thread_id.is_none() {
            let message = "this needs MySQL 8 with performance_schema on";
            return Err(Problem::unavailable(Reason::NoSource, message));
        }
        server.require(&[GRANT]).map_err(|problem| Problem {
            expected: true,
            ..problem
        })
    }
}
