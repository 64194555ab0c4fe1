//! Says whether the account may read the tables in which culprits are found. They are read only in
//! an incident, but a missing grant should be known before.

use super::{Round, Runs, SlowCollector, Spec};
use crate::exposition::Exposition;
use crate::health::Problem;
use crate::mysql::version::Flavor;
use crate::mysql::{PROCESS, Query};
use crate::probe::THREADS_GRANT;
use crate::probe::look::GRANTS;

pub static SPEC: Spec = Spec {
    name: "writers",
    title: "Culprits of incidents",
    grants: GRANTS,
    metrics: &[],
    runs: Runs::Every(std::time::Duration::ZERO, || Box::new(Writers)),
};

struct Writers;

impl SlowCollector for Writers {
    fn collect(
        &mut self,
        server: &mut dyn Query,
        round: &mut Round,
        _: &mut Exposition,
    ) -> Result<(), Problem> {
        round.config.require_names()?;
        let sample = round.sample;
        server.require(match sample.own.thread_id {
            Some(_) => GRANTS,
            None if sample.version.flavor != Flavor::Mariadb
                && sample.settings.is_on("performance_schema") =>
            {
                &[PROCESS, THREADS_GRANT]
            }
            None => &[PROCESS],
        })
    }
}
