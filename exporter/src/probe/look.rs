//! Takes a closer look on the second connection, in tables that are too costly for every frame.

use std::collections::{BTreeMap, BTreeSet};

use super::sessions::{self, Source};
use super::{THREADS_GRANT, digests, locks, page_reads};
use crate::frame::{Look, Sample, Subject, Variable};
use crate::moment::Moment;
use crate::mysql::{Grant, PROCESS, Query, number};

/// All that a look for holders or writers can use.
pub const GRANTS: &[Grant] = &[
    PROCESS,
    THREADS_GRANT,
    digests::GRANT,
    locks::ROW_GRANT,
    locks::TABLE_GRANT,
];

/// After a look, none is taken for this many times as long as it took, but for a minute at most:
/// one that hangs in a stall does no work.
const PAY_OFF_FACTOR: u32 = 100;
const LONGEST_PAY_OFF: std::time::Duration = std::time::Duration::from_secs(60);
/// Each connection has ten rows of statement history.
const MOST_CONNECTED: u64 = 1000;

/// Takes looks, within a hundredth of the time.
#[derive(Default)]
pub struct Looker {
    paid_off_at: Moment,
}

impl Looker {
    /// A look, unless the last one is not paid off or the sessions cannot be read.
    pub fn look(
        &mut self,
        server: &mut dyn Query,
        sample: &Sample,
        subject: Subject,
        committing: u64,
    ) -> Option<Look> {
        let at = Some(Moment::now()).filter(|now| *now >= self.paid_off_at)?;
        let look = read(server, sample, subject, committing, at);
        let took = (Moment::now() - at).saturating_sub(server.round_trip() * 5);
        self.paid_off_at = at + (took * PAY_OFF_FACTOR).min(LONGEST_PAY_OFF);
        look
    }
}

fn read(
    server: &mut dyn Query,
    sample: &Sample,
    subject: Subject,
    committing: u64,
    at: Moment,
) -> Option<Look> {
    let mut look = Look {
        at,
        subject,
        transactions: locks::transactions(
            server,
            sample.version,
            subject == Subject::Holders,
            committing,
        ),
        ..Look::default()
    };
    let rows = Source::best(server, sample).ok()?.rows(server, true).ok()?;
    let by_thread = rows.iter().filter_map(|row| Some((number(row, 7)?, row)));
    let by_thread = BTreeMap::<u64, _>::from_iter(by_thread);
    if sample.version.is_mysql_8() && !by_thread.is_empty() {
        let threads = by_thread.iter();
        if subject == Subject::Holders {
            let ids = threads.filter_map(|(thread, row)| Some((*thread, number(row, 0)?)));
            look.table_locks = locks::table_locks(server, &ids.collect());
        } else if subject == Subject::Readers {
            let sessions = threads.map(|(thread, row)| (*thread, sessions::session(row)));
            look.page_reads = page_reads::read(server, sessions);
        } else if sample.status.get(Variable::ThreadsConnected) <= Some(MOST_CONNECTED) {
            let users = threads.filter_map(|(thread, row)| Some((*thread, row.get(1)?)));
            look.digests = digests::top(server, &users.collect());
        }
    }
    let in_transactions = look.transactions.iter().flatten().map(|it| it.session);
    let with_locks = look.table_locks.iter().flatten().map(|it| it.session);
    let named = BTreeSet::from_iter(in_transactions.chain(with_locks));
    let all = rows.iter().map(sessions::session);
    look.sessions = all
        .filter(|it| it.is_active_client() || named.contains(&it.id))
        .collect();
    Some(look)
}
