//! The lowest and highest of recent values, so that a scrape sees what happened since the last.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::innodb::flush::LONGEST_INTERVAL;

/// A little over a minute, so that scrapes 60 s apart miss nothing.
const LENGTH: Duration = Duration::from_secs(65);
/// Samples that are due each second come a little early or late.
const ABOUT_A_SECOND: Duration = Duration::from_millis(900);

/// The values of the trailing window.
#[derive(Debug, Clone, Default)]
pub struct Window(VecDeque<(Instant, f64)>);

impl Window {
    /// Adds a value.
    pub fn push(&mut self, value: f64, now: Instant) {
        while self.0.front().is_some_and(|(at, _)| now - *at > LENGTH) {
            self.0.pop_front();
        }
        self.0.push_back((now, value));
    }

    /// The lowest value.
    pub fn min(&self, now: Instant) -> Option<f64> {
        self.values(now).reduce(f64::min)
    }

    /// The highest value.
    pub fn max(&self, now: Instant) -> Option<f64> {
        self.values(now).reduce(f64::max)
    }

    fn values(&self, now: Instant) -> impl Iterator<Item = f64> {
        let recent = self.0.iter().filter(move |(at, _)| now - *at <= LENGTH);
        recent.map(|(_, value)| *value)
    }
}

/// The one-second rates of a total.
#[derive(Debug, Clone, Default)]
pub struct Rates {
    /// The rates of the trailing window.
    pub window: Window,
    began: Option<Instant>,
    amount: u64,
}

impl Rates {
    /// Takes the rise since the last call, or `None` if that is not known.
    pub fn observe(&mut self, rise: Option<u64>, now: Instant) {
        if let Some((rise, began)) = rise.zip(self.began) {
            self.amount = self.amount.saturating_add(rise);
            let elapsed = now - began;
            if elapsed < ABOUT_A_SECOND {
                return;
            }
            // A mean over a gap is no one-second rate.
            if elapsed <= LONGEST_INTERVAL {
                self.window
                    .push(self.amount as f64 / elapsed.as_secs_f64(), now);
            }
        }
        (self.began, self.amount) = (Some(now), 0);
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::Rates;

    /// The extremes after each `(milliseconds, rise)` step.
    fn extremes(steps: impl IntoIterator<Item = (u64, Option<u64>)>) -> Option<(f64, f64)> {
        let (mut rates, mut now) = (Rates::default(), Instant::now());
        rates.observe(None, now);
        for (milliseconds, rise) in steps {
            now += Duration::from_millis(milliseconds);
            rates.observe(rise, now);
        }
        rates.window.min(now).zip(rates.window.max(now))
    }

    #[test]
    fn a_short_drop_shows_a_minute_later_and_then_leaves() {
        let after = |seconds| {
            [(1000, Some(0)); 3]
                .into_iter()
                .chain(vec![(1000, Some(50)); seconds])
        };
        assert_eq!(extremes(after(60)), Some((0.0, 50.0)));
        assert_eq!(extremes(after(70)), Some((50.0, 50.0)));
    }

    #[test]
    fn closer_samples_still_give_rates_over_a_second() {
        let bursts = [100, 0, 0, 0, 0, 0, 0, 0, 0, 100].map(|rise| (200, Some(rise)));
        assert_eq!(extremes(bursts), Some((100.0, 100.0)));
    }

    #[test]
    fn a_gap_and_an_unknown_rise_give_no_rate() {
        assert_eq!(extremes([(9000, Some(9)), (1000, None)]), None);
    }
}
