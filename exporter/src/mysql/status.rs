//! The status counters: the one statement of every sample.

use super::client::{Error, Row};
use super::session::Session;
use super::{named, number, quoted, text};
use crate::innodb::flush::Positions;
use crate::innodb::version::{RedoDesign, Version};

const EVERYWHERE: [&str; 10] = [
    "Innodb_buffer_pool_pages_dirty",
    "Innodb_buffer_pool_pages_free",
    "Innodb_buffer_pool_pages_total",
    "Innodb_buffer_pool_reads",
    "Innodb_buffer_pool_wait_free",
    "Innodb_dblwr_pages_written",
    "Innodb_dblwr_writes",
    "Innodb_pages_written",
    "Questions",
    "Uptime",
];
const MYSQL_8: [&str; 6] = [
    "Innodb_redo_log_capacity_resized",
    "Innodb_redo_log_checkpoint_lsn",
    "Innodb_redo_log_current_lsn",
    "Innodb_redo_log_enabled",
    "Innodb_redo_log_resize_status",
    "Innodb_redo_log_uuid",
];
const MARIADB: [&str; 4] = [
    "Innodb_checkpoint_max_age",
    "Innodb_history_list_length",
    "Innodb_lsn_current",
    "Innodb_lsn_last_checkpoint",
];

/// One reading. A value that this server does not have is `None`.
#[derive(Debug, Clone, Default)]
pub struct Status {
    /// `Uptime`.
    pub uptime_seconds: Option<u64>,
    /// `Questions`, ours included.
    pub questions: Option<u64>,
    /// `Innodb_pages_written`, which unlike the flush counters moves during a batch.
    pub pages_written: Option<u64>,
    /// Pages through the doublewrite buffer.
    pub doublewrite_pages: Option<u64>,
    /// Batches through the doublewrite buffer.
    pub doublewrite_writes: Option<u64>,
    /// Modified pages in the buffer pool.
    pub dirty_pages: Option<u64>,
    /// Unused pages in the buffer pool.
    pub free_pages: Option<u64>,
    /// All pages in the buffer pool.
    pub total_pages: Option<u64>,
    /// Page requests that went to disk.
    pub disk_reads: Option<u64>,
    /// Waits for a free page.
    pub free_page_waits: Option<u64>,
    /// The redo log's positions, on MySQL 8.0.30+ and MariaDB.
    pub positions: Option<Positions>,
    /// The capacity in force on MySQL 8.0.30+. The variable can say otherwise.
    pub redo_capacity_bytes: Option<u64>,
    /// The number by which stock mysqld_exporter's series identify this server.
    pub redo_log_uuid: Option<u64>,
    /// `ALTER INSTANCE DISABLE INNODB REDO_LOG` is in force.
    pub redo_disabled: bool,
    /// The redo log is shrinking.
    pub resizing: bool,
    /// `innodb_thread_concurrency` on MySQL 8, where it moves the limits at once.
    pub thread_concurrency: Option<u16>,
    /// MariaDB's limit.
    pub checkpoint_max_age_bytes: Option<u64>,
    /// MariaDB's purge lag.
    pub history_list_length: Option<u64>,
}

/// The cheapest statement that gives a server's [`Status`].
#[derive(Debug)]
pub struct StatusQuery {
    sql: String,
    lsn_names: (&'static str, &'static str),
}

impl StatusQuery {
    /// The statement for this server.
    pub fn new(version: Version) -> Self {
        let show = |list| format!("SHOW GLOBAL STATUS WHERE Variable_name IN ({list})");
        let with = |more: &[&str]| quoted(&[&EVERYWHERE, more].concat());
        if version.redo_design() == Some(RedoDesign::Mariadb) {
            return Self {
                sql: show(with(&MARIADB)),
                lsn_names: ("Innodb_lsn_current", "Innodb_lsn_last_checkpoint"),
            };
        }
        // This table needs no grant, and works with performance_schema off.
        let select = format!(
            "SELECT VARIABLE_NAME, VARIABLE_VALUE, @@global.innodb_thread_concurrency \
             FROM performance_schema.global_status WHERE VARIABLE_NAME IN ({})",
            with(&MYSQL_8)
        );
        Self {
            sql: if version.is_mysql_8() {
                select
            } else {
                show(with(&[]))
            },
            lsn_names: (
                "Innodb_redo_log_current_lsn",
                "Innodb_redo_log_checkpoint_lsn",
            ),
        }
    }

    /// Runs it.
    pub fn read(&self, session: &mut Session) -> Result<Status, Error> {
        Ok(self.parse(&session.query(&self.sql)?))
    }

    fn parse(&self, rows: &[Row]) -> Status {
        let value = |name| number::<u64>(named(rows, name)?, 1);
        let word = |name| text(named(rows, name)?, 1);
        let lsns = value(self.lsn_names.0).zip(value(self.lsn_names.1));
        Status {
            uptime_seconds: value("Uptime"),
            questions: value("Questions"),
            pages_written: value("Innodb_pages_written"),
            doublewrite_pages: value("Innodb_dblwr_pages_written"),
            doublewrite_writes: value("Innodb_dblwr_writes"),
            dirty_pages: value("Innodb_buffer_pool_pages_dirty"),
            free_pages: value("Innodb_buffer_pool_pages_free"),
            total_pages: value("Innodb_buffer_pool_pages_total"),
            disk_reads: value("Innodb_buffer_pool_reads"),
            free_page_waits: value("Innodb_buffer_pool_wait_free"),
            // No checkpoint is at 0: the server has not filled in its copy yet.
            positions: lsns.filter(|(_, checkpoint)| *checkpoint > 0).map(
                |(current, checkpoint)| Positions {
                    current,
                    checkpoint,
                    oldest_dirty: checkpoint,
                },
            ),
            redo_capacity_bytes: value("Innodb_redo_log_capacity_resized"),
            redo_log_uuid: value("Innodb_redo_log_uuid"),
            redo_disabled: word("Innodb_redo_log_enabled") == Some("OFF"),
            resizing: word("Innodb_redo_log_resize_status").is_some_and(|status| status != "OK"),
            thread_concurrency: rows.first().and_then(|row| number(row, 2)),
            checkpoint_max_age_bytes: value("Innodb_checkpoint_max_age"),
            history_list_length: value("Innodb_history_list_length"),
        }
    }
}
