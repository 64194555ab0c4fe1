//! Turns frames into findings, and says what to read next. It does no I/O and has no clock, so a
//! recording gives the same findings as the live server did.

mod blame;
mod disk;
mod explain;
mod failures;
mod findings;
mod incidents;
mod interval;
mod labels;
mod load;
mod locks;
mod own_io;
mod partial;
mod queue;
mod readers;
mod reason;
mod redo;
mod redo_size;
mod slowdown;
mod stall;
mod states;
mod storage;
mod tally;
mod usual;
mod waits;
mod wants;

use std::sync::Arc;
use std::time::Duration;

pub use self::blame::Culprit;
pub use self::disk::Headroom;
pub use self::findings::Findings;
pub use self::incidents::{Incident, Incidents};
pub use self::labels::{Amounts, Cause, Kind, Reason, Role, Wait, Words};
pub use self::reason::Why;
pub use self::redo::Redo;
pub use self::tally::Tally;

use self::failures::Failures;
use self::interval::Interval;
use self::load::Load;
use self::queue::Queue;
use self::readers::Readers;
use self::storage::Storage;
use self::tally::Ranks;
use self::usual::Usual;
use crate::frame::{Frame, Sample, Session, Subject};
use crate::health::{Problem, Reason::Timeout};
use crate::moment::Moment;

/// A stall has lasted after this long. Without a list for this long, the waits are not known.
const A_WHILE: Duration = Duration::from_secs(5);

/// Judges the frames of one server.
#[derive(Debug, Default)]
pub struct Judge {
    findings: Findings,
    /// Whether culprits are named.
    names: bool,
    run: u64,
    redo: redo::Follower,
    stall: stall::Detector,
    storage: Storage,
    ranks: Ranks,
    /// When the last frame was complete.
    at: Option<Moment>,
    seen: Seen,
}

/// What has been seen of the server since we last reached it.
#[derive(Debug, Default)]
struct Seen {
    /// The sample at which the queue was last judged.
    last: Option<Arc<Sample>>,
    listed_at: Option<Moment>,
    /// Writes fell short in the last interval.
    was_short: bool,
    queue: Queue,
    usual: Usual,
    load: Load,
    readers: Readers,
    partial: partial::Detector,
    slowdown: slowdown::Detector,
    failures: Option<Failures>,
    /// The sessions of the latest list whose statements are not new.
    sessions: Vec<Session>,
    /// Those of them that a look has shown to have a large transaction.
    large_writers: Vec<Culprit>,
    /// When a look for those last got the transactions.
    transactions_at: Option<Moment>,
    /// The user who changes most of the rows, and when that was seen.
    writer: Option<(Moment, Culprit)>,
    /// Whose load explains an incident, and since when, while nobody is named.
    lacks_culprit: Option<(Subject, Moment)>,
    /// The latest culprits, with what they are to blame for and when that was seen.
    blamed: Option<(Cause, Moment, Vec<Culprit>)>,
}

impl Judge {
    /// Without `names` it names no culprit.
    pub fn new(names: bool) -> Self {
        Self {
            names,
            ..Self::default()
        }
    }

    /// What the frames so far have shown.
    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    /// Takes the next frame.
    pub fn step(&mut self, frame: &Frame) -> &Findings {
        let (is_new_run, is_gone) = match &frame.sample {
            Ok(sample) => (
                std::mem::replace(&mut self.run, sample.run) != sample.run,
                false,
            ),
            Err(problem) => (false, problem.reason != Timeout),
        };
        self.stall.ended = None;
        if is_new_run {
            self.redo.start_over();
            self.findings.is_replica = false;
        }
        let stalled_by = self.stall.current.map(|it| it.cause);
        (self.redo).observe(frame, stalled_by.is_some_and(Cause::may_be_storage));
        if is_new_run || is_gone || self.seen.last.is_none() {
            self.stall.start_over(frame.read_at());
            // What is usual outlasts a connection, or a slowdown would become the new usual.
            let before = Some(std::mem::take(&mut self.seen)).filter(|_| !is_new_run);
            (self.seen.usual, self.seen.slowdown) =
                before.map(|it| (it.usual, it.slowdown)).unwrap_or_default();
            (self.seen.slowdown.current).take_if(|it| frame.at - it.until > 3 * slowdown::SHORTEST);
        }

        let has_waits =
            frame.sample.is_err() || self.seen.queue.victims().any(|it| !it.waits_for_lock());
        self.storage
            .observe(frame, has_waits || self.seen.slowdown.current.is_some());
        let (now, last) = (frame.sample.as_ref().ok(), self.seen.last.clone());
        let both = last.as_deref().zip(now);
        let interval = both.map(|(before, now)| Interval { before, now });
        if let Some(sample) = now.or(last.as_ref()) {
            self.judge_queue(frame, sample, interval);
        }
        self.stall.silent_since = last
            .as_ref()
            .filter(|_| now.is_none())
            .map(|it| it.answered);
        self.blame(frame, interval);
        self.record(frame);
        self.explain(frame);
        self.findings.wants = self.wants(frame, interval);
        &self.findings
    }

    /// `sample` is the frame's or, while the server is silent, the last.
    fn judge_queue(&mut self, frame: &Frame, sample: &Arc<Sample>, interval: Option<Interval>) {
        let (seen, stall) = (&mut self.seen, &mut self.stall);
        let at = frame.read_at();
        let sessions = match &frame.sessions {
            Some(Ok(sessions)) => Some(&sessions[..]),
            _ if frame.sample.is_err() => {
                // A pool that is used up answers nobody, and neither does a mysqld that cannot run.
                let has_pool = sample.settings.text("thread_handling") == Some("pool-of-threads");
                let cause = if has_pool {
                    Cause::Throttle
                } else {
                    Cause::Unknown
                };
                let is_mute = |it: &Problem| has_pool || it.reason == Timeout;
                let is_mute = frame
                    .sessions
                    .iter()
                    .all(|it| it.as_ref().is_err_and(is_mute));
                // The first such frame may only mean that we were stopped ourselves.
                let is_missed = stall.silent_since.is_some() && seen.usual.writes >= 1.0;
                let otherwise = (is_mute && is_missed).then_some(cause);
                return stall.observe_silence(at, frame.host.is_some(), otherwise);
            }
            Some(Err(problem)) if problem.reason != Timeout => None,
            // The list was not due or is late. Unless writes flow, this interval is judged with the next.
            _ if interval.is_some() => {
                let is_calm = |it: &Interval| {
                    self.findings.wants.calm_writes.is_some() && stall.passes(*it, &seen.usual)
                };
                if let Some(interval) = interval.filter(is_calm) {
                    self.findings.writes += interval.writes();
                    seen.usual.learn(interval, false);
                    seen.last = Some(Arc::clone(sample));
                }
                return;
            }
            _ => Some(&[][..]),
        };
        let queue = &mut seen.queue;
        queue.update(sessions, at, sample, interval, self.redo.space(sample));
        if self
            .findings
            .present
            .as_ref()
            .is_some_and(|it| it.reason == Reason::CpuLimit)
        {
            queue.throttle();
        }
        if let Some(interval) = interval {
            seen.failures = Failures::follow(seen.failures.take(), interval, frame.host.as_ref());
            let failed = seen
                .failures
                .as_ref()
                .map_or(0, |_| interval.failed_writes());
            self.findings.writes += interval.writes().min(interval.writes_begun() - failed);
        }
        match interval.filter(|_| seen.failures.as_ref().is_some_and(|it| it.are_total)) {
            Some(interval) if queue.victims().all(|it| !it.is_held) => {
                stall.observe_failures(interval)
            }
            _ => stall.observe(queue, interval, &seen.usual),
        }
        let is_stalled = stall.current.is_some();
        (seen.partial).observe(queue, interval, seen.usual.writes, is_stalled);
        if let Some(interval) = interval {
            self.findings.slowdown_seconds +=
                (seen.slowdown).observe(queue, interval, &seen.usual, &self.storage, is_stalled);
        }
        if let Some(interval) = interval.filter(|_| !is_stalled) {
            let has_waits = queue.victims().any(|it| !it.waits_for_lock());
            seen.usual.learn(interval, has_waits);
        }
        seen.last = Some(Arc::clone(sample));
        let Some(sessions) = sessions else {
            return;
        };
        if interval.is_some_and(|it| it.rows_changed() > 0) {
            seen.load.note(sessions, queue);
        }
        let seconds = (at - seen.listed_at.replace(at).unwrap_or(at))
            .min(A_WHILE)
            .as_secs_f64();
        let ranks = self.names.then_some(&mut self.ranks);
        self.findings.waits.add(queue, sessions, seconds, ranks);
        seen.sessions = sessions
            .iter()
            .filter(|it| it.seconds > 0)
            .cloned()
            .collect();
        let goes_on = |large: &Culprit| seen.sessions.iter().any(|it| large.session == Some(it.id));
        seen.large_writers.retain(goes_on);
        self.findings.is_replica |= sessions.iter().any(Session::is_replication);
    }
}
