//! Names the root of a queue or nobody, and never a victim.

use std::fmt;

use super::interval::Interval;
use super::locks::Graph;
use super::queue::Queue;
use super::states;
use super::usual::Usual;
use super::waits::Entry;
use super::{Cause, Judge, Role};
use crate::frame::{Frame, Look, Session, Subject};

/// A commit of this many bytes takes a common disk a quarter of a second.
const LARGE_COMMIT_BYTES: f64 = 32.0 * 1048576.0;

/// Who is to blame. A part that is not known is empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Culprit {
    /// Its part.
    pub role: Role,
    /// Its user.
    pub user: String,
    /// Its default schema.
    pub schema: String,
    /// A verb, or the text of a digest.
    pub statement: String,
    /// Its number in the process list, if it is one session.
    pub session: Option<u64>,
    /// The table that the others wait for, as `schema.table`.
    pub table: String,
    /// Rows changed by its open transaction, or lately by its statements.
    pub rows: Option<u64>,
    /// For how many seconds it has been idle in its transaction, if it is.
    pub idle_seconds: Option<u64>,
    /// Another program's unit or container,
    pub program: String,
    /// and its share of the disk.
    pub share: Option<f64>,
}

impl Culprit {
    pub(super) fn user(role: Role, user: &str, schema: &str) -> Self {
        Self {
            role,
            user: user.to_owned(),
            schema: schema.to_owned(),
            statement: String::new(),
            session: None,
            table: String::new(),
            rows: None,
            idle_seconds: None,
            program: String::new(),
            share: None,
        }
    }

    pub(super) fn program(name: &str, share: f64) -> Self {
        Self {
            program: name.to_owned(),
            share: Some(share),
            ..Self::user(Role::Program, "", "")
        }
    }

    pub(super) fn new(role: Role, session: &Session, look: &Look) -> Self {
        Self {
            statement: session.verb.clone(),
            session: Some(session.id),
            rows: look.transaction(session.id).map(|it| it.rows_changed),
            idle_seconds: (session.command == "Sleep").then_some(session.seconds),
            ..Self::user(role, &session.user, &session.schema)
        }
    }
}

impl fmt::Display for Culprit {
    /// Names are quoted and escaped, so that they cannot forge a part of a log line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (role, user, schema) = (self.role.label(), &self.user, &self.schema);
        if self.role == Role::Program {
            return write!(f, "{role}(name={:?})", self.program);
        }
        write!(
            f,
            "{role}(user={user:?} schema={schema:?} statement={:?}",
            self.statement
        )?;
        self.session
            .map_or(Ok(()), |id| write!(f, " session={id}"))?;
        if !self.table.is_empty() {
            write!(f, " table={:?}", self.table)?;
        }
        self.rows.map_or(Ok(()), |rows| write!(f, " rows={rows}"))?;
        f.write_str(")")
    }
}

impl Judge {
    /// Works out who is to blame from the frame's look, or from its list where that is enough.
    pub(super) fn blame(&mut self, frame: &Frame, interval: Option<Interval>) {
        let (seen, cause) = (&mut self.seen, self.stall.cause());
        if let (Some(Cause::LogSync), Some(Ok(sessions))) = (cause, &frame.sessions) {
            let culprits = log_holder(sessions, &seen.queue);
            seen.blamed = Some((Cause::LogSync, frame.at, culprits));
        }
        let Some(look) = &frame.look else {
            return;
        };
        let (cause, culprits) = match (look.subject, cause) {
            (Subject::Readers, _) => {
                seen.readers.learn(look);
                return seen.queue.learn(look);
            }
            (Subject::Writers, _) => {
                let have_multiplied =
                    (seen.slowdown.current.as_ref()).is_some_and(|it| it.row_ratio >= 2.0);
                let top = seen
                    .load
                    .top_writer(look, &seen.usual, interval, have_multiplied);
                seen.writer = top.clone().map(|it| (look.at, it));
                if look.transactions.is_some() {
                    seen.large_writers = large_writers(look, &seen.usual);
                    seen.transactions_at = Some(look.at);
                }
                let top = top.filter(|_| self.redo.was_seen_to_fill());
                (Cause::RedoFull, Vec::from_iter(top))
            }
            (_, Some(Cause::Throttle)) => (Cause::Throttle, place_holders(look)),
            _ => {
                let waits = frame.sample().map_or(0, |it| it.status.row_lock_waits());
                let stalled = self
                    .stall
                    .victims(&seen.queue)
                    .filter(|it| it.waits_for_lock());
                let victims = match cause {
                    Some(Cause::Lock) => Vec::from_iter(stalled),
                    _ => Vec::from_iter(seen.queue.victims().filter(|it| it.waits_for_lock())),
                };
                let holders = lock_holders(look, victims, waits);
                seen.partial.note_holders(&holders, frame.at);
                (Cause::Lock, holders)
            }
        };
        seen.blamed = Some((cause, look.at, culprits));
        seen.queue.learn(look);
    }
}

/// The sessions at the root of the longest queue for a lock.
fn lock_holders(look: &Look, victims: Vec<&Entry>, row_lock_waits: u64) -> Vec<Culprit> {
    let victims = Vec::from_iter(victims.iter().map(|it| it.id));
    let culprit = |(session, table): (_, Option<&str>)| Culprit {
        table: table.unwrap_or_default().to_owned(),
        ..Culprit::new(Role::LockHolder, session, look)
    };
    let roots = Graph::new(look, &victims, row_lock_waits).roots(&victims);
    // One that is committing waits for the disk or a replica, and is a victim itself.
    let is_free = |it: &(&Session, _)| !states::is_ending(it.0);
    roots.into_iter().filter(is_free).map(culprit).collect()
}

/// The user whose old statements have every place that `innodb_thread_concurrency` allows.
fn place_holders(look: &Look) -> Vec<Culprit> {
    let has_place = |it: &&Session| look.transaction(it.id).is_some_and(|it| it.has_tickets);
    let active = look.sessions.iter().filter(|it| it.is_active_client());
    let mut holders = Vec::from_iter(active.filter(has_place));
    if !(holders.iter()).all(|it| it.seconds > 0 && it.user == holders[0].user) {
        holders.clear();
    }
    let culprit = |session: &Session| match &*session.verb {
        "SELECT" => Culprit::new(Role::Reader, session, look),
        _ => Culprit::new(Role::Writer, session, look),
    };
    holders.into_iter().map(culprit).collect()
}

/// A statement that tends the binary logs, if it is older than every commit and the redo log answers.
fn log_holder(sessions: &[Session], queue: &Queue) -> Vec<Culprit> {
    let oldest = queue.victims().filter_map(|it| it.seconds).max();
    let tends = |it: &&Session| ["PURGE", "RESET"].contains(&&*it.verb);
    let is_head = |it: &&Session| Some(it.seconds) >= oldest && !queue.evidence.is_log_slow;
    let head = sessions.iter().filter(tends).find(is_head);
    Vec::from_iter(head.map(|it| Culprit::new(Role::Writer, it, &Look::default())))
}

/// The sessions whose transactions are large.
fn large_writers(look: &Look, usual: &Usual) -> Vec<Culprit> {
    // The binary log has whole rows, where the redo log has only what has changed.
    let row_bytes = (usual.redo_bytes / usual.rows.max(1.0)).max(1024.0);
    let all = look.transactions.iter().flatten();
    let large = all.filter(|it| it.rows_changed as f64 * row_bytes >= LARGE_COMMIT_BYTES);
    let sessions = large.filter_map(|it| look.session(it.session));
    Vec::from_iter(sessions.map(|it| Culprit::new(Role::Writer, it, look)))
}

/// The one of those that commits now, if it is the only one.
pub fn committer<'a>(large_writers: &'a [Culprit], sessions: &[Session]) -> Option<&'a Culprit> {
    let ending = sessions.iter().filter(|it| states::is_ending(it));
    let mut large = ending.filter_map(|it| {
        large_writers
            .iter()
            .find(|large| large.session == Some(it.id))
    });
    large.next().filter(|_| large.next().is_none())
}
