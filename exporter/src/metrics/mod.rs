//! Every metric name and HELP text.

pub mod exposition;
pub mod host;
