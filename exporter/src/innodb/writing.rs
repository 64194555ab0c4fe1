//! For how much of an interval the server was writing pages.
//!
//! Emergency flushing brings the oldest dirty page back to the limit and stops there. MySQL's
//! checkpoint follows up to 7 s later, so the age alone cannot say when an emergency ends. The
//! pages can: while none is written, there is no flushing of any kind.

use std::time::Instant;

/// What has been noted since the last [`Writing::take`].
#[derive(Debug, Clone, Copy, Default)]
pub struct Writing {
    pages: u64,
    seconds: f64,
    busy_seconds: f64,
    /// When the last note was made, and whether it had pages.
    last: Option<(Instant, bool)>,
}

impl Writing {
    /// Notes the pages written since the last note; `None` if that is not known.
    pub fn note(&mut self, pages: Option<u64>, now: Instant) {
        let busy = pages != Some(0);
        self.pages += pages.unwrap_or(0);
        if let Some((at, was_busy)) = self.last.replace((now, busy)) {
            let seconds = (now - at).as_secs_f64();
            self.seconds += seconds;
            self.busy_seconds += match (was_busy, busy) {
                (true, true) => seconds,
                // It began at an unknown moment: take the middle.
                (false, true) => seconds / 2.0,
                (_, false) => 0.0,
            };
        }
    }

    /// The share of the time in which pages may have been written.
    pub fn share(&self) -> f64 {
        if self.seconds > 0.0 {
            self.busy_seconds / self.seconds
        } else {
            1.0
        }
    }

    /// Returns the pages, and starts a new interval.
    pub fn take(&mut self) -> u64 {
        (self.seconds, self.busy_seconds) = (0.0, 0.0);
        std::mem::take(&mut self.pages)
    }
}
