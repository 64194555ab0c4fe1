//! The clocks: threads that sample and publish snapshots.
//!
//! Prometheus's rule is to read at scrape time. We cannot: most emergencies are over within a
//! second, and a scrape must not wait for a stalled server.

pub mod checkpoint;
pub mod counter;
pub mod host;
pub mod latency;
pub mod server;
pub mod snapshot;
pub mod tablespaces;
pub mod threads;
pub mod window;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A value that one thread writes and others read. It is never locked during I/O.
#[derive(Debug, Default)]
pub struct Shared<T>(Arc<Mutex<T>>);

impl<T> Shared<T> {
    /// Shares `value`.
    pub fn new(value: T) -> Self {
        Self(Arc::new(Mutex::new(value)))
    }

    /// Waits for its turn.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

/// A schedule that does not drift, so that scrapes meet it at a steady phase and rates are smooth.
#[derive(Debug)]
struct Every {
    period: Duration,
    next: Instant,
}

impl Every {
    fn new(period: Duration, first: Instant) -> Self {
        Self {
            period,
            next: first,
        }
    }

    /// True once in each period. Periods that were missed are not made up for.
    fn is_due(&mut self, now: Instant) -> bool {
        let due = now >= self.next;
        while self.next <= now {
            self.next += self.period;
        }
        due
    }
}
