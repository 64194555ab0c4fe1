//! Samples the host.
