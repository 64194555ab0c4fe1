//! Sessions, and their transactions and locks. A name that is not known is empty.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::conceal;
use crate::moment::Moment;

/// A row of the process list.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    /// Its number there.
    pub id: u64,
    /// Its user, which is `system user` for the threads of replication and Galera.
    pub user: String,
    /// Its default schema.
    pub schema: String,
    /// Such as `Query` or `Sleep`.
    pub command: String,
    /// Its state in lower case, up to any parenthesis.
    pub state: String,
    /// How often the server's clock has passed a whole second since its statement or sleep began.
    pub seconds: u64,
    /// The first word of its statement, if that is a known one.
    pub verb: String,
}

impl Session {
    pub(super) fn drop_names(&mut self) {
        self.schema.clear();
        if !self.is_system() {
            conceal(&mut self.user);
        }
    }

    /// Whether the server runs it for replication or Galera.
    pub fn is_system(&self) -> bool {
        self.user == "system user"
    }

    /// Whether it is a replica's receiver or applier.
    pub fn is_replication(&self) -> bool {
        self.is_system() && !["Daemon", "Sleep"].contains(&&*self.command)
    }

    /// Whether it is a client's, and has a statement in the server.
    pub fn is_active_client(&self) -> bool {
        let rests = [
            "Sleep",
            "Daemon",
            "Connect",
            "Binlog Dump",
            "Binlog Dump GTID",
        ];
        !self.is_system() && !rests.contains(&&*self.command)
    }
}

/// What a closer look is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// Who holds what others wait for.
    #[default]
    Holders,
    /// Who changes the most rows.
    Writers,
    /// Who reads the most pages.
    Readers,
}

/// Tables that are too costly to read at all times. A part that was not read is `None`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    /// When it began.
    pub at: Moment,
    /// What it was for.
    pub subject: Subject,
    /// The active sessions, and the sleeping ones that the other parts name.
    pub sessions: Vec<Session>,
    /// InnoDB's transactions.
    pub transactions: Option<Vec<Transaction>>,
    /// Metadata locks.
    pub table_locks: Option<Vec<TableLock>>,
    /// The statements that have changed the most rows.
    pub digests: Option<Vec<Digest>>,
    /// The pages that have been read from the disk.
    pub page_reads: Option<PageReads>,
}

impl Look {
    pub(super) fn drop_names(&mut self) {
        self.sessions.iter_mut().for_each(Session::drop_names);
        let of_rows = self
            .transactions
            .iter_mut()
            .flatten()
            .map(|it| &mut it.table);
        let of_locks = self.table_locks.iter_mut().flatten().map(|it| &mut it.name);
        of_rows.chain(of_locks).for_each(conceal);
        self.digests = None;
    }

    /// One of its sessions.
    pub fn session(&self, id: u64) -> Option<&Session> {
        self.sessions.iter().find(|it| it.id == id)
    }

    /// The transaction of a session.
    pub fn transaction(&self, session: u64) -> Option<&Transaction> {
        let mut all = self.transactions.iter().flatten();
        all.find(|it| it.session == session)
    }
}

/// An open InnoDB transaction.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Transaction {
    /// Its session.
    pub session: u64,
    /// Its age.
    pub seconds: u64,
    /// The rows that it has changed.
    pub rows_changed: u64,
    /// Whether it holds or wants any of InnoDB's locks.
    pub has_locks: bool,
    /// Whether it has one of the places that `innodb_thread_concurrency` allows.
    pub has_tickets: bool,
    /// Whether it waits for a row lock,
    pub is_waiting: bool,
    /// some of the sessions ahead of it, where the server says,
    pub blockers: Vec<u64>,
    /// and the table, as `schema.table`.
    pub table: String,
}

/// A metadata lock, held or wanted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TableLock {
    /// Its session.
    pub session: u64,
    /// Such as `TABLE` or `GLOBAL`.
    pub kind: String,
    /// Such as `schema.table`, or the checksum of a name that the application has chosen.
    pub name: String,
    /// Such as `SHARED_WRITE`.
    pub mode: String,
    /// Whether it is held.
    pub is_granted: bool,
}

/// The totals of one kind of statement since it first ran.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Digest {
    /// Its default schema.
    pub schema: String,
    /// The server's hash of it.
    pub hash: String,
    /// The start of its text, with `?` for each literal.
    pub text: String,
    /// The rows that it has changed.
    pub rows_changed: u64,
    /// How long ago it first ran.
    pub seconds: u64,
    /// Its user, if only one has lately sent it.
    pub user: String,
}

/// Totals of reads from InnoDB's data files.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PageReads {
    /// The server's, since it started.
    pub all: u64,
    /// Those of the sessions with the oldest statements, since each logged in. They include the
    /// pages that were read ahead for it, and the few that it has written itself.
    pub by_session: BTreeMap<u64, u64>,
}
