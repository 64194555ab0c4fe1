//! Compares what the exporter counted with what the server did. Times are seconds into the run.

/// Stretches with less calm between them are one.
const MERGE_SECONDS: f64 = 0.5;

/// One poll of the server's monitors.
pub struct Poll {
    pub at: f64,
    /// Sync pages or writer waits rose since the poll before.
    pub rose: bool,
    /// The age is at the block limit.
    pub blocked: bool,
}

/// One scrape of the exporter's state seconds.
pub struct Counted {
    pub at: f64,
    pub all: f64,
    pub emergency: f64,
}

type Span = (f64, f64);

fn spans(polls: &[Poll], holds: impl Fn(&Poll) -> bool) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for pair in polls.windows(2).filter(|pair| holds(&pair[1])) {
        match spans.last_mut() {
            Some(last) if pair[0].at - last.1 < MERGE_SECONDS => last.1 = pair[1].at,
            _ => spans.push((pair[0].at, pair[1].at)),
        }
    }
    spans
}

/// The episodes that the server's counters show.
pub fn episodes(polls: &[Poll]) -> Vec<Span> {
    spans(polls, |poll| poll.rose)
}

fn overlap(a: Span, b: Span) -> f64 {
    (a.1.min(b.1) - a.0.max(b.0)).max(0.0)
}

/// The result of one run.
#[derive(Debug, PartialEq)]
pub struct Score {
    /// By the server's counters.
    pub episodes: usize,
    /// Those that overlap a sampling interval in which the exporter counted emergency time.
    pub found: usize,
    /// In an episode or at the block limit.
    pub true_seconds: f64,
    /// The rest of the run.
    pub calm_seconds: f64,
    /// The exporter's emergency time.
    pub flagged_seconds: f64,
    /// How much of that exceeds the true time of the same sampling interval.
    pub false_seconds: f64,
}

impl Score {
    pub fn new(polls: &[Poll], counted: &[Counted]) -> Self {
        let end = polls.last().map_or(0.0, |poll| poll.at);
        // The state seconds add up to the exporter's clock; the promptest scrape ties it to ours.
        let offset = counted
            .iter()
            .map(|it| it.at - it.all)
            .fold(f64::INFINITY, f64::min);
        let flagged: Vec<(Span, f64)> = counted
            .windows(2)
            .map(|pair| {
                let interval = (pair[0].all + offset, pair[1].all + offset);
                (interval, pair[1].emergency - pair[0].emergency)
            })
            .filter(|(interval, seconds)| *seconds > 0.0 && interval.0 < end)
            .collect();

        let episodes = episodes(polls);
        let is_found =
            |episode: &&Span| flagged.iter().any(|(it, _)| overlap(*it, **episode) > 0.0);
        let not_calm = spans(polls, |poll| poll.rose || poll.blocked);
        let true_within = |span: Span| not_calm.iter().map(|it| overlap(*it, span)).sum::<f64>();
        let excess = |(span, seconds): &(Span, f64)| (seconds - true_within(*span)).max(0.0);
        Self {
            episodes: episodes.len(),
            found: episodes.iter().filter(is_found).count(),
            true_seconds: true_within((0.0, end)),
            calm_seconds: end - true_within((0.0, end)),
            flagged_seconds: flagged.iter().map(|(_, seconds)| seconds).sum(),
            false_seconds: flagged.iter().map(excess).sum(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Counted, Poll, Score};

    #[test]
    fn a_missed_episode_and_a_false_alarm_both_count_against_the_detector() {
        // Episodes at 1.0-1.75 s (with a short gap) and 4.0-4.25 s; blocked at 6.0-6.25 s.
        let polls: Vec<_> = (0..=40)
            .map(|quarter| Poll {
                at: f64::from(quarter) / 4.0,
                rose: [5, 7, 17].contains(&quarter),
                blocked: quarter == 25,
            })
            .collect();
        let emergency = [0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.25, 1.25, 1.75, 1.75];
        let counted: Vec<_> = (0..)
            .zip(emergency)
            .map(|(second, emergency)| Counted {
                at: f64::from(second),
                all: f64::from(second) + 100.0,
                emergency,
            })
            .collect();
        let expected = Score {
            episodes: 2,
            found: 1,
            true_seconds: 1.25,
            calm_seconds: 8.75,
            flagged_seconds: 1.75,
            false_seconds: 0.75,
        };
        assert_eq!(Score::new(&polls, &counted), expected);
    }
}
