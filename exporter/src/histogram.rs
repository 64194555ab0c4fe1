//! A distribution of durations.

/// Counts of durations by bucket.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Histogram {
    /// Upper bound in seconds and the count of that bucket alone, ascending.
    /// The last bound is infinite.
    pub buckets: Vec<(f64, u64)>,
    /// The durations added up.
    pub sum_seconds: f64,
}

impl Histogram {
    /// How many durations were counted.
    pub fn count(&self) -> u64 {
        self.buckets.iter().map(|(_, count)| count).sum()
    }
}
