//! Follows the kernel's 32-bit counters across wraps and resets.

use std::time::Duration;

/// More than one CPU takes in interrupts, or one disk adds up in milliseconds of waiting.
const MAX_PER_SECOND: u64 = 10_000_000;
const SHORTEST_INTERVAL_SECONDS: u64 = 5;

/// How much a counter rose in `elapsed`.
///
/// A drop is a wrap if the counter could have got there in that time. Otherwise it started again
/// from zero, as after a controller reset, which also hits counters that stood high.
pub fn increase(before: u64, now: u64, elapsed: Duration) -> u64 {
    if now >= before {
        return now - before;
    }
    let reachable = MAX_PER_SECOND * elapsed.as_secs().max(SHORTEST_INTERVAL_SECONDS);
    match (now + (1 << 32)).checked_sub(before) {
        Some(wrapped) if before >> 31 == 1 && wrapped <= reachable => wrapped,
        _ => now,
    }
}
