//! A total that never falls, kept from a server's counter that can.

/// Adds up the rises of a server's counter, from 0.
#[derive(Debug, Clone, Copy, Default)]
pub struct Counter {
    total: u64,
    last: Option<u64>,
}

impl Counter {
    /// Takes the server's value and returns the rise. After a fall, a gap in the values or
    /// [`Counter::start_over`], the rise is not known and nothing is added.
    pub fn observe(&mut self, value: Option<u64>) -> Option<u64> {
        let rise = value
            .zip(self.last)
            .and_then(|(now, last)| now.checked_sub(last));
        self.total = self.total.saturating_add(rise.unwrap_or(0));
        self.last = value;
        rise
    }

    /// Forgets the server's value, but not the total.
    pub fn start_over(&mut self) {
        self.last = None;
    }

    /// The total, while the server has this counter.
    pub fn total(&self) -> Option<u64> {
        self.last.map(|_| self.total)
    }
}

#[cfg(test)]
mod tests {
    use super::Counter;

    #[test]
    fn only_rises_that_were_seen_are_added() {
        let mut counter = Counter::default();
        let totals = [
            Some(500),
            Some(510),
            Some(3),
            Some(5),
            None,
            Some(900),
            Some(901),
        ]
        .map(|value| {
            counter.observe(value);
            counter.total()
        });
        assert_eq!(
            totals,
            [
                Some(0),
                Some(10),
                Some(10),
                Some(12),
                None,
                Some(12),
                Some(13)
            ]
        );
    }
}
