//! All that was seen of a server at one moment, as a plain value.
//!
//! Probes fill frames and the judge reads them. A frame holds what the server and its host said,
//! not what that means, and no SQL literal. Frames are recorded, so the names of their fields are a
//! file format: a field may be added if it has a default, and none may change its meaning.

mod host;
mod sessions;
pub mod settings;
pub mod status;

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::host::{CpuPeriods, Disk, Filesystem, GroupLimit, Host, Program, Thread, Unit};
pub use self::sessions::{Digest, Look, PageReads, Session, Subject, TableLock, Transaction};
pub use self::settings::Settings;
pub use self::status::{Status, Variable};

use crate::health::Problem;
use crate::innodb::flush::{Positions, Reading};
use crate::moment::Moment;
use crate::mysql::version::Version;

/// The sessions that do not sleep, or why they are not known.
pub type Listing = Result<Vec<Session>, Problem>;

/// One moment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// When it was complete.
    pub at: Moment,
    /// The same by the wall clock.
    pub unix_milliseconds: u64,
    /// What the server said, or why it said nothing.
    pub sample: Result<Arc<Sample>, Problem>,
    /// `None` where no list was due.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sessions: Option<Listing>,
    /// A closer look that has been taken since the last frame.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub look: Option<Look>,
    /// `None` if the server runs elsewhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<Host>,
    /// A reading that has been taken since the last frame.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub log_files: Option<LogFiles>,
    /// The same for the statements' durations.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latency: Option<Latency>,
    /// What cannot be read, by collector. A recording has this only where it changes.
    #[serde(skip)]
    pub problems: Arc<[(String, Problem)]>,
    /// The requests and the bytes a second that the option file says the data's volume allows.
    #[serde(default)]
    pub declared_limits: [Option<u64>; 2],
}

/// The statements so far by their duration: each bucket's upper bound in seconds, and its own count.
/// Empty buckets are left out, and the last bucket has no bound.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Latency(pub Vec<(Option<f64>, u64)>);

/// The I/O so far that the status leaves out. Each is the bytes written, then the syncs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LogFiles {
    /// When it was read.
    pub at: Moment,
    /// That of the binary logs.
    pub binlog: [u64; 2],
    /// That of the relay logs.
    pub relay_log: [u64; 2],
}

impl Frame {
    /// When the status came or, if it did not, when the frame was complete.
    pub fn read_at(&self) -> Moment {
        self.sample.as_ref().map_or(self.at, |it| it.answered)
    }

    /// Leaves out the names of users, schemas, tables, statements and programs.
    pub fn drop_names(&mut self) {
        let listed = self.sessions.iter_mut().flatten().flatten();
        listed.for_each(Session::drop_names);
        self.look.iter_mut().for_each(Look::drop_names);
        let programs = self.host.iter_mut().flat_map(|it| &mut it.programs);
        programs.flatten().for_each(|it| conceal(&mut it.group));
    }

    /// The sessions, transactions, locks and control groups in it, which can be thousands.
    pub fn rows(&self) -> usize {
        fn count<T>(rows: &Option<Vec<T>>) -> usize {
            rows.as_ref().map_or(0, Vec::len)
        }
        let looked = |it: &Look| {
            it.sessions.len()
                + count(&it.transactions)
                + count(&it.table_locks)
                + count(&it.digests)
        };
        self.sessions.iter().flatten().map(Vec::len).sum::<usize>()
            + self.look.as_ref().map_or(0, looked)
            + self
                .host
                .as_ref()
                .map_or(0, |it| count(&it.programs) + count(&it.blocked_threads))
    }

    /// The sample, for use with `?`.
    pub fn sample(&self) -> Result<&Sample, Problem> {
        self.sample.as_deref().map_err(Problem::clone)
    }
}

/// Replaces a name with a number that is the same for the same name, and has no meaning elsewhere.
fn conceal(name: &mut String) {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    if !name.is_empty() {
        *name = format!("{:x}", KEY.hash_one(&name));
    }
}

/// What the server said about itself as a whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// Its flavour and release.
    pub version: Version,
    /// Its variables. A recording has them only where they change.
    #[serde(skip)]
    pub settings: Arc<Settings>,
    /// Its status.
    pub status: Status,
    /// The redo log's positions or why there are none; `None` between two readings of them.
    pub positions: Option<Result<Positions, Problem>>,
    /// Pages on their way to disk, which are read when no page write has ended lately.
    pub flushing_pages: Option<u64>,
    /// The undo that is not purged, which is read where it can delay writers.
    pub history_length: Option<u64>,
    /// When the status was asked for.
    pub asked: Moment,
    /// When it arrived.
    pub answered: Moment,
    /// Rises when the server restarts, or another one takes its place.
    pub run: u64,
    /// Our connection, which is not recorded.
    #[serde(skip)]
    pub own: Own,
}

/// The connection that took a sample.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Own {
    /// How many statements we had sent by then.
    pub statements: u64,
    /// Rises with each login.
    pub login: u64,
    /// Its thread in performance_schema.
    pub thread_id: Option<u64>,
    /// Whether each statement of ours that uses no index goes into the slow log.
    pub logs_our_scans: bool,
}

/// What the judge wants read next.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wants {
    /// How soon, if sooner than usual.
    pub pace: Option<Duration>,
    /// All is calm, and a frame needs no list if it has at least so many writes a second.
    pub calm_writes: Option<f64>,
    /// Writes have fallen short while sessions are active, or are stalled.
    pub is_urgent: bool,
    /// Sessions wait beside that, and storage may be the cause.
    pub may_wait_for_storage: bool,
    /// Writes are well under the rate of the last seconds.
    pub has_fallen: bool,
    /// Writes are slower than usual.
    pub is_slow: bool,
    /// Writers are stalled.
    pub is_stalled: bool,
    /// A write or fsync of the redo log is slow.
    pub is_log_slow: bool,
    /// Where the redo log was last known to stand.
    pub redo: Option<Reading>,
    /// A closer look, to find who is to blame.
    pub look: Option<Subject>,
    /// The sessions that have been in their commit for a while.
    pub committing: u64,
}
