//! The clocks: threads that sample and publish snapshots.

pub mod host;
