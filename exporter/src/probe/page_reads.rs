//! Reads how many pages each long statement's session has fetched from the disk, on MySQL 8.

use std::cmp::Reverse;

use super::variables;
use crate::frame::{PageReads, Session, Variable};
use crate::mysql::{Grant, Query, number};

/// Its rows are counts and times, with no text of a client's.
pub const GRANT: Grant = Grant {
    privilege: "SELECT ON performance_schema.events_waits_summary_by_thread_by_event_name",
    servers: "/*!80011",
    adds: "the session whose reads take the disk",
};

/// The server goes through all of its threads for each one that is asked for.
const MOST_SESSIONS: usize = 100;

/// `sessions` are by thread.
pub(super) fn read(
    server: &mut dyn Query,
    sessions: impl Iterator<Item = (u64, Session)>,
) -> Option<PageReads> {
    let mut oldest = Vec::from_iter(sessions.filter(|(_, it)| it.is_active_client()));
    oldest.sort_by_key(|(_, it)| Reverse(it.seconds));
    oldest.truncate(MOST_SESSIONS);
    oldest.first().filter(|(_, it)| it.seconds > 0)?;
    let threads = Vec::from_iter(oldest.iter().map(|(thread, _)| thread.to_string())).join(",");
    // Without the index, the server would add up every kind of wait for every thread.
    let sql = format!(
        "SELECT THREAD_ID, COUNT_STAR \
         FROM performance_schema.events_waits_summary_by_thread_by_event_name FORCE INDEX (PRIMARY) \
         WHERE THREAD_ID IN ({threads}) AND EVENT_NAME = 'wait/io/file/innodb/innodb_data_file'"
    );
    let rows = server.privileged(&sql, &[GRANT]).ok()?;
    let by_session = rows.iter().filter_map(|row| {
        let (_, session) = oldest.iter().find(|it| Some(it.0) == number(row, 0))?;
        Some((session.id, number(row, 1)?))
    });
    let status = variables::status(server, "SHOW GLOBAL STATUS LIKE 'Innodb_pages_read'").ok()?;
    Some(PageReads {
        all: status.get(Variable::PagesRead)?,
        by_session: by_session.collect(),
    })
}
