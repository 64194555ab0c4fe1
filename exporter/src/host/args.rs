//! The host collectors' flags.

use std::path::PathBuf;

/// When to report this host.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Only when mysqld runs on it
    Auto,
    /// Always
    On,
    /// Never
    Off,
}

/// Where the host is, and what to read of it.
#[derive(clap::Args, Clone, Debug)]
#[group(id = "host")]
pub struct Args {
    /// When to report this host's CPUs, interrupts and disks
    #[arg(long = "collector.host", value_name = "WHEN", default_value = "auto")]
    pub host_mode: Mode,

    /// Time each request to MySQL's disks with eBPF; needs CAP_BPF and CAP_PERFMON
    #[arg(long = "collector.disk-latency")]
    pub disk_latency: bool,

    /// Where the host's /proc is mounted
    #[arg(long = "path.procfs", value_name = "DIR", default_value = "/proc")]
    pub procfs: PathBuf,

    /// Where the host's /sys is mounted
    #[arg(long = "path.sysfs", value_name = "DIR", default_value = "/sys")]
    pub sysfs: PathBuf,

    /// Where the host's / is mounted; used only to follow symbolic links to MySQL's directories
    #[arg(long = "path.rootfs", value_name = "DIR", default_value = "/")]
    pub rootfs: PathBuf,
}
