//! The time of each disk request, from eBPF.

#[cfg(feature = "ebpf")]
mod probe;
#[cfg(not(feature = "ebpf"))]
#[path = "unbuilt.rs"]
mod probe;

use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use self::probe::Probe;
use super::storage::Device;
use crate::health::Problem;
use crate::histogram::Histogram;

/// A disk's name, and the durations of its reads and of its writes.
pub type Durations = (String, [Histogram; 2]);

/// The attached program, or why there is none.
#[derive(Debug)]
pub struct Tracer(Result<Probe, Problem>);

impl Tracer {
    /// If `wanted`, attaches the program and, whatever came of that, gives up every capability of
    /// this thread and of those that it starts.
    pub fn start(wanted: bool) -> Self {
        if !wanted {
            let message = "set --collector.disk-latency for percentiles of disk latency";
            return Self(Err(Problem::unavailable("disabled", message)));
        }
        let probe = Probe::attach();
        let dropped = drop_capabilities().map_err(|cause| {
            let message = format!("cannot drop capabilities: {cause}; allow the capset call");
            Problem::broken("no_capset", message)
        });
        Self(probe.and_then(|probe| dropped.map(|()| probe)))
    }

    /// Why it can yield nothing, whatever the disks.
    pub fn problem(&self) -> Option<&Problem> {
        self.0.as_ref().err()
    }

    /// The requests of these disks since each was first asked for.
    pub fn read(&mut self, devices: &[&Device]) -> Result<Vec<Durations>, Problem> {
        let probe = self.0.as_mut().map_err(|problem| problem.clone())?;
        // Without statistics the kernel does not note when a request was queued.
        let timed = |device: &&&Device| {
            let queue = device.queue.as_ref();
            queue.is_some_and(|queue| queue.counted && queue.takes_requests)
        };
        let read = |disk: &&Device| Ok((disk.name.clone(), probe.read(&disk.name)?));
        let durations: Vec<_> = devices
            .iter()
            .filter(timed)
            .map(read)
            .collect::<Result<_, Problem>>()?;
        if durations.is_empty() {
            let message = "no disk with a request queue and queue/iostats=1 is known to hold \
                MySQL's files; see the disks collector";
            return Err(Problem::unavailable("no_disk", message));
        }
        Ok(durations)
    }
}

fn drop_capabilities() -> rustix::io::Result<()> {
    let none = CapabilitySets {
        effective: CapabilitySet::empty(),
        permitted: CapabilitySet::empty(),
        inheritable: CapabilitySet::empty(),
    };
    set_capabilities(None, none)?;
    // Root would get them back by running a program.
    set_no_new_privs(true)
}
