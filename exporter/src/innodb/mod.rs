//! InnoDB's limits and flush states. No I/O and no clock.
