//! A server under load, ready for incidents.

use std::ffi::OsStr;

use anyhow::Result;

use super::{Client, Commits, Incident, Setup, Staged, Workload};
use crate::{Build, Disk, Exporter, Server, ServerBuilder, topology, wait_for};

/// A server on a faulty disk, and a load that never pauses unless an incident says so.
#[derive(Debug)]
pub struct Stage {
    pub(super) workload: Workload,
    pub(super) setup: Setup,
    commits: Commits,
    server: Server,
    /// Takes the load if `server` is a replica.
    source: Option<Server>,
}

impl Stage {
    /// The user of the load's writers.
    pub const WRITER: &'static str = "checkout";
    /// The user who holds the locks or the redo log, and runs the long statements.
    pub const HOLDER: &'static str = "nightly_job";

    /// Starts the server and the load.
    pub fn start(build: Build, setup: Setup) -> Result<Self> {
        Self::start_with(setup.server(build), setup, Self::WRITER)
    }

    /// Starts a changed [`Setup::server`], and the load as `writer`.
    pub fn start_with(server: ServerBuilder, setup: Setup, writer: &str) -> Result<Self> {
        let server = server.start()?;
        let source = (setup == Setup::Replica).then(|| topology::start_source(&server));
        let source = source.transpose()?;
        let primary = source.as_ref().unwrap_or(&server);
        Client::create_user(primary, Self::HOLDER)?;
        let workload = Workload::start(primary, writer, setup)?;
        // The statement that filled the table would outrank every writer of an incident.
        server.sql("TRUNCATE performance_schema.events_statements_summary_by_digest")?;
        let commits = if source.is_some() {
            wait_for("the load to reach the replica", 120, || {
                let row = server.sql("SELECT id FROM sbtest.history LIMIT 1");
                row.ok().filter(|row| !row.is_empty())
            })?;
            workload.commits_on(&server)?
        } else {
            workload.commits().clone()
        };
        Ok(Self {
            workload,
            setup,
            commits,
            server,
            source,
        })
    }

    /// The server to watch.
    pub fn server(&self) -> &Server {
        &self.server
    }

    /// The source of a replica.
    pub fn source(&self) -> Option<&Server> {
        self.source.as_ref()
    }

    /// Stops the load, or lets it go on.
    pub fn set_paused(&self, paused: bool) {
        self.workload.set_paused(paused);
    }

    /// The commits on the server to watch: its clients', or its applier's as a reader sees them.
    pub fn commits(&self) -> &Commits {
        &self.commits
    }

    /// Starts an exporter with further flags. Its account has only the package's grants.
    pub fn watch(&self, binary: impl AsRef<OsStr>, flags: &[&str]) -> Result<Exporter> {
        self.watch_with_grants(binary, flags, &Exporter::packaged_grants()?)
    }

    /// Starts an exporter as `mysqlio@localhost`, after running `grants`.
    pub fn watch_with_grants(
        &self,
        binary: impl AsRef<OsStr>,
        flags: &[&str],
        grants: &str,
    ) -> Result<Exporter> {
        Exporter::create_account(&self.server, grants)?;
        let exporter = Exporter::spawn_with_account(binary, &self.server, flags)?;
        exporter.wait_until_up()?;
        Ok(exporter)
    }

    /// Begins an incident. Writers may go on for some seconds, until a log or a pool is full.
    pub fn begin(&self, incident: Incident) -> Result<Staged<'_>> {
        Staged::begin(self, incident)
    }

    /// Hangs the redo log until the commits have stopped, and then the whole disk. If all hangs at
    /// once, every writer may meet the disk at a page and none in a commit.
    pub fn hang_log_then_disk(&self) -> Result<Staged<'_>> {
        let staged = self.begin(Incident::RedoFsyncHangs)?;
        staged.hold(1.0)?;
        self.server.disk()?.delay_all(Disk::HANG)?;
        Ok(staged)
    }
}
