//! Reads procfs and sysfs: a root path in, plain structs out.

mod args;
mod mysqld;

pub use args::{Args, Mode};
pub use mysqld::{Mysqld, Role};
