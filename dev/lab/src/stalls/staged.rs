//! How each incident is brought about and ended.

use std::thread::{self, JoinHandle, sleep};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use super::{Client, Gap, Incident, Stage, Workload};
use crate::{Build, Disk, Files, Operation, wait_for};

const SLOW_FSYNC: Duration = Duration::from_millis(40);
const SLOW_WRITE: Duration = Duration::from_millis(5);
/// The batch job takes less than this for the last twentieth of the small redo log.
const TIME_TO_FILL: Duration = Duration::from_millis(200);
const CRAWLING_WRITE: Duration = Duration::from_secs(1);
/// A stall may come in several gaps, but one of them is at least this long.
const CLEAR_GAP_SECONDS: f64 = 2.0;
const CPU_BOUND_SESSIONS: usize = 3;
/// How long writers may go on before a stall counts as not staged.
const LONGEST_ONSET: Duration = Duration::from_secs(90);
/// After this many commits the load counts as running again.
const RECOVERY_COMMITS: usize = 10;

/// An incident in progress. It ends on drop, but only [`Staged::end`] reports a failure.
#[derive(Debug)]
pub struct Staged<'a> {
    stage: &'a Stage,
    incident: Incident,
    began: Instant,
    /// Opened beforehand, because a stalled server may let nobody in.
    admin: Client,
    /// Sessions that hold something until they close.
    idle: Vec<Client>,
    /// Sessions that run statements until they are killed, by their id.
    busy: Vec<(u64, JoinHandle<anyhow::Error>)>,
    undo: Option<String>,
    paused: bool,
}

impl<'a> Staged<'a> {
    pub(super) fn begin(stage: &'a Stage, incident: Incident) -> Result<Self> {
        let (build, setup) = (stage.server().build(), incident.setup());
        ensure!(incident.exists_on(build), "{build} has no {incident}");
        ensure!(stage.setup == setup, "{incident} needs the {setup:?} setup");
        let mut staged = Self {
            stage,
            incident,
            began: Instant::now(),
            admin: Client::open(stage.server(), "root")?,
            idle: Vec::new(),
            busy: Vec::new(),
            undo: None,
            paused: false,
        };
        staged.bring_about()?;
        Ok(staged)
    }

    fn bring_about(&mut self) -> Result<()> {
        let disk = self.stage.server().disk()?;
        let hang = |operation, files: &[Files]| disk.delay(operation, files, Disk::HANG);
        let rows = Workload::ROWS;
        let change = |which: String| {
            let literal = Workload::LITERAL;
            format!("UPDATE orders SET k = k + LENGTH('{literal}') WHERE id {which}")
        };
        let change_spare = |row: u64| change(format!("= {}", rows + row));
        match self.incident {
            Incident::FlushingHangs => self.fill_redo(Disk::HANG),
            Incident::FlushingCrawls => self.fill_redo(CRAWLING_WRITE),
            Incident::BackupHoldsRedo => {
                self.hold_idle(&["DO innodb_redo_log_consumer_register()"])
            }
            Incident::RedoFsyncHangs => hang(Operation::Sync, &[Files::Redo]),
            Incident::BinlogFsyncHangs => hang(Operation::Sync, &[Files::Binlog]),
            Incident::DiskHangs => disk.delay_all(Disk::HANG),
            Incident::ReplicaFsyncHangs => hang(Operation::Sync, &Files::ALL),
            Incident::PageReadsHang => hang(Operation::Read, &[Files::Pages]),
            Incident::PageWritesHang => hang(Operation::Write, &[Files::Pages]),
            Incident::IdleRowLocks => self.hold_idle(&["BEGIN", &change(format!("<= {rows}"))]),
            Incident::LongUpdateRowLocks => self.keep_busy(&[], long_update()),
            Incident::LockTables => self.hold_idle(&["LOCK TABLES orders WRITE"]),
            Incident::GlobalReadLock => self.hold_idle(&["FLUSH TABLES WITH READ LOCK"]),
            Incident::SemiSync => {
                let word = self.stage.server().build().source_word();
                let set = |setting| format!("SET GLOBAL rpl_semi_sync_{word}_{setting}");
                self.undo = Some(set("enabled = 0"));
                self.admin.query(&set("timeout = 3600000"))?;
                self.admin.query(&set("enabled = 1")).map(drop)
            }
            Incident::Calm => Ok(()),
            Incident::Idle => self.pause(),
            Incident::LongSelect => {
                self.pause()?;
                let join = "orders a JOIN orders b ON a.k + b.id < a.id";
                self.keep_busy(&[], format!("SELECT COUNT(*) FROM {join}"))
            }
            Incident::SleepingSession => {
                self.pause()?;
                self.keep_busy(&[], "SELECT SLEEP(3600)".to_owned())
            }
            Incident::SleepingTransaction => {
                self.pause()?;
                self.hold_idle(&["BEGIN", &change_spare(1)])?;
                let sleep = "SELECT SLEEP(3600)".to_owned();
                self.keep_busy(&["BEGIN", &change_spare(2)], sleep)
            }
            Incident::LongUpdateAlone => {
                self.pause()?;
                self.keep_busy(&[], long_update())
            }
            Incident::CpuBound => (0..CPU_BOUND_SESSIONS).try_for_each(|_| {
                let hash = "SELECT MAX(SHA2(REPEAT(id, 5000), 512)) FROM orders WHERE id <= 2000";
                self.keep_busy(&[], hash.to_owned())
            }),
            Incident::OneLockWaiter => {
                self.hold_idle(&["BEGIN", &change_spare(1)])?;
                self.keep_busy(&[], change_spare(1))
            }
            Incident::SlowFsync | Incident::ReplicaSlowFsync => {
                disk.delay(Operation::Sync, &Files::ALL, SLOW_FSYNC)
            }
        }
    }

    /// Has a batch job outrun slowed page writes until it has filled the log, and then delays them.
    fn fill_redo(&mut self, delay: Duration) -> Result<()> {
        let disk = self.stage.server().disk()?;
        disk.delay(Operation::Write, &[Files::Pages], SLOW_WRITE)?;
        let rows = Workload::ROWS;
        let rewrite = format!("UPDATE orders SET note = REVERSE(note) WHERE id > {rows}");
        self.keep_busy(&[], rewrite)?;
        self.keep_redo_full(delay, Duration::ZERO)
    }

    /// Sees to it that the cause holds for this long. Only crawling writes can end theirs, by
    /// making room in the log.
    pub fn make_last(&mut self, length: Duration) -> Result<()> {
        match self.incident {
            Incident::FlushingCrawls => self.keep_redo_full(CRAWLING_WRITE, length),
            _ => Ok(()),
        }
    }

    /// A page is latched while it is written. The writers can stop at those pages while the log
    /// has room, which is another cause. Then the writes are let go, and the job fills on.
    fn keep_redo_full(&mut self, delay: Duration, length: Duration) -> Result<()> {
        let disk = self.stage.server().disk()?;
        let limit = self
            .admin
            .query("SHOW GLOBAL STATUS LIKE 'Innodb_checkpoint_max_age'")?;
        let limit = limit
            .first()
            .and_then(|row| row[1].as_ref()?.parse::<u64>().ok());
        // MariaDB gives its limit. MySQL's writers stop at these ages, of the small log's 8 MiB.
        let full = match (limit, self.stage.server().build()) {
            (Some(bytes), _) => bytes - bytes / 200,
            (None, Build::Mysql57) => 5_700_000,
            (None, Build::Mysql8021) => 5_930_000,
            _ => 6_160_000,
        };
        let began = Instant::now();
        let mut is_delayed = !length.is_zero();
        loop {
            let since = Instant::now();
            while is_delayed && self.modified_age() >= Some(full) {
                if since.elapsed() >= length {
                    return Ok(());
                }
                sleep(TIME_TO_FILL);
            }
            ensure!(
                began.elapsed() < LONGEST_ONSET,
                "the redo log keeps some room"
            );
            disk.delay(Operation::Write, &[Files::Pages], SLOW_WRITE)?;
            let (released, commits) = (Instant::now(), self.stage.commits());
            wait_for("the redo log to fill", LONGEST_ONSET.as_secs(), || {
                let is_let_go = !is_delayed || commits.count_since(released) > 0;
                (is_let_go && self.modified_age() >= Some(full - full / 20)).then_some(())
            })?;
            disk.delay(Operation::Write, &[Files::Pages], delay)?;
            is_delayed = true;
            sleep(TIME_TO_FILL);
        }
    }

    /// The redo that no checkpoint can free until pages are written.
    fn modified_age(&mut self) -> Option<u64> {
        let mut rows = self.admin.query("SHOW ENGINE INNODB STATUS").ok()?;
        let status = rows.pop()?.pop()??;
        let position = |label: &str| -> Option<u64> {
            let number = status.lines().find_map(|line| line.strip_prefix(label))?;
            number.trim().parse().ok()
        };
        position("Log sequence number")?.checked_sub(position("Pages flushed up to")?)
    }

    fn pause(&mut self) -> Result<()> {
        self.paused = true;
        self.stage.workload.set_paused(true);
        self.stage.workload.check()
    }

    fn holder(&self, statements: &[&str]) -> Result<Client> {
        let mut client = Client::in_schema(self.stage.server(), Stage::HOLDER)?;
        for statement in statements {
            client.query(statement)?;
        }
        Ok(client)
    }

    /// Runs statements as the holder, and leaves the session open.
    fn hold_idle(&mut self, statements: &[&str]) -> Result<()> {
        self.idle.push(self.holder(statements)?);
        Ok(())
    }

    /// Runs `first` as the holder, and then `statement` again and again in the background.
    fn keep_busy(&mut self, first: &[&str], statement: String) -> Result<()> {
        let mut client = self.holder(first)?;
        let id = client.id();
        let thread = thread::spawn(move || {
            loop {
                if let Err(error) = client.query(&statement) {
                    return error;
                }
            }
        });
        self.busy.push((id, thread));
        Ok(())
    }

    /// The gaps between commits so far.
    pub fn gaps(&self) -> Vec<Gap> {
        self.stage.commits().gaps_since(self.began)
    }

    /// Waits until writers have been stalled this long in all, or, if this is no stall, this long.
    pub fn hold(&self, seconds: f64) -> Result<()> {
        let length = Duration::from_secs_f64(seconds);
        if self.incident.cause().is_none() {
            sleep(length);
            return Ok(());
        }
        let deadline = Instant::now() + LONGEST_ONSET + length;
        let is_enough = |gaps: &[Gap]| {
            let is_clear = |gap: &Gap| gap.seconds() >= CLEAR_GAP_SECONDS.min(seconds);
            Gap::total_seconds(gaps) >= seconds && gaps.iter().any(is_clear)
        };
        while !is_enough(&self.gaps()) {
            let incident = self.incident;
            ensure!(Instant::now() < deadline, "{incident} stalled no writer");
            sleep(Duration::from_millis(20));
        }
        self.stage.workload.check()
    }

    /// Ends it, waits until commits flow again, and returns the gaps since it began.
    pub fn end(mut self) -> Result<Vec<Gap>> {
        self.release()?;
        let released = Instant::now();
        let recovered = wait_for("commits after the incident", 120, || {
            (self.stage.commits().count_since(released) >= RECOVERY_COMMITS).then_some(())
        });
        self.stage.workload.check().and(recovered)?;
        Ok(self.gaps())
    }

    fn release(&mut self) -> Result<()> {
        self.stage.server().disk()?.repair()?;
        if let Some(undo) = self.undo.take() {
            self.admin.query(&undo)?;
        }
        let (mut failed_early, mut killed) = (None, Vec::new());
        for (id, thread) in self.busy.drain(..) {
            if thread.is_finished() {
                failed_early = Some(thread.join().unwrap_or_else(|_| anyhow!("a panic")));
            } else {
                self.admin.query(&format!("KILL {id}"))?;
                killed.push(Some(id.to_string()));
            }
        }
        self.idle.clear();
        if std::mem::take(&mut self.paused) {
            // A killed session keeps its locks until it has rolled back.
            wait_for("the killed sessions to end", 120, || {
                let sessions = self.admin.query("SHOW PROCESSLIST").ok()?;
                (!sessions.iter().any(|row| killed.contains(&row[0]))).then_some(())
            })?;
            self.stage.workload.set_paused(false);
        }
        failed_early.map_or(Ok(()), Err)
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        let _ = self.release();
    }
}

/// Changes the load's rows at once, and then works through the spare rows, a few hundred a second.
fn long_update() -> String {
    let (rows, literal) = (Workload::ROWS, Workload::LITERAL);
    let text = format!("REPEAT(CONCAT('{literal}', id), IF(id > {rows}, 80000, 1))");
    format!("UPDATE orders SET k = k + LENGTH(SHA2({text}, 512))")
}
