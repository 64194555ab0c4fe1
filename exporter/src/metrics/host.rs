//! The host's metrics.

use super::exposition::{Exposition, declare};
use crate::sampler::host::Snapshot;

declare! {
    HOST_INFO: Gauge "mysqlio_host_info" ["nodename", "kernel"] "The host that mysqld runs on.";
}

/// Adds the host's series.
pub fn render(snapshot: &Snapshot, out: &mut Exposition) {
    if let Some((nodename, kernel)) = &snapshot.names {
        out.add(&HOST_INFO, &[nodename, kernel], true);
    }
}
