//! The active sessions. The server reduces each statement to its verb, so no text of it is sent.

use std::sync::LazyLock;

use crate::health::Problem;
use crate::innodb::stall::evidence::{Session, State};
use crate::mysql::client::Row;
use crate::mysql::version::{Flavor, Version};
use crate::mysql::{Query, number, quoted};
use crate::server::collectors::host::THREADS_GRANT;

/// Rows past this many are left out, so that the answer stays within the client's limit.
const MAX_SESSIONS: usize = 8000;

/// The kinds of thread that run statements or belong to replication, from MySQL 8.0.27.
/// `terminology_use_previous` brings back the names with `slave`.
const THREAD_NAMES: [&str; 12] = [
    "thread/sql/one_connection",
    "thread/sql/admin_interface",
    "thread/thread_pool/tp_one_connection",
    "thread/mysqlx/worker",
    "thread/sql/event_scheduler",
    "thread/sql/event_worker",
    "thread/sql/replica_io",
    "thread/sql/replica_sql",
    "thread/sql/replica_worker",
    "thread/sql/slave_io",
    "thread/sql/slave_sql",
    "thread/sql/slave_worker",
];

/// What a statement with this verb means to a stall.
#[derive(Clone, Copy, PartialEq)]
enum Writes {
    Yes,
    /// Only while it waits for a lock or commits. Otherwise it may work for hours without a sign.
    WhenHeldUp,
    No,
}

/// The first four letters of each verb are enough to tell them apart.
const VERBS: [(&str, Writes); 16] = [
    ("INSERT", Writes::Yes),
    ("UPDATE", Writes::Yes),
    ("DELETE", Writes::Yes),
    ("REPLACE", Writes::Yes),
    ("LOAD", Writes::Yes),
    ("COMMIT", Writes::Yes),
    ("ALTER", Writes::WhenHeldUp),
    ("CREATE", Writes::WhenHeldUp),
    ("DROP", Writes::WhenHeldUp),
    ("TRUNCATE", Writes::WhenHeldUp),
    ("RENAME", Writes::WhenHeldUp),
    ("OPTIMIZE", Writes::WhenHeldUp),
    ("SELECT", Writes::No),
    ("ROLLBACK", Writes::No),
    ("LOCK", Writes::No),
    ("FLUSH", Writes::No),
];
const SELECT_FOR_UPDATE: (&str, Writes) = ("SELECT FOR UPDATE", Writes::Yes);

/// SQL that gives the number of the verb of the statement in `column`, after any leading comment.
pub fn verb_number(column: &str) -> String {
    static STARTS: LazyLock<String> = LazyLock::new(|| quoted(&VERBS.map(|(verb, _)| &verb[..4])));
    let starts = &*STARTS;
    format!(
        "IF({column} LIKE '%SELECT%FOR UPDATE%', -1, FIELD(LEFT(LTRIM(REPLACE(REPLACE(REPLACE(\
         CASE LEFT({column}, 2) \
         WHEN '/*' THEN SUBSTRING({column}, LOCATE('*/', {column}) + 2, 80) \
         WHEN '--' THEN SUBSTRING({column}, LOCATE('\n', {column}), 80) \
         ELSE LEFT({column}, 4) END, '\n', ' '), '\r', ' '), '\t', ' ')), 4), {starts}))"
    )
}

/// The verb that [`verb_number`] has put in this column.
pub fn verb(row: &Row, index: usize) -> Option<&'static str> {
    Some(verb_entry(row, index)?.0)
}

fn verb_entry(row: &Row, index: usize) -> Option<(&'static str, Writes)> {
    match number::<i8>(row, index)? {
        -1 => Some(SELECT_FOR_UPDATE),
        position => VERBS.get(usize::try_from(position - 1).ok()?).copied(),
    }
}

/// A table that lists the sessions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// `performance_schema.processlist`, from MySQL 8.0.22.
    PerformanceSchema,
    /// `performance_schema.threads`, which needs a grant of its own.
    Threads,
    /// The same through its index, which costs more but keeps the statement out of the slow log.
    ThreadsByName,
    /// `information_schema.PROCESSLIST`. It passes through a table on disk, and hangs with the disk.
    InformationSchema,
}

impl Source {
    /// The best one that this server has, if the account may read it.
    pub fn best(version: Version, has_performance_schema: bool) -> Self {
        match version.flavor {
            Flavor::Mariadb => Self::InformationSchema,
            _ if !has_performance_schema => Self::InformationSchema,
            _ if version.number >= 80_022 => Self::PerformanceSchema,
            _ => Self::Threads,
        }
    }

    /// Reads the sessions that do not sleep or, if any ids are given, those sessions.
    pub fn read(
        self,
        server: &mut dyn Query,
        version: Version,
        ids: &[u64],
    ) -> Result<ProcessList, Problem> {
        let (table, prefix, grants): (_, _, &[_]) = match self {
            Self::PerformanceSchema => ("performance_schema.processlist", "", &[]),
            Self::Threads => (
                "performance_schema.threads",
                "PROCESSLIST_",
                &[THREADS_GRANT],
            ),
            Self::ThreadsByName => (
                "performance_schema.threads FORCE INDEX (NAME)",
                "PROCESSLIST_",
                &[THREADS_GRANT],
            ),
            Self::InformationSchema => ("information_schema.PROCESSLIST", "", &[]),
        };
        let mut columns =
            ["ID", "USER", "DB", "COMMAND", "TIME", "STATE"].map(|it| format!("{prefix}{it}"));
        if matches!(self, Self::Threads | Self::ThreadsByName) {
            // This table gives the server's own threads the user who started them.
            columns[1] = "IF(NAME LIKE 'thread/sql/slave%' OR NAME LIKE 'thread/sql/replica%', \
                 'system user', PROCESSLIST_USER)"
                .to_owned();
        }
        let verb = verb_number(&format!("{prefix}INFO"));
        let mut chosen = match ids {
            [] => format!("{prefix}COMMAND <> 'Sleep' AND {prefix}ID <> CONNECTION_ID()"),
            _ => format!(
                "{prefix}ID IN ({})",
                Vec::from_iter(ids.iter().map(u64::to_string)).join(",")
            ),
        };
        if self == Self::ThreadsByName {
            chosen += &format!(" AND NAME IN ({})", quoted(&THREAD_NAMES));
        }
        let columns = columns.join(", ");
        let sql =
            format!("SELECT {columns}, {verb} FROM {table} WHERE {chosen} LIMIT {MAX_SESSIONS}");
        let mut list = ProcessList::default();
        for row in server.privileged(&sql, grants)? {
            list.add(&row, version);
        }
        Ok(list)
    }
}

/// Who a session is. A part that is not known is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Identity {
    /// Its number in the process list.
    pub id: u64,
    /// Its user.
    pub user: String,
    /// Its default schema.
    pub schema: String,
    /// The verb of its statement.
    pub verb: &'static str,
}

/// One reading.
#[derive(Debug, Clone, Default)]
pub struct ProcessList {
    /// What each session does.
    pub sessions: Vec<Session>,
    /// Who they are, in the same order.
    pub identities: Vec<Identity>,
    /// Threads that can count as running although they only wait for something to do.
    pub idle_threads: u64,
    /// Whether any thread belongs to replication.
    pub is_replica: bool,
}

impl ProcessList {
    fn add(&mut self, row: &Row, version: Version) {
        let [user, schema, command, state] = [1, 2, 3, 5].map(|it| row.get(it).unwrap_or_default());
        let (state_text, is_applier) = (state.to_ascii_lowercase(), user == "system user");
        let state = match (state_of(&state_text), verb(row, 6)) {
            // A killed statement rolls back under the state of its commit.
            _ if ["Killed", "Sleep"].contains(&command) => State::Paused,
            // MySQL 5.7 has no state for an explicit COMMIT, and gives the others this one.
            (State::Running, Some("COMMIT")) if !is_applier => State::Commit,
            (State::Running, Some("INSERT" | "UPDATE" | "DELETE" | "REPLACE" | "LOAD"))
                if state_text == "query end" && version.number < 80_000 =>
            {
                State::Commit
            }
            // The applier of MariaDB 10.5 commits in the last state of the statement before.
            (State::Running, None)
                if is_applier
                    && state_text == "closing tables"
                    && version.flavor == Flavor::Mariadb =>
            {
                State::Commit
            }
            (state, _) => state,
        };
        self.is_replica |= is_applier && command != "Daemon";
        let is_idle = is_applier && state == State::Running && !is_applying(&state_text, version);
        if is_idle || ["Daemon", "Binlog Dump", "Binlog Dump GTID"].contains(&command) {
            self.idle_threads += u64::from(!is_applier || version.flavor == Flavor::Mariadb);
            return;
        }
        let is_held_up = matches!(state, State::Commit | State::Replication | State::TableLock);
        let is_writer = match verb_entry(row, 6).map(|(_, writes)| writes) {
            _ if is_applier => true,
            Some(Writes::Yes) => true,
            Some(Writes::WhenHeldUp) => is_held_up,
            Some(Writes::No) => false,
            None => is_held_up && !state_text.contains("table") || WRITING.contains(&&*state_text),
        };
        self.sessions.push(Session {
            // A SELECT passes through the state of a commit too, but writes no log.
            state: if state == State::Commit && !is_writer {
                State::Running
            } else {
                state
            },
            is_writer,
            is_applier,
            seconds: number(row, 4).unwrap_or(0),
        });
        self.identities.push(Identity {
            id: number(row, 0).unwrap_or(0),
            user: user.to_owned(),
            schema: schema.to_owned(),
            verb: verb(row, 6).filter(|_| !is_applier).unwrap_or_default(),
        });
    }
}

/// The states that only a statement that writes can have.
const WRITING: [&str; 5] = [
    "update",
    "updating",
    "searching rows for update",
    "updating main table",
    "deleting from main table",
];

fn state_of(state: &str) -> State {
    let has = |words: &[&str]| words.iter().any(|word| state.contains(word));
    if has(&["semi-sync ack", "flow control", "certif"]) {
        State::Replication
    } else if state == "commit"
        || has(&[
            "waiting for handler commit",
            "delayed commit ok",
            "writing to binlog",
        ])
    {
        State::Commit
    } else if state.starts_with("waiting for")
        && (state.ends_with(" lock") || has(&["table flush"]))
    {
        State::TableLock
    } else if has(&["user sleep", "user lock", " client", " net", "reading file"]) {
        State::Paused
    } else {
        State::Running
    }
}

/// Replication's threads have many states in which they wait for work or for each other.
fn is_applying(state: &str, version: Version) -> bool {
    let words = [
        "applying batch",
        "rows_log_event",
        "system lock",
        "executing event",
        "opening tables",
    ];
    // MySQL 5.7's applier commits in this state; later it is that of the coordinator.
    let commits = version.number < 80_000 && state == "reading event from the relay log";
    commits || WRITING.contains(&state) || words.iter().any(|word| state.contains(word))
}

#[cfg(test)]
mod tests {
    use super::{Source, State, Version};
    use crate::mysql::Fixed;

    /// The state of a session and whether it is a writer; `None` if it is not active.
    fn reading(version: &str, row: &str) -> Option<(State, bool)> {
        let version = Version::parse(version, "", false).unwrap();
        let list = Source::PerformanceSchema
            .read(&mut Fixed(&[row]), version, &[])
            .unwrap();
        list.sessions.first().map(|it| (it.state, it.is_writer))
    }

    #[test]
    fn each_flavours_states_are_understood() {
        use State::{Commit, Paused, Replication, Running, TableLock};
        let mariadb = "10.11.0-MariaDB";
        for (version, row, expected) in [
            (
                "8.4.2",
                "1|app|db|Query|3|waiting for handler commit|6",
                Some((Commit, true)),
            ),
            (
                "8.4.2",
                "1|app|db|Query|0|waiting for handler commit|13",
                Some((Running, false)),
            ),
            (
                "8.4.2",
                "1|app|db|Query|3|statistics|-1",
                Some((Running, true)),
            ),
            (
                "8.4.2",
                "1|app|db|Query|3|Waiting for table metadata lock|13",
                Some((TableLock, false)),
            ),
            (
                "8.4.2",
                "1|app|db|Query|3|Waiting for table metadata lock|7",
                Some((TableLock, true)),
            ),
            (
                "8.4.2",
                "1|app|db|Query|3|altering table|7",
                Some((Running, false)),
            ),
            (
                "8.4.2",
                "1|app|db|Query|3|User sleep|2",
                Some((Paused, true)),
            ),
            (
                "8.4.2",
                "1|app|db|Query|3|Waiting for semi-sync ACK from replica|1",
                Some((Replication, true)),
            ),
            (
                "8.4.2",
                "1|system user|NULL|Query|9|Reading event from the relay log|0",
                None,
            ),
            (
                "8.4.2",
                "1|system user|NULL|Query|9|Applying batch of row changes (write)|0",
                Some((Running, true)),
            ),
            (
                "8.4.2",
                "1|event_scheduler|NULL|Daemon|9|Waiting on empty queue|NULL",
                None,
            ),
            (
                "8.0.32",
                "1|app|db|Query|3|delayed commit ok initiated|0",
                Some((Commit, true)),
            ),
            (
                "5.7.20",
                "1|app|db|Query|3|starting|6",
                Some((Commit, true)),
            ),
            (
                "5.7.20",
                "1|app|db|Query|3|query end|2",
                Some((Commit, true)),
            ),
            (
                "5.7.20",
                "1|app|db|Killed|3|query end|2",
                Some((Paused, true)),
            ),
            (
                "5.7.20",
                "1|system user|NULL|Connect|9|Reading event from the relay log|NULL",
                Some((Running, true)),
            ),
            (
                mariadb,
                "1|app|db|Query|3|Updating|NULL",
                Some((Running, true)),
            ),
            (
                mariadb,
                "1|app|db|Query|3|Sending data|NULL",
                Some((Running, false)),
            ),
            (
                mariadb,
                "1|app|db|Query|3|Waiting for backup lock|NULL",
                Some((TableLock, true)),
            ),
            (
                mariadb,
                "1|system user|NULL|Slave_SQL|9|Commit|NULL",
                Some((Commit, true)),
            ),
            (
                "10.5.23-MariaDB",
                "1|system user|NULL|Slave_SQL|9|closing tables|NULL",
                Some((Commit, true)),
            ),
            (
                mariadb,
                "1|system user|NULL|Slave_IO|9|Waiting for master to send event|NULL",
                None,
            ),
        ] {
            assert_eq!(reading(version, row), expected, "{version} {row}");
        }
    }
}
