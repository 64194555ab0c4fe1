//! The fast loop's reading: one [`Tick`] holds all that was read at one moment.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::collectors::Collector;
use super::collectors::checkpoint::{self, EngineStatus, Redo};
use super::collectors::incidents::{Findings, Incident};
use super::collectors::settings::Settings;
use super::collectors::stalls::process_list::{ProcessList, Source};
use super::collectors::stalls::reader::{self, Listing};
use super::collectors::status::{Status, Variable};
use super::cost::Cost;
use super::{Config, Server};
use crate::health::{Problem, Reason};
use crate::innodb::flush::Positions;
use crate::innodb::stall::evidence::Writers;
use crate::innodb::stall::{self, Cause};
use crate::mysql::Query;
use crate::mysql::session::Session;
use crate::mysql::version::Version;
use crate::timer::Timer;

const SETTINGS_INTERVAL: Duration = Duration::from_secs(10);

/// What the server said on the fast connection.
#[derive(Debug)]
pub struct Sample {
    /// Its flavour and release.
    pub version: Version,
    /// Its variables.
    pub settings: Arc<Settings>,
    /// Its status.
    pub status: Status,
    /// The redo log's positions or why there are none; `None` between two readings of them.
    pub positions: Option<Result<Positions, Problem>>,
    /// When the status was asked for.
    pub asked: Instant,
    /// When it arrived.
    pub answered: Instant,
    /// How many statements we had sent by then.
    pub own_statements: u64,
    /// Rises when the server restarts, or another one takes its place.
    pub run: u64,
    /// Rises with each login of the fast connection.
    pub login: u64,
    /// That connection's thread in performance_schema.
    pub thread_id: Option<u64>,
    /// Whether each statement of ours that uses no index goes into the slow log.
    pub logs_our_scans: bool,
    /// The table in which the account can see all sessions.
    pub process_list_source: Option<Source>,
}

impl Sample {
    /// Whether both come from a server of one identity.
    fn is_same_server(&self, earlier: &Self) -> bool {
        self.status.get(Variable::RedoLogUuid) == earlier.status.get(Variable::RedoLogUuid)
            && self.settings.is_same_server(&earlier.settings)
    }

    /// By how many seconds the uptime is out of step with our clock, if it is.
    fn uptime_jump(&self, earlier: &Self) -> Option<f64> {
        let uptime = |sample: &Self| sample.status.get(Variable::Uptime).unwrap_or(0) as f64;
        let least = (self.asked - earlier.answered).as_secs_f64() - 1.5;
        let most = (self.answered - earlier.asked).as_secs_f64() + 1.5;
        let rise = uptime(self) - uptime(earlier);
        (!(least..=most).contains(&rise)).then_some(rise - (least + most) / 2.0)
    }
}

/// All that is known of the server at one moment.
#[derive(Debug)]
pub struct Tick {
    /// That moment.
    pub at: Instant,
    /// What the server said, or why it said nothing.
    pub sample: Result<Arc<Sample>, Problem>,
    /// The active sessions.
    pub process_list: Listing,
    /// Those are an earlier tick's, because no new list was due.
    pub is_between_lists: bool,
    /// The cause of a stall that was going on at the last tick.
    pub stall: Option<Cause>,
    /// Pages on their way to disk, while writers may be stalled.
    pub flushing_pages: Option<u64>,
    /// What the second connection has found out about the latest incident.
    pub findings: Arc<Findings>,
    /// How long the statements of each collector took.
    pub took: Vec<(Collector, Duration)>,
}

impl Tick {
    /// A moment at which the server could not be read.
    pub fn missed(problem: Problem) -> Self {
        Self {
            at: Instant::now(),
            sample: Err(problem.clone()),
            process_list: Err(problem),
            is_between_lists: false,
            stall: None,
            flushing_pages: None,
            findings: Arc::default(),
            took: Vec::new(),
        }
    }

    /// The sample, for use with `?`.
    pub fn sample(&self) -> Result<&Sample, Problem> {
        self.sample.as_deref().map_err(Problem::clone)
    }
}

/// What the fast collectors made of a tick.
#[derive(Debug, Clone, Default)]
pub struct Verdict {
    /// The flags.
    pub config: Config,
    /// The redo log, while it can be judged.
    pub redo: Option<Redo>,
    /// The time in emergency flushing that this tick has added.
    pub emergency_seconds: f64,
    /// Whether writers are stalled.
    pub stalls: stall::Outcome,
    /// The active sessions, as far as they are known.
    pub process_list: Arc<ProcessList>,
    /// Whether this run of the server has had a replication thread.
    pub is_replica: bool,
    /// The number and the cause of an incident whose culprits are wanted.
    pub open_incident: Option<(u64, Cause)>,
    /// The latest incidents, oldest first.
    pub incidents: Arc<Vec<Incident>>,
    /// How soon the next tick is needed, if sooner than usual.
    pub pace: Option<Duration>,
}

impl Verdict {
    /// The cause of a stall that is going on.
    pub fn stall_cause(&self) -> Option<Cause> {
        let stall = self.stalls.stall.filter(|_| !self.stalls.has_ended);
        stall.map(|stall| stall.cause())
    }

    /// Brings the next tick forward, if need be.
    pub fn ask_for_tick_within(&mut self, pace: Duration) {
        self.pace = Some(self.pace.map_or(pace, |known| known.min(pace)));
    }
}

/// Reads ticks. It outlives connections.
#[derive(Default)]
pub struct Reader {
    engine_status: EngineStatus,
    process_list: reader::Reader,
    status_statement: String,
    /// What that statement costs.
    pub status_cost: Cost,
    settings_timer: Timer,
    last: Option<Arc<Sample>>,
}

impl Reader {
    /// Reads a tick in the session of this login. `elsewhere` reads a process list that can hang.
    pub fn read(
        &mut self,
        server: &Server,
        session: &mut Session,
        login: u64,
        elsewhere: Option<&dyn Fn(Duration) -> Listing>,
    ) -> Result<Tick, Problem> {
        let mut took = Vec::new();
        let same_login = self.last.as_ref().filter(|last| last.login == login);
        let mut settings = match same_login {
            Some(last) => Arc::clone(&last.settings),
            None => Arc::new(Settings::discover(session)?),
        };
        let version = settings.version().ok_or_else(|| {
            let message =
                "what answers has no MySQL version; connect to mysqld itself, not to a proxy";
            Problem::broken(Reason::NotMysql, message)
        })?;
        if same_login.is_none() {
            self.status_statement = Status::statement(version);
            self.process_list = reader::Reader::default();
        }

        let asked = Instant::now();
        let status = Status::read(session, &self.status_statement)?;
        let (answered, own_statements) = (Instant::now(), server.own_statements.get());
        took.push((Collector::Status, answered - asked));
        self.status_cost
            .note(answered - asked, session.round_trip());

        // MariaDB's limit is in the status but its redo size is a variable; they must not disagree.
        let max_age = |status: &Status| status.get(Variable::CheckpointMaxAge);
        let is_resized = same_login.is_none_or(|last| max_age(&last.status) != max_age(&status));
        if self.settings_timer.is_due(SETTINGS_INTERVAL, answered) || is_resized {
            settings = timed(&mut took, Collector::Settings, || settings.refresh(session))?;
        }
        let logs_our_scans = !session.skips_slow_log
            && settings.is_on("slow_query_log")
            && settings.is_on("log_queries_not_using_indexes");
        let mut sample = Sample {
            version,
            settings,
            status,
            positions: None,
            asked,
            answered,
            own_statements,
            run: 0,
            login,
            thread_id: session.thread_id,
            logs_our_scans,
            process_list_source: None,
        };
        if let Some(last) = &self.last {
            sample.run = run_of(&mut sample, last, session)?;
        }

        let last = &server.snapshot().verdict;
        // A stall that fills this whole interval is counted now, and so needs its evidence now.
        let may_be_stalled =
            self.process_list.have_writes_slowed(&sample) || last.stalls.pace.is_some();
        let recent = self.process_list.recent(&sample, may_be_stalled);
        let (is_between_lists, mut flushing_pages) = (recent.is_some(), None);
        let process_list = recent.unwrap_or_else(|| {
            timed(&mut took, Collector::Stalls, || {
                let list = self.process_list.read(session, &sample, elsewhere);
                let running = list
                    .as_ref()
                    .map_or(u64::MAX, |it| Writers::among(&it.sessions).running);
                if may_be_stalled && running > sample.status.row_lock_waits() {
                    flushing_pages = reader::read_flushing_pages(session);
                }
                list
            })
        });
        sample.process_list_source = self.process_list.source();
        sample.positions = timed(&mut took, Collector::Checkpoint, || {
            checkpoint::read_positions(session, &mut self.engine_status, &sample, last)
        });
        Ok(Tick {
            at: Instant::now(),
            sample: Ok(Arc::clone(self.last.insert(Arc::new(sample)))),
            process_list,
            is_between_lists,
            stall: last.stall_cause(),
            flushing_pages,
            findings: server.findings.get(),
            took,
        })
    }
}

/// The number of the server's run: that of the last sample, or the next.
fn run_of(sample: &mut Sample, last: &Sample, session: &mut Session) -> Result<u64, Problem> {
    let jump = sample.uptime_jump(last);
    if sample.login != last.login {
        return Ok(last.run + u64::from(jump.is_some() || !sample.is_same_server(last)));
    }
    if jump.is_some() {
        sample.settings = sample.settings.refresh(session)?;
    }
    // A restart behind a proxy sets this count back too, and a step of the clock does not.
    let logins = |sample: &Sample| sample.status.get(Variable::Connections);
    if !sample.is_same_server(last) || logins(sample) < logins(last) {
        return Err(Problem::broken(
            Reason::ServerChanged,
            "another server answered on an open connection. If this repeats, connect to one \
             mysqld directly, not through a proxy that has several",
        ));
    }
    if let Some(seconds) = jump {
        log::warn!(
            "mysql: the server's clock was stepped by {seconds:+.0} s; no figure is affected"
        );
    }
    Ok(last.run)
}

fn timed<T>(
    took: &mut Vec<(Collector, Duration)>,
    collector: Collector,
    read: impl FnOnce() -> T,
) -> T {
    let started = Instant::now();
    let value = read();
    took.push((collector, started.elapsed()));
    value
}
