//! The server's own distribution of statement durations.

use super::client::{Error, Row};
use super::session::{MISSING_GRANT, Outcome, Session};
use super::settings::Settings;
use super::{number, text};
use crate::health::Problem;
use crate::histogram::Histogram;
use crate::innodb::version::{Flavor, Version};

/// The buckets of `events_statements_histogram_global`.
pub const BUCKETS: usize = 450;

const HISTOGRAM: &str = "SELECT 'bucket', BUCKET_NUMBER, COUNT_BUCKET \
    FROM performance_schema.events_statements_histogram_global WHERE COUNT_BUCKET > 0";
const HISTOGRAM_GRANT: &str = "SELECT ON performance_schema.events_statements_histogram_global";
const HISTORY: &str = "SELECT 'own', EVENT_ID, TIMER_WAIT \
    FROM performance_schema.events_statements_history WHERE THREAD_ID = PS_CURRENT_THREAD_ID()";
const HISTORY_GRANT: &str = "SELECT ON performance_schema.events_statements_history";

/// Counts since the server started, or since someone reset them.
#[derive(Debug, Clone, PartialEq)]
pub enum Counts {
    /// MySQL 8's [`BUCKETS`] buckets. Number `i` ends at 10 µs × 10^(i/50); the last is open.
    PerformanceSchema(Vec<u64>),
    /// The query_response_time plugin's.
    ResponseTime(Histogram),
}

/// The seconds that statements of ours took, or why the server cannot say.
pub type OwnDurations = Outcome<Vec<f64>>;

/// One reading.
#[derive(Debug, Clone)]
pub struct Reading {
    /// Everyone's statements.
    pub counts: Counts,
    /// How many we have sent since the previous reading on this connection; `None` at the first.
    pub own_statements: Option<u64>,
    /// The seconds that those took, as far as the server still knows.
    pub own_durations: OwnDurations,
}

/// Reads the distribution on one connection.
#[derive(Debug, Default)]
pub struct Statements {
    sent_at_last_reading: Option<u64>,
    last_event: u64,
    /// How many of our statements the server remembers, if it remembers any.
    history_size: Option<u64>,
}

impl Statements {
    /// Whether the next sample could push statements of ours out of the history unread.
    pub fn history_is_full(&self, session: &Session) -> bool {
        let unread = self
            .sent_at_last_reading
            .map(|sent| session.sent() - sent + 1);
        matches!(unread.zip(self.history_size), Some((unread, size)) if unread + 3 > size)
    }

    /// Reads whichever source the server has.
    pub fn read(
        &mut self,
        session: &mut Session,
        version: Version,
        settings: &Settings,
    ) -> Result<Outcome<Reading>, Error> {
        self.history_size = None;
        let source = if version.is_mysql_8() && settings.is_on("performance_schema") {
            self.read_performance_schema(session, settings)?
        } else if settings.is_on("query_response_time_stats") {
            let sql = "SELECT TIME, COUNT, TOTAL FROM information_schema.QUERY_RESPONSE_TIME";
            let counts = session.optional(sql)?.and_then(|rows| {
                let message = "QUERY_RESPONSE_TIME has an unknown layout";
                response_times(&rows).ok_or_else(|| Problem::broken("unreadable", message))
            });
            counts.map(|counts| (Counts::ResponseTime(counts), Err(no_history())))
        } else {
            Err(no_source(version))
        };
        let sent = session.sent();
        let before = std::mem::replace(
            &mut self.sent_at_last_reading,
            source.is_ok().then_some(sent),
        );
        Ok(source.map(|(counts, own_durations)| Reading {
            counts,
            own_statements: before.map(|before| sent - before),
            own_durations,
        }))
    }

    /// One statement reads both tables, so that they agree on which of ours have ended.
    fn read_performance_schema(
        &mut self,
        session: &mut Session,
        settings: &Settings,
    ) -> Result<Outcome<(Counts, OwnDurations)>, Error> {
        let both = format!(
            "{HISTOGRAM} UNION ALL {HISTORY} AND EVENT_ID > {}",
            self.last_event
        );
        let rows = match session.privileged(&both, HISTORY_GRANT)? {
            Ok(rows) => rows,
            Err(no_history) => {
                return Ok(match session.privileged(HISTOGRAM, HISTOGRAM_GRANT)? {
                    Ok(rows) => Ok((buckets(&rows), Err(no_history))),
                    Err(problem) if problem.reason == MISSING_GRANT => {
                        Err(session.ask_for(&[HISTOGRAM_GRANT, HISTORY_GRANT]))
                    }
                    Err(problem) => Err(problem),
                });
            }
        };
        let mut durations = Vec::new();
        for (event, picoseconds) in tagged(&rows, "own") {
            self.last_event = self.last_event.max(event);
            durations.push(picoseconds as f64 / 1e12);
        }
        if durations.is_empty() {
            let mend = "our own statements are not subtracted from the latency; set in my.cnf: \
                        performance_schema_consumer_events_statements_history = ON";
            return Ok(Ok((
                buckets(&rows),
                Err(Problem::unavailable("no_source", mend)),
            )));
        }
        self.history_size = settings.integer("performance_schema_events_statements_history_size");
        Ok(Ok((buckets(&rows), Ok(durations))))
    }
}

fn tagged(rows: &[Row], tag: &str) -> impl Iterator<Item = (u64, u64)> {
    let rows = rows.iter().filter(move |row| text(row, 0) == Some(tag));
    rows.filter_map(|row| number(row, 1).zip(number(row, 2)))
}

fn buckets(rows: &[Row]) -> Counts {
    let mut counts = vec![0; BUCKETS];
    for (index, count) in tagged(rows, "bucket") {
        if let Some(bucket) = usize::try_from(index).ok().and_then(|i| counts.get_mut(i)) {
            *bucket = count;
        }
    }
    Counts::PerformanceSchema(counts)
}

/// Rows of upper bound, count and total seconds. The last says `TOO LONG` in place of both times.
fn response_times(rows: &[Row]) -> Option<Histogram> {
    let (too_long, bounded) = rows.split_last()?;
    let mut histogram = Histogram::default();
    for row in bounded {
        histogram.buckets.push((number(row, 0)?, number(row, 1)?));
        histogram.sum_seconds += number::<f64>(row, 2)?;
    }
    histogram
        .buckets
        .push((f64::INFINITY, number(too_long, 1)?));
    let ascends = histogram.buckets.is_sorted_by(|a, b| a.0 < b.0);
    (ascends && (3..=50).contains(&rows.len())).then_some(histogram)
}

fn no_history() -> Problem {
    let message = "this server cannot tell our statements from others; on a quiet server the \
                   dashboards show no percentiles";
    Problem::unavailable("no_source", message)
}

fn no_source(version: Version) -> Problem {
    let mend = match version.flavor {
        _ if version.is_mysql_8() => "set in my.cnf: performance_schema = ON",
        Flavor::Mariadb => {
            "set in my.cnf: plugin_load_add = query_response_time and query_response_time_stats = ON"
        }
        Flavor::Percona => {
            "install the QUERY_RESPONSE_TIME and QUERY_RESPONSE_TIME_AUDIT plugins, and set \
             query_response_time_stats = ON"
        }
        _ => "MySQL keeps a histogram of statements only from 8.0 on",
    };
    Problem::unavailable("no_source", mend)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::option;
    use proptest::prelude::proptest;

    use super::{buckets, response_times};
    use crate::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_rows_panic_or_give_a_malformed_histogram(
            rows in vec(vec(option::of("bucket|TOO LONG|NaN|inf| ?[0-9]{1,4}(\\.[0-9])?"), 0..4), 0..6)
        ) {
            buckets(&rows);
            if let Some(histogram) = response_times(&rows) {
                assert!(histogram.buckets.windows(2).all(|pair| pair[0].0 < pair[1].0));
            }
        }
    }
}
