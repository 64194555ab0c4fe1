//! The parts of `mysqlio_exporter`.
//!
//! Data flows one way: [`mysql`] and [`host`] read, [`innodb`] decides, [`sampler`] keeps the
//! clocks and publishes snapshots, [`metrics`] names them, and [`web`] serves the text.

pub mod health;
pub mod histogram;
pub mod host;
pub mod innodb;
pub mod metrics;
pub mod mysql;
pub mod sampler;
mod small_file;
pub mod summary;
pub mod web;

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
