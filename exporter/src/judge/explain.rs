//! Says why each open incident goes on, and who is behind that reason.

use super::reason::Clues;
use super::{Cause, Judge, Kind, Reason, Role, Why, blame};
use crate::frame::{Frame, Subject};

impl Judge {
    /// Gives each open incident its reason, and the culprit that goes with that.
    pub(super) fn explain(&mut self, frame: &Frame) {
        let (findings, seen) = (&mut self.findings, &mut self.seen);
        let seconds = (frame.at - self.at.replace(frame.at).unwrap_or(frame.at)).as_secs_f64();
        let waited_for = seen.queue.root_cause(seen.queue.victims());
        let cause = (self.stall.cause().or(waited_for)).unwrap_or(Cause::Unknown);
        let clues = Clues {
            is_stopped: self.stall.current.is_some() || frame.sample.is_err(),
            sessions: &seen.sessions,
            committer: blame::committer(&seen.large_writers, &seen.sessions),
        };
        let (mut why, role) = Why::find(frame, &self.storage, cause, &clues);
        why.culprit.take_if(|_| !self.names);
        // The search begins before a slowdown has lasted long enough to count.
        let open = findings.incidents.all.iter().filter(|it| it.is_open);
        let slow_since = seen.slowdown.current.as_ref().map(|it| it.start);
        let start = open.map(|it| it.start).chain(slow_since).min();
        seen.readers.forget(start.is_some(), &seen.sessions);
        seen.lacks_culprit = start
            .filter(|_| self.names && role == Some(Role::Reader))
            .and_then(|start| seen.readers.search(&seen.sessions, &seen.queue, start))
            .map(|since| (Subject::Readers, since));
        for &kind in Kind::ALL {
            let Some(incident) = findings.incidents.open_mut(kind) else {
                continue;
            };
            incident.sessions = incident.sessions.max(findings.waits.waiting);
            let slowdown = seen
                .slowdown
                .current
                .as_ref()
                .filter(|_| kind == Kind::Slowdown);
            incident.ratio = slowdown.map(|it| it.ratio);
            let mut why = match &seen.failures {
                _ if incident.cause == Cause::Lock => continue,
                // A stall in a slowdown has its own record, and the calm at its end has no reason.
                _ if slowdown.is_some_and(|it| {
                    clues.is_stopped && why.limit.is_none() || it.until < seen.queue.at
                }) =>
                {
                    continue;
                }
                Some(failures) if kind != Kind::Slowdown => failures.why.clone(),
                _ if incident.cause == Cause::Throttle && why.reason == Reason::CpuLimit => {
                    why.clone()
                }
                _ if incident.cause.may_be_storage() && incident.cause != Cause::RedoHeld => {
                    why.clone()
                }
                _ => continue,
            };
            let writes_more = slowdown.is_none_or(|it| it.row_ratio >= 2.0);
            match role.filter(|_| self.names && incident.culprits.is_empty()) {
                Some(Role::Reader) => why.culprit.clone_from(&seen.readers.found),
                Some(_) if writes_more => {
                    why.culprit = seen
                        .writer
                        .clone()
                        .filter(|(at, _)| *at >= incident.start)
                        .map(|(_, it)| it);
                    seen.lacks_culprit = Some((Subject::Writers, incident.start));
                }
                _ => {}
            }
            incident.explain(why, seconds);
        }
        let is_felt = waited_for.is_some_and(|it| it != Cause::Lock)
            || clues.is_stopped
            || why.reason == Reason::CpuLimit;
        findings.present = Some(why).filter(|it| is_felt && it.reason != Reason::Unknown);
    }
}
