//! Describes a server from its process alone, for when it is too stalled or too full to be asked.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::{Mysqld, Role};
use crate::machine::process::Process;
use crate::machine::{Machine, files};

/// Where every distribution keeps the data, unless it is told otherwise.
const USUAL_DATA: &str = "/var/lib/mysql";

/// The one mysqld that can be listening at this address, if it is one of this machine's own.
pub fn describe(machine: &Machine, address: &str, now: Instant) -> Option<Mysqld> {
    let (option, value, owner) = match address.strip_prefix("unix://") {
        Some(path) => ("--socket=", path, Path::new(path).metadata().ok()?.uid()),
        None => {
            let is_local =
                |(host, _): &(&str, &str)| ["localhost", "127.0.0.1", "[::1]"].contains(host);
            let (_, port) = address.rsplit_once(':').filter(is_local)?;
            (
                "--port=",
                port,
                listener(&machine.config.procfs, port.parse().ok()?)?,
            )
        }
    };
    // A tunnel listens at such an address too, but as another user.
    let is_owners = |it: &&Process| it.directory.metadata().is_ok_and(|it| it.uid() == owner);
    let processes = machine.processes(Some(now), now);
    let started_with = |value| {
        let all = processes.servers.iter().filter(is_owners);
        Vec::from_iter(all.filter(|it| argument(it, option).as_deref() == value))
    };
    // One that was started without the option can have any address in its option file.
    let (named, unnamed) = (started_with(Some(value)), started_with(None));
    let (([process], _) | ([], [process])) = (&named[..], &unnamed[..]) else {
        return None;
    };
    // mysqld works in its data directory, but only its own user and root may see that.
    let data = (process.directory.join("cwd").read_link().ok())
        .or_else(|| argument(process, "--datadir=").map(PathBuf::from))
        .or_else(|| Some(PathBuf::from(USUAL_DATA)).filter(|it| it.exists()));
    Some(Mysqld {
        hostname: String::new(),
        ports: Vec::new(),
        uptime_seconds: 0,
        asked: now,
        client_port: None,
        thread_id: None,
        peer_pid: Some(process.pid),
        paths: vec![(Role::Data, data?)],
        malloc_library: None,
    })
}

fn argument(process: &Process, prefix: &str) -> Option<String> {
    let line = files::text(process.directory.join("cmdline"))?;
    line.rsplit('\0')
        .find_map(|it| it.strip_prefix(prefix))
        .map(str::to_owned)
}

/// The user who listens on a port.
fn listener(procfs: &Path, port: u16) -> Option<u32> {
    let end = format!(":{port:04X}");
    let owner = |line: &[u8]| {
        let mut columns = str::from_utf8(line).ok()?.split_ascii_whitespace();
        let is_it = columns.nth(1)?.ends_with(&end) && columns.nth(1)? == "0A";
        columns.nth(3)?.parse().ok().filter(|_| is_it)
    };
    ["self/net/tcp", "self/net/tcp6"]
        .iter()
        .find_map(|it| files::find_line(procfs.join(it), owner).ok()?)
}
