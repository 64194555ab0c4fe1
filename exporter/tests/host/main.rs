//! The host collectors: on made-up procfs and sysfs trees, and beside real servers.

#![cfg(test)]

mod interrupts;
mod process;
mod storage;
mod system;
mod tree;
