//! Counts tablespaces, which takes seconds at a million tables.

use super::client::Error;
use super::number;
use super::session::{Outcome, PROCESS, Session};
use crate::health::Problem;
use crate::innodb::version::Version;

/// The count, from a table that neither opens the files nor hides those of other accounts.
pub fn count(session: &mut Session, version: Version) -> Result<Outcome<u64>, Error> {
    let sql = if version.is_mysql_8() {
        "SELECT COUNT(*) FROM information_schema.INNODB_TABLESPACES_BRIEF"
    } else {
        "SELECT COUNT(DISTINCT SPACE) FROM information_schema.INNODB_SYS_TABLES"
    };
    Ok(session.privileged(sql, PROCESS)?.and_then(|rows| {
        let count = rows.first().and_then(|row| number(row, 0));
        count.ok_or_else(|| Problem::broken("unreadable", "the server gave no count"))
    }))
}
