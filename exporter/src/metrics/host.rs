//! Metrics of the host.
