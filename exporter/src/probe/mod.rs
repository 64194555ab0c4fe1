//! Reads a server and its host, and fills frames. No probe judges what it reads.
//!
//! What a statement costs grows with the server's sessions. So each probe knows their number before
//! it sends one, and leaves out or spaces out those that would hold the server up.

mod digests;
pub mod host;
mod locks;
pub mod look;
pub mod page_reads;
pub mod redo;
pub mod sample;
pub mod sessions;
pub mod variables;

use crate::mysql::Grant;

/// The sessions by the names of their threads.
pub const THREADS_GRANT: Grant = Grant {
    privilege: "SELECT ON performance_schema.threads",
    servers: "/*!50700",
    adds: "the users of sessions, and a sure way to find mysqld's process",
};

/// Each session's last statements.
pub const HISTORY_GRANT: Grant = Grant {
    privilege: "SELECT (THREAD_ID, EVENT_ID, TIMER_WAIT, CURRENT_SCHEMA, DIGEST, ROWS_AFFECTED) \
                ON performance_schema.events_statements_history",
    servers: "/*!80011",
    adds: "latency without the exporter's own statements",
};
