//! Finds the long statement whose reads take most of a disk that is at its limit.

use super::load::busiest;
use super::queue::Queue;
use super::states::State;
use super::waits::Entry;
use super::{Culprit, Role};
use crate::frame::{Look, PageReads, Session};
use crate::moment::Moment;

/// A statement that began up to this many seconds before an incident may have caused it.
const LEAD_SECONDS: u64 = 60;
/// A user is alone after so many more lists without another user's statement than with one.
const ALONE_LISTS: i32 = 3;
/// A scan's pages arrive hundreds at a time, so a share of fewer than this many says nothing.
const FEWEST_PAGES: u64 = 512;

/// What is known of the readers in the present trouble.
#[derive(Debug, Default)]
pub struct Readers {
    /// The reader, for as long as its statement runs.
    pub found: Option<Culprit>,
    /// When the search began. A disk can take long to show that it is at a limit.
    began: Option<Moment>,
    last: Option<(Moment, PageReads)>,
    alone_lists: i32,
    listed_at: Moment,
}

impl Readers {
    /// Takes the server's counts. Short statements are left out: they also miss the pool when
    /// somebody else has emptied it.
    pub fn learn(&mut self, look: &Look) {
        let Some(now) = &look.page_reads else {
            return;
        };
        let (then, before) = self.last.get_or_insert_with(|| (look.at, now.clone()));
        let all = now.all.saturating_sub(before.all);
        if all < FEWEST_PAGES {
            return;
        }
        let part = |session: &Session| {
            let [before, now] = [&*before, now].map(|it| it.by_session.get(&session.id));
            let pages = now?.checked_sub(*before?)?;
            (session.seconds > (look.at - *then).as_secs()).then(|| (pages as f64, reader(session)))
        };
        let top = busiest(look.sessions.iter().filter_map(part).collect());
        self.found = top.and_then(|(pages, it)| (2.0 * pages > all as f64).then_some(it));
        self.last = Some((look.at, now.clone()));
    }

    /// Starts over if the trouble has ended, or the reader's statement has.
    pub fn forget(&mut self, is_troubled: bool, sessions: &[Session]) {
        let has_ended = |found: &Culprit| sessions.iter().all(|it| found.session != Some(it.id));
        if !is_troubled || self.found.as_ref().is_some_and(has_ended) {
            *self = Self::default();
        }
    }

    /// Goes by the process list, for where there are no counts or InnoDB reads on threads of its
    /// own. While nobody is found, it says since when counts have been wanted.
    ///
    /// Whoever takes most of such a disk waits for it nearly all the time. So if only one user has
    /// statements running, and one of them began just before the trouble, it is that one.
    pub fn search(&mut self, sessions: &[Session], queue: &Queue, start: Moment) -> Option<Moment> {
        let works = |it: &&Entry| it.state == State::Running && !it.waits_for_lock();
        // `sessions` has only the statements that are not new.
        let session = |entry: &Entry| sessions.iter().find(|it| it.id == entry.id);
        let running = Vec::from_iter(queue.entries.iter().filter(works).map(session));
        let age = (queue.at - start).as_secs();
        let ages = age.saturating_sub(1).max(3)..=age + LEAD_SECONDS;
        let is_suspect = |it: &&Session| it.is_active_client() && ages.contains(&it.seconds);
        if std::mem::replace(&mut self.listed_at, queue.at) < queue.at
            && let Some(suspect) = running.iter().copied().flatten().find(is_suspect)
        {
            let is_theirs = |it: &Option<&Session>| it.is_some_and(|it| it.user == suspect.user);
            self.alone_lists += if running.iter().all(is_theirs) { 1 } else { -1 };
            if self.found.is_none() && self.alone_lists >= ALONE_LISTS {
                self.found = Some(reader(suspect));
            }
        }
        (self.found.is_none()).then(|| *self.began.get_or_insert(queue.at))
    }
}

fn reader(session: &Session) -> Culprit {
    Culprit::new(Role::Reader, session, &Look::default())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::{Look, Moment, PageReads, Readers, Session};

    #[test]
    fn a_victim_that_reads_between_two_batches_of_a_scan_is_not_named() {
        let mut readers = Readers::default();
        let mut named_at = |second, [scanned, looked_up]: [u64; 2]| {
            let session = |(id, user): (u64, &str)| Session {
                id,
                user: user.to_owned(),
                seconds: 10 + second,
                ..Session::default()
            };
            readers.learn(&Look {
                at: Moment::default() + Duration::from_secs(second),
                sessions: [(1, "scanner"), (2, "victim")].map(session).into(),
                page_reads: Some(PageReads {
                    all: scanned + looked_up,
                    by_session: [(1, scanned), (2, looked_up)].into(),
                }),
                ..Look::default()
            });
            readers.found.clone().map(|it| it.user)
        };
        assert_eq!(named_at(0, [256, 0]), None);
        assert_eq!(named_at(1, [256, 5]), None);
        assert_eq!(named_at(2, [768, 10]).as_deref(), Some("scanner"));
    }
}
