//! What the judge gives out: the totals of its detectors, and a record for each of their incidents.

use super::{
    A_WHILE, Amounts, Cause, Headroom, Incidents, Judge, Kind, Redo, Tally, Why, slowdown,
};
use crate::frame::{Frame, Wants};

/// What the frames so far have shown.
#[derive(Debug, Clone, Default)]
pub struct Findings {
    /// The redo log and its flush states.
    pub redo: Redo,
    /// Time in write stalls, by cause.
    pub stall_seconds: Amounts,
    /// Write stalls begun, by cause.
    pub stalls: Amounts,
    /// Time in slowdowns, without the stalls in them.
    pub slowdown_seconds: f64,
    /// The latest writes of the slowdown that is going on, against the rate before it.
    pub slowdown_write_ratio: Option<f64>,
    /// Write statements that have succeeded.
    pub writes: u64,
    /// The sessions in the partial stall that is going on.
    pub blocked_sessions: u64,
    /// What the active sessions have waited for.
    pub waits: Tally,
    /// Whether those are up to date.
    pub are_waits_known: bool,
    /// Whether this run of the server has had a replication thread.
    pub is_replica: bool,
    /// The disks, the data's first.
    pub disks: Vec<Headroom>,
    /// Why sessions wait for storage or the server is silent, if the evidence says. It needs no incident.
    pub present: Option<Why>,
    /// The latest incidents.
    pub incidents: Incidents,
    /// What to read next.
    pub wants: Wants,
}

impl Judge {
    /// Brings the findings up to date.
    pub(super) fn record(&mut self, frame: &Frame) {
        let (findings, seen, stall) = (&mut self.findings, &self.seen, &self.stall);
        let partial = seen.partial.current.as_ref().filter(|it| it.is_open);
        let incidents = &mut findings.incidents;
        incidents.ended.clear();
        let slowdown = seen.slowdown.current.as_ref().filter(|it| it.is_open);
        let span = slowdown.map(|it| (it.start, it.until - it.start, Cause::leading(&it.seconds)));
        incidents.follow(Kind::Slowdown, span, frame);
        for it in stall.ended.map(Some).into_iter().chain([stall.current]) {
            let span = it.map(|it| (it.start, it.until - it.start, Cause::leading(&it.seconds)));
            // Writes stop for moments in a bad slowdown, and those are a part of it.
            let is_own = |(_, length, cause): &(_, _, Cause)| {
                slowdown.is_none() || *length >= slowdown::SHORTEST || !cause.may_be_storage()
            };
            incidents.follow(Kind::WriteStall, span.filter(is_own), frame);
        }
        let failures = seen
            .failures
            .as_ref()
            .filter(|it| stall.current.is_none() && it.until - it.start >= A_WHILE);
        let span = (partial.map(|it| (it.start, it.until - it.start, Cause::Lock)))
            .or(failures.map(|it| (it.start, it.until - it.start, Cause::PageIo)));
        incidents.follow(Kind::PartialStall, span, frame);
        incidents.follow_emergencies(self.redo.emergency_seconds, frame);
        if let Some((cause, at, culprits)) = seen.blamed.as_ref().filter(|_| self.names) {
            incidents.blame(Kind::WriteStall, *cause, *at, culprits);
            incidents.blame(Kind::FlushEmergency, *cause, *at, culprits);
            let holders = partial.map_or(&[][..], |it| &it.holders);
            incidents.blame(Kind::PartialStall, Cause::Lock, frame.at, holders);
        }
        findings.blocked_sessions = partial.map_or(0, |it| it.sessions as u64);
        findings.slowdown_write_ratio = slowdown.map(|it| it.write_ratio);
        findings.disks = self
            .storage
            .disks
            .iter()
            .map(|it| it.headroom.clone())
            .collect();
        findings.redo = self.redo.findings();
        (findings.stall_seconds, findings.stalls) = (stall.seconds, stall.stalls);
        findings.are_waits_known = seen.listed_at.is_some_and(|at| frame.at - at <= A_WHILE);
    }
}
