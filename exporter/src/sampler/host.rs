//! Samples the host.

use std::path::PathBuf;
use std::time::Instant;

use crate::health::{Health, Problem};
use crate::host::{Args, Mode, Mysqld};

/// A path flag names no directory.
#[derive(Debug, thiserror::Error)]
#[error("{flag}: {path} is not a directory")]
pub struct Error {
    flag: &'static str,
    path: PathBuf,
}

/// The host at one moment.
#[derive(Debug, Default)]
pub struct Snapshot {
    /// The collectors `host`, `interrupts`, `disks` and `disk_latency`.
    pub health: Health,
    /// The host's name and its kernel release.
    pub names: Option<(String, String)>,
}

/// Keeps what must be remembered between readings of the host.
#[derive(Debug)]
pub struct Sampler {
    args: Args,
    health: Health,
}

impl Sampler {
    /// Call it before any other thread exists: capabilities are dropped per thread.
    pub fn new(args: Args) -> Result<Self, Error> {
        if args.host_mode != Mode::Off && !args.procfs.is_dir() {
            let (flag, path) = ("--path.procfs", args.procfs);
            return Err(Error { flag, path });
        }
        let health = Health::default();
        Ok(Self { args, health })
    }

    /// Reads the host. `mysqld` is the latest description of the server, if there has been one.
    pub fn sample(&mut self, _mysqld: Option<&Mysqld>, _now: Instant) -> Snapshot {
        let uname = rustix::system::uname();
        let text = |name: &std::ffi::CStr| name.to_string_lossy().into_owned();
        let names = match self.args.host_mode {
            Mode::On => Ok((text(uname.nodename()), text(uname.release()))),
            _ => Err(Problem::unavailable("disabled", "set --collector.host=on")),
        };
        let names = self.health.record("host", names);
        let health = self.health.clone();
        Snapshot { health, names }
    }
}
