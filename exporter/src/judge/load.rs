//! Finds the user whose writes are most of the load.

use std::collections::BTreeMap;

use super::interval::Interval;
use super::queue::Queue;
use super::states::Part;
use super::usual::Usual;
use super::{Culprit, Role};
use crate::frame::{Look, Session};

/// A digest's totals are used if they are no older than this.
const RECENT_SECONDS: f64 = 60.0;
/// With more redo than this for each row, a few large rows can outweigh all the others.
const TELLING_ROW_BYTES: f64 = 2048.0;
/// A user who was the only writer in so many lists is the only one that matters.
const ALONE_LISTS: u32 = 8;

#[derive(Debug, Default)]
pub struct Load {
    /// The last look that had digests.
    last: Look,
    /// The latest writer, and in how many lists no other user has been seen to write.
    alone: (Session, u32),
}

impl Load {
    /// Notes who is writing, while writes flow.
    pub fn note(&mut self, sessions: &[Session], queue: &Queue) {
        let (known, lists) = &mut self.alone;
        let may_write =
            |it: &&Session| it.is_active_client() && !["SELECT", "SHOW"].contains(&&*it.verb);
        let mut writers = sessions.iter().filter(may_write);
        if let Some(other) = writers.find(|it| it.user != known.user) {
            self.alone = (other.clone(), 0);
        } else if queue.entries.iter().any(|it| it.is_applier) {
            *lists = 0;
        } else if queue.entries.iter().any(|it| it.part == Part::Writer) {
            *lists = lists.saturating_add(1);
        }
    }

    /// The user who changes at least half of the server's rows, if the look shows one. If the rows
    /// have just multiplied, those that came are the load, however large they are.
    pub fn top_writer(
        &mut self,
        look: &Look,
        usual: &Usual,
        lately: Option<Interval>,
        have_multiplied: bool,
    ) -> Option<Culprit> {
        let mut by_transaction = Vec::new();
        for transaction in look.transactions.iter().flatten().filter(|it| {
            it.seconds > 0 || it.rows_changed as f64 > usual.writes.max(usual.rows / 10.0)
        }) {
            // A transaction that idles is not what keeps the disk busy.
            let session = look
                .session(transaction.session)
                .filter(|it| it.is_active_client() || it.seconds == 0);
            let rate = transaction.rows_changed as f64 / transaction.seconds.max(1) as f64;
            by_transaction.extend(session.map(|it| (rate, Culprit::new(Role::Writer, it, look))));
        }
        let elapsed = (look.at - self.last.at).as_secs_f64();
        let by_digest = look.digests.iter().flatten().filter_map(|digest| {
            let mut earlier = self
                .last
                .digests
                .iter()
                .flatten()
                .filter(|_| elapsed < RECENT_SECONDS);
            let (rows, seconds) =
                match earlier.find(|it| (&it.hash, &it.schema) == (&digest.hash, &digest.schema)) {
                    Some(earlier) => (
                        digest.rows_changed.checked_sub(earlier.rows_changed)?,
                        elapsed,
                    ),
                    None => (digest.rows_changed, digest.seconds as f64 + 1.0),
                };
            let culprit = Culprit {
                statement: digest.text.clone(),
                rows: Some(rows),
                ..Culprit::user(Role::Writer, &digest.user, &digest.schema)
            };
            (seconds <= RECENT_SECONDS).then(|| (rows as f64 / seconds, culprit))
        });
        // A long transaction of short statements is in both, so they are not added up.
        let top = [by_transaction, by_digest.collect()]
            .into_iter()
            .filter_map(busiest);
        let top = top.max_by(|a, b| a.0.total_cmp(&b.0));
        if look.digests.is_some() {
            self.last = look.clone();
        }
        let (alone, lists) = &self.alone;
        let rows = lately.map_or(0.0, |it| it.rows_changed() as f64 / it.seconds());
        let is_most = |rate: f64| 2.0 * rate > rows.max(usual.rows);
        let do_rows_tell = have_multiplied || usual.redo_bytes < TELLING_ROW_BYTES * usual.rows;
        let top = top.filter(|(rate, it)| do_rows_tell && is_most(*rate) && !it.user.is_empty());
        (top.map(|(_, it)| it)).or_else(|| {
            (*lists >= ALONE_LISTS).then(|| Culprit::user(Role::Writer, &alone.user, &alone.schema))
        })
    }
}

/// The user with the highest rate in all, and that user's largest part.
pub fn busiest(mut parts: Vec<(f64, Culprit)>) -> Option<(f64, Culprit)> {
    parts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut users = BTreeMap::new();
    for (rate, part) in parts {
        users.entry(part.user.clone()).or_insert((0.0, part)).0 += rate;
    }
    users.into_values().max_by(|a, b| a.0.total_cmp(&b.0))
}
