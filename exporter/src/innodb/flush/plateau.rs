//! Recognises a server that holds its log steady under the sync limit.
//!
//! MariaDB can move its tail many times a second, and so keep the age just past the async limit.
//! The bound between two readings then passes the sync limit although the age never does. A server
//! that does reach the limit has writers wait there, so a good part of its readings are close to it.

use super::Reading;

/// A reading at this share of the sync limit is close to it.
const CLOSE_SHARE: f64 = 0.95;
/// Under this share the load has eased, and the next rise may end differently.
const EASED_SHARE: f64 = 0.5;
/// So many turns in a row are a plateau.
const TURNS: u32 = 4;

/// Counts the intervals in which the server freed redo under pressure, and was not seen close to the limit.
#[derive(Debug, Clone, Copy, Default)]
pub struct Plateau {
    turns: u32,
}

impl Plateau {
    /// Notes an interval, and says whether the log was on a plateau in it.
    pub fn holds(&mut self, from: Reading, to: Reading) -> bool {
        let (start, end, limits) = (from.positions, to.positions, to.limits);
        let share = end.modified_age() as f64 / limits.sync_bytes as f64;
        if !(EASED_SHARE..CLOSE_SHARE).contains(&share) {
            self.turns = 0;
        } else if end.tail > start.tail
            && end.current.saturating_sub(start.tail) >= limits.async_bytes
        {
            self.turns = self.turns.saturating_add(1);
        }
        self.turns >= TURNS
    }
}
