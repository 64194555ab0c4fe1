//! How unevenly interrupts have lately fallen on the CPUs.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::{Counts, Route};

const WINDOW: Duration = Duration::from_secs(300);
/// A large host's readings add up, and the window's start need not be exact.
const SPACING: Duration = Duration::from_secs(15);
/// At this rate and below, where they fall says nothing.
const QUIET_PER_SECOND: f64 = 100.0;

/// Past readings.
#[derive(Debug, Default)]
pub struct Window(VecDeque<(Instant, Counts)>);

impl Window {
    /// Adds a reading. The window starts again when a CPU comes or goes.
    pub fn advance(&mut self, counts: &Counts, now: Instant) {
        self.0.retain(|(then, past)| {
            let same_cpus = past
                .iter()
                .map(|(cpu, _)| cpu)
                .eq(counts.iter().map(|(cpu, _)| cpu));
            same_cpus && now - *then <= WINDOW
        });
        if self.0.back().is_none_or(|(then, _)| now - *then >= SPACING) {
            self.0.push_back((now, counts.clone()));
        }
    }

    /// 0 if even, 1 if all on one CPU. `None` with one CPU or few interrupts.
    pub fn skew(&self, route: Route, counts: &Counts, now: Instant) -> Option<f64> {
        let (then, past) = self.0.front()?;
        let route = route as usize;
        let rises = counts
            .iter()
            .zip(past)
            .map(|((_, new), (_, old))| new[route] - old[route]);
        let (sum, most) = (rises.clone().sum::<u64>() as f64, rises.max()? as f64);
        let cpus = counts.len() as f64;
        let busy = sum > QUIET_PER_SECOND * (now - *then).as_secs_f64();
        (busy && cpus > 1.0).then(|| (cpus * most / sum - 1.0) / (cpus - 1.0))
    }
}
