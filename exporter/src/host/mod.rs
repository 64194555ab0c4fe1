//! Reads procfs and sysfs: a root path in, plain structs out.

mod args;
pub mod cgroup;
mod counter;
pub mod cpu;
mod files;
pub mod identify;
pub mod interrupts;
pub mod latency;
mod mysqld;
pub mod network;
pub mod process;
pub mod storage;
pub mod system;

pub use args::{Args, Mode};
pub use mysqld::{Mysqld, Role};
