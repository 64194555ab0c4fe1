//! Says what to read next: more where something waits, and as little as possible otherwise.

use std::time::Duration;

use super::interval::Interval;
use super::queue::LONGEST_LOOK_SPACING;
use super::states::{Part, State};
use super::waits::Entry;
use super::{A_WHILE, Cause, Incident, Judge, stall};
use crate::frame::{Frame, Subject, Wants};

/// The time between frames when a stall may begin or is young, and twice that once it has lasted.
const CLOSE_PACE: Duration = Duration::from_millis(250);
/// With fewer of the usual writes than this, a stall may have begun, and its first list counts.
const CALM_SHARE: f64 = 0.85;

impl Judge {
    pub(super) fn wants(&mut self, frame: &Frame, interval: Option<Interval>) -> Wants {
        let (seen, stall, now) = (&mut self.seen, self.stall.current, frame.at);
        // One closer look is enough while nobody waits, or a long statement would keep us at it.
        let is_short = interval.is_some_and(|it| it.falls_short_of(seen.usual.writes));
        // With thousands of connections most frames have no list, and those do not count as that look.
        let lacks_list = frame.sessions.is_none() && seen.usual.writes >= 1.0;
        let was_short = std::mem::replace(&mut seen.was_short, is_short && !lacks_list);
        let is_new = is_short && (!was_short || lacks_list);
        let is_active = !matches!(frame.sessions, Some(Ok(_))) || !seen.queue.entries.is_empty();
        let is_urgent = stall.is_some()
            || is_new && is_active
            || self.stall.is_undecided(&seen.queue, &seen.usual);
        let lasts = stall.is_some_and(|it| it.until - it.start > A_WHILE);
        let pace = is_urgent.then_some(CLOSE_PACE * (1 + u32::from(lasts)));

        // Once an emergency has passed, the busiest writer may be another than the one who caused it.
        let is_full =
            |it: &&Incident| it.cause == Cause::RedoFull && now - it.last_seen < stall::SHORTEST;
        let mut full = self.findings.incidents.all.iter().filter(is_full);
        let full = full.rfind(|it| it.culprits.is_empty() && self.names);
        // A transaction that stalls the others is large from the start, so one sight of it is enough.
        let may_be_large =
            stall.filter(|it| it.cause == Cause::LogSync && seen.transactions_at < Some(it.start));
        let lacking = (may_be_large.map(|it| (Subject::Writers, it.start))).or(seen.lacks_culprit);
        let unexplained = seen.queue.entries.iter().filter(|it| it.is_unexplained());
        let (subject, start) = match (self.stall.cause(), &seen.partial.current, lacking) {
            (Some(Cause::Lock | Cause::Throttle), ..) if is_urgent => {
                (Subject::Holders, Some(stall.map_or(now, |it| it.start)))
            }
            (_, Some(partial), _) => (Subject::Holders, Some(partial.start)),
            (.., Some((subject, start))) => (subject, Some(start)),
            _ if full.is_some() => (Subject::Writers, full.map(|it| it.start)),
            _ if unexplained.count() < 2 => (Subject::Holders, None),
            _ => (
                Subject::Holders,
                Some(if is_short {
                    now
                } else {
                    now - LONGEST_LOOK_SPACING * 4
                }),
            ),
        };
        let spacing = start.map(|it| ((now - it) / 4).clamp(stall::SHORTEST, LONGEST_LOOK_SPACING));
        let due =
            spacing.filter(|spacing| seen.queue.looked_at.is_none_or(|at| now - at >= *spacing));
        let is_slow = seen.slowdown.current.is_some() || self.findings.present.is_some();
        let may_be_stuck =
            |it: &Entry| it.waits_for_lock() || it.part == Part::Writer && it.seconds > Some(0);
        let is_calm = interval.is_some_and(|it| stall::is_brisk(it, &seen.usual))
            && !(is_urgent || is_slow || seen.partial.current.is_some())
            && seen.slowdown.knows_usual()
            && !seen.queue.entries.iter().any(may_be_stuck)
            && !frame
                .host
                .iter()
                .flat_map(|it| &*it.filesystems)
                .any(|it| it.is_full());
        let committing = seen
            .queue
            .entries
            .iter()
            .filter(|it| it.state == State::Commit && it.seconds > Some(0));
        Wants {
            calm_writes: is_calm.then_some(CALM_SHARE * seen.usual.writes),
            pace: pace.into_iter().chain(self.redo.pace()).min(),
            is_urgent,
            may_wait_for_storage: is_urgent
                && self.stall.cause().is_some_and(Cause::may_be_storage),
            has_fallen: is_short,
            is_slow,
            is_stalled: stall.is_some(),
            is_log_slow: interval.is_some_and(|it| it.log().are_slow()),
            redo: self.redo.reading(),
            look: due.map(|_| subject),
            committing: committing.count() as u64,
        }
    }
}
