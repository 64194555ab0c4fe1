//! Samples the server over one kept connection.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::snapshot::{CHECKPOINT, Sample, Snapshot, no_answer};
use super::{Every, Shared, checkpoint};
use crate::health::Problem;
use crate::host::Mysqld;
use crate::innodb::flush::{CALM_PACE, EDGE_PACE};
use crate::innodb::version::{RedoDesign, Version};
use crate::mysql::client::{self, Error, Patience};
use crate::mysql::engine_status::EngineStatus;
use crate::mysql::locate::locate;
use crate::mysql::monitors::Monitors;
use crate::mysql::session::Session;
use crate::mysql::settings::Settings;
use crate::mysql::statements::Statements;
use crate::mysql::status::StatusQuery;

/// For settings, monitors and statement durations.
const DETAIL_INTERVAL: Duration = Duration::from_secs(5);
/// For variables that a plugin brings along.
const DISCOVERY_INTERVAL: Duration = Duration::from_secs(60);
/// After this long without an answer the server counts as down,
const NOTICE: Duration = Duration::from_millis(2500);
/// and after this long the connection is given up.
const DEADLINE: Duration = Duration::from_secs(30);

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        error.problem()
    }
}

/// What belongs to one connection.
struct Link {
    session: Session,
    version: Version,
    settings: Arc<Settings>,
    status: StatusQuery,
    statements: Statements,
    sent_at_last_sample: Option<u64>,
    max_age_bytes: Option<u64>,
    details: Every,
    discovery: Every,
}

/// Takes one sample at a time; its caller does the waiting.
pub struct Sampler {
    args: client::Args,
    snapshot: Shared<Snapshot>,
    link: Option<Link>,
    engine_status: EngineStatus,
    mysqld: Option<Mysqld>,
    /// A connection that we gave up on in the middle of a statement.
    abandoned: Option<u64>,
    failures: u32,
}

impl Sampler {
    /// Does not connect yet.
    pub fn new(args: client::Args, snapshot: Shared<Snapshot>) -> Self {
        Self {
            args,
            snapshot,
            link: None,
            engine_status: EngineStatus::default(),
            mysqld: None,
            abandoned: None,
            failures: 0,
        }
    }

    /// What the server last said about its process and files.
    pub fn mysqld(&self) -> Option<&Mysqld> {
        self.mysqld.as_ref()
    }

    /// The connection, while there is one.
    pub fn session(&self) -> Option<&Session> {
        self.link.as_ref().map(|link| &link.session)
    }

    /// Takes a sample, connecting first if need be, and says when the next is due.
    pub fn step(&mut self) -> Instant {
        let link = self.link.take().map_or_else(|| self.connect(), Ok);
        let next = link.and_then(|mut link| match self.sample(&mut link) {
            Ok((next, keep)) => {
                self.link = keep.then_some(link);
                Ok(next)
            }
            Err(problem) => {
                self.abandoned = Some(link.session.connection().id());
                Err(problem)
            }
        });
        match next {
            Ok(next) => next,
            Err(problem) => {
                let pause = retry_pause(self.failures, problem.reason);
                self.failures = self.failures.saturating_add(1);
                self.snapshot.lock().lose(problem, Instant::now());
                Instant::now() + pause
            }
        }
    }

    fn connect(&mut self) -> Result<Link, Problem> {
        let snapshot = self.snapshot.clone();
        let patience = Patience {
            notice: NOTICE,
            deadline: DEADLINE,
            on_notice: Arc::new(move || snapshot.lock().lose(no_answer(), Instant::now())),
        };
        let mut session = Session::open(&self.args.load()?, patience)?;
        // The server runs a statement to its end even when its client has gone. Whatever holds
        // that one up would hold up the next too, and they would pile up.
        while let Some(id) = self.abandoned {
            if session.is_stuck(id, DEADLINE / 2)? {
                std::thread::sleep(CALM_PACE);
            } else {
                self.abandoned = None;
            }
        }
        let id = session.connection().id();
        let link = self.describe(session);
        self.abandoned = link.is_err().then_some(id);
        link
    }

    fn describe(&mut self, mut session: Session) -> Result<Link, Problem> {
        let settings = Settings::discover(&mut session)?;
        let message = "what answers has no MySQL version; connect to mysqld itself, not to a proxy";
        let version = settings
            .version()
            .ok_or(Problem::broken("not_mysql", message))?;

        let (peer_pid, mut lost) = (session.connection().peer_pid(), None);
        let mut query = |sql: &str| match lost {
            None => session
                .optional(sql)
                .map_err(|error| lost = Some(error))
                .ok()?
                .ok(),
            Some(_) => None,
        };
        let mysqld = locate(&mut query, peer_pid);
        lost.map_or(Ok(()), Err)?;
        self.mysqld = mysqld;

        let now = Instant::now();
        Ok(Link {
            session,
            version,
            settings: Arc::new(settings),
            status: StatusQuery::new(version),
            statements: Statements::default(),
            sent_at_last_sample: None,
            max_age_bytes: None,
            details: Every::new(DETAIL_INTERVAL, now),
            discovery: Every::new(DISCOVERY_INTERVAL, now + DISCOVERY_INTERVAL),
        })
    }

    /// When the next sample is due, and whether this connection should take it.
    fn sample(&mut self, link: &mut Link) -> Result<(Instant, bool), Problem> {
        let next = self.sample_status(link)?;
        let details_due = link.details.is_due(Instant::now());
        if details_due || link.statements.history_is_full(&link.session) {
            let reading = link
                .statements
                .read(&mut link.session, link.version, &link.settings)?;
            let mut snapshot = self.snapshot.lock();
            let reading = snapshot.health.record("statements", reading);
            if let Some(reading) = &reading {
                let own = reading.own_durations.as_ref().map_err(Problem::clone);
                snapshot.health.record("statement_history", own);
            }
            snapshot.latency.observe(reading);
        }
        if !details_due {
            // Not before the second sample: a connection that dies at once must back off too.
            self.failures = 0;
            return Ok((next, true));
        }
        let monitors = Monitors::read(&mut link.session, link.version)?;
        self.snapshot.lock().observe_monitors(monitors);
        link.settings = Arc::new(if link.discovery.is_due(Instant::now()) {
            Settings::discover(&mut link.session)?
        } else {
            link.settings.refresh(&mut link.session)?
        });
        Ok((next, !link.session.has_new_grants()?))
    }

    fn sample_status(&mut self, link: &mut Link) -> Result<Instant, Problem> {
        let asked = Instant::now();
        let status = link.status.read(&mut link.session)?;
        let answered = Instant::now();
        // MariaDB's limit is in the status but its redo size is a variable; they must not disagree.
        let max_age = std::mem::replace(&mut link.max_age_bytes, status.checkpoint_max_age_bytes);
        let sent = link.session.sent();
        if max_age != link.max_age_bytes {
            link.settings = Arc::new(link.settings.refresh(&mut link.session)?);
        }
        let sample = Sample {
            version: link.version,
            settings: Arc::clone(&link.settings),
            status: status.clone(),
            asked,
            answered,
        };
        let sent_before = link.sent_at_last_sample.replace(sent);
        let mut snapshot = self.snapshot.lock();
        if sent_before.is_some() && snapshot.is_new_run(&sample) {
            return Err(Problem::broken(
                "server_changed",
                "the server's uptime jumped on an open connection. If this repeats, connect to \
                 one mysqld directly, not through a proxy that has several",
            ));
        }
        snapshot.observe(sample, sent - sent_before.unwrap_or(0));

        let design = checkpoint::design(link.version, &status);
        let rationed = matches!(design, Ok(RedoDesign::Mysql57 | RedoDesign::FixedFiles));
        let positions = if rationed {
            drop(snapshot);
            let positions = self.engine_status.read(&mut link.session)?;
            snapshot = self.snapshot.lock();
            positions
        } else {
            let message = "the server's status has no log sequence numbers; is InnoDB running?";
            Some(
                status
                    .positions
                    .ok_or_else(|| Problem::broken("unreadable", message)),
            )
        };
        if let Some(positions) = positions {
            let log = design.and_then(|design| Ok((design, positions?)));
            let judged = snapshot
                .checkpoint
                .observe(log, &status, &link.settings, Instant::now());
            snapshot.health.record(CHECKPOINT, judged);
        }
        let checkpoint = &snapshot.checkpoint;
        let next = asked
            + checkpoint
                .limits
                .map_or(CALM_PACE, |_| checkpoint.detector.pace());
        // A sample that would come just before that call is allowed waits for it.
        let call = self.engine_status.next_call();
        Ok(call.filter(|call| *call < next + EDGE_PACE).unwrap_or(next))
    }
}

/// Doubles from half a second.
fn retry_pause(failures: u32, reason: &str) -> Duration {
    let longest = match reason {
        // These pass by themselves, and a try costs the server next to nothing.
        "refused"
        | "unreachable"
        | "timeout"
        | "dns"
        | "connection_lost"
        | "too_many_connections" => 5,
        // The others wait for a person, and each try counts against us as a failed login.
        _ => 60,
    };
    (Duration::from_millis(500) * (1 << failures.min(8))).min(Duration::from_secs(longest))
}

#[cfg(test)]
mod tests {
    use super::retry_pause;

    #[test]
    fn retries_slow_down_and_most_after_a_failed_login() {
        let seconds = |reason| [0, 1, 3, 5, u32::MAX].map(|n| retry_pause(n, reason).as_secs_f64());
        assert_eq!(seconds("refused"), [0.5, 1.0, 4.0, 5.0, 5.0]);
        assert_eq!(seconds("access_denied"), [0.5, 1.0, 4.0, 16.0, 60.0]);
    }
}
