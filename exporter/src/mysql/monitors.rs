//! `information_schema.INNODB_METRICS`. A disabled monitor keeps its last value, so only enabled
//! ones are read.

use super::client::Error;
use super::session::{Outcome, PROCESS, Session};
use super::{named, number, quoted};
use crate::health::Problem;
use crate::innodb::version::{Flavor, Version};

/// Each kind of flushing: its label value and its monitor.
pub const FLUSH_TYPES: [(&str, &str); 4] = [
    ("sync", "buffer_flush_sync_total_pages"),
    ("adaptive", "buffer_flush_adaptive_total_pages"),
    ("background", "buffer_flush_background_total_pages"),
    ("lru", "buffer_LRU_batch_flush_total_pages"),
];
const HISTORY_LIST: &str = "trx_rseg_history_len";

/// The monitors that are enabled.
#[derive(Debug, Clone, Default)]
pub struct Monitors {
    /// Pages flushed, in the order of [`FLUSH_TYPES`].
    pub flushed_pages: [Option<u64>; 4],
    /// Times that a writer waited for redo space. MariaDB has no such counter that moves.
    pub redo_space_waits: Option<u64>,
    /// Committed transactions not yet purged.
    pub history_list_length: Option<u64>,
}

impl Monitors {
    /// Reads them.
    pub fn read(session: &mut Session, version: Version) -> Result<Outcome<Self>, Error> {
        let (enabled, waits) = match version.flavor {
            Flavor::Mariadb => ("ENABLED", None),
            _ if version.is_mysql_8() => ("STATUS = 'enabled'", Some("log_on_file_space_waits")),
            _ => ("STATUS = 'enabled'", Some("buffer_flush_sync_waits")),
        };
        let flush_names = FLUSH_TYPES.map(|(_, name)| name);
        let names = quoted(&[&flush_names, waits.as_slice(), &[HISTORY_LIST]].concat());
        let sql = format!(
            "SELECT NAME, COUNT FROM information_schema.INNODB_METRICS \
             WHERE {enabled} AND NAME IN ({names})"
        );
        Ok(session.privileged(&sql, PROCESS)?.map(|rows| {
            let count = |name| number(named(&rows, name)?, 1);
            Self {
                flushed_pages: flush_names.map(count),
                redo_space_waits: waits.and_then(count),
                history_list_length: count(HISTORY_LIST),
            }
        }))
    }

    /// Whether flushing is counted by type.
    pub fn flush_types(&self) -> Outcome<()> {
        // `all` would switch on monitors that cost far more than these.
        let mend = "optional; for flushing by type, set in my.cnf: innodb_monitor_enable = \
                    buffer_flush%,buffer_LRU_batch%,log_on_file%";
        let sync_pages = self.flushed_pages[0].map(drop);
        sync_pages.ok_or_else(|| Problem::unavailable("monitors_off", mend))
    }

    /// The purge lag.
    pub fn purge_lag(&self) -> Outcome<u64> {
        let mend = || format!("run: SET GLOBAL innodb_monitor_enable = '{HISTORY_LIST}';");
        let length = self.history_list_length;
        length.ok_or_else(|| Problem::unavailable("monitors_off", mend()))
    }
}
