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
pub mod web;
