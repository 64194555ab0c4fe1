//! The rules against real servers and the real exposition.

mod doublewrite;
mod names;

const BINARY: &str = env!("CARGO_BIN_EXE_mysqlio_exporter");
