//! Follows the redo log: works out the limits in force, and feeds the detector.

use std::time::Instant;

use super::counter::Counter;
use super::window::{Rates, Window};
use crate::health::Problem;
use crate::innodb::flush::{Detector, Positions, Reading};
use crate::innodb::limits::{Limits, Reserve};
use crate::innodb::version::{Flavor, RedoDesign, Version};
use crate::mysql::session::Outcome;
use crate::mysql::settings::Settings;
use crate::mysql::status::Status;

/// The redo log's design, or why this server's log cannot be judged now.
pub fn design(version: Version, status: &Status) -> Outcome<RedoDesign> {
    let (reason, message) = match version.redo_design() {
        None if version.flavor == Flavor::Aurora => (
            "aurora",
            "Aurora's storage has no checkpoints, so emergency flushing cannot occur",
        ),
        None => (
            "unsupported",
            "this needs MySQL 5.7 or MariaDB 10.5, or later",
        ),
        Some(_) if status.redo_disabled => (
            "redo_disabled",
            "the redo log is off; when the load is done, run: ALTER INSTANCE ENABLE INNODB REDO_LOG;",
        ),
        Some(design) => return Ok(design),
    };
    Err(Problem::unavailable(reason, message))
}

/// What is known of the redo log.
#[derive(Debug)]
pub struct Checkpoint {
    /// Time in each state, and episodes.
    pub detector: Detector,
    /// The latest positions, while they are fresh.
    pub positions: Option<Positions>,
    /// The limits in force, while they are known.
    pub limits: Option<Limits>,
    /// The size of the log.
    pub capacity_bytes: Option<u64>,
    /// Recent checkpoint ages under the present limits.
    pub ages: Window,
    /// Redo written.
    pub written_bytes: Counter,
    /// Recent rates of that.
    pub written_rates: Rates,
    /// The limits that `ages` were measured under.
    limits_of_ages: Option<Limits>,
    /// MySQL 5.7 keeps the limits that it started with; the first that we see are the best guess.
    first_thread_concurrency: Option<u16>,
}

impl Checkpoint {
    /// Starts counting at `now`.
    pub fn new(now: Instant) -> Self {
        Self {
            detector: Detector::new(now),
            positions: None,
            limits: None,
            capacity_bytes: None,
            ages: Window::default(),
            written_bytes: Counter::default(),
            written_rates: Rates::default(),
            limits_of_ages: None,
            first_thread_concurrency: None,
        }
    }

    /// Takes a sample, and says whether the flush state could be judged by it.
    pub fn observe(
        &mut self,
        log: Outcome<(RedoDesign, Positions)>,
        status: &Status,
        settings: &Settings,
        now: Instant,
    ) -> Outcome<()> {
        let (design, positions) = log.inspect_err(|_| self.lose(now))?;
        self.positions = Some(positions);
        let written = self.written_bytes.observe(Some(positions.current));
        self.written_rates.observe(written, now);

        let size = self.size(design, status, settings);
        self.capacity_bytes = size.as_ref().ok().map(|(capacity, _)| *capacity);
        self.limits = size.as_ref().ok().map(|(_, limits)| *limits);
        if self.limits != self.limits_of_ages {
            // Beside new limits, an old peak would show an emergency that never was.
            (self.ages, self.limits_of_ages) = (Window::default(), self.limits);
        }
        self.ages.push(positions.checkpoint_age() as f64, now);

        let (_, limits) = size.inspect_err(|_| self.detector.skip(now))?;
        self.detector.observe(Reading { positions, limits }, now);
        Ok(())
    }

    /// Notes that there is no reading.
    pub fn lose(&mut self, now: Instant) {
        (self.positions, self.limits, self.capacity_bytes) = (None, None, None);
        self.detector.skip(now);
    }

    /// Forgets all but the totals, because the server has restarted or is another one.
    pub fn start_over(&mut self) {
        self.detector.start_over();
        self.written_bytes.start_over();
        self.written_rates = Rates::default();
        self.ages = Window::default();
        self.first_thread_concurrency = None;
    }

    /// The capacity in bytes, and the limits.
    fn size(
        &mut self,
        design: RedoDesign,
        status: &Status,
        settings: &Settings,
    ) -> Outcome<(u64, Limits)> {
        if status.resizing {
            let message = "the redo log is shrinking, and has no fixed limits until that is done";
            return Err(Problem::unavailable("resizing", message));
        }
        let configured = settings.integer("innodb_thread_concurrency");
        self.first_thread_concurrency = self.first_thread_concurrency.or(configured);
        let reserve = || {
            Some(Reserve {
                page_bytes: settings.integer("innodb_page_size")?,
                thread_concurrency: status
                    .thread_concurrency
                    .or(self.first_thread_concurrency)?,
            })
        };
        let file_bytes = settings.integer::<u64>("innodb_log_file_size");
        let in_files = |formula: fn(u64, u64, Reserve) -> Option<Limits>| {
            let files = settings.integer("innodb_log_files_in_group")?;
            Some((
                file_bytes?.checked_mul(files)?,
                formula(file_bytes?, files, reserve()?)?,
            ))
        };
        let size = match design {
            RedoDesign::Mysql57 => in_files(Limits::mysql_57),
            RedoDesign::FixedFiles => in_files(Limits::fixed_files),
            RedoDesign::Capacity => status
                .redo_capacity_bytes
                .and_then(|bytes| Some((bytes, Limits::capacity(bytes, reserve()?)?))),
            RedoDesign::Mariadb => {
                file_bytes.zip(status.checkpoint_max_age_bytes.and_then(Limits::mariadb))
            }
        };
        let message = "the server does not report a usable size for its redo log";
        size.ok_or_else(|| Problem::broken("unreadable", message))
    }
}
