//! A server under load with an exporter on it.

use anyhow::{Context, Result};
use lab::stalls::{Gap, Incident, Setup, Stage};
use lab::{Build, Exporter, Scrape, Series, wait_for};

use crate::BINARY;

/// How long a stall is held, by the exporter's own count.
const STALL_SECONDS: f64 = 3.0;
/// How far a length may be off on a busy machine. The benchmark asks for less.
const SLACK_SECONDS: f64 = 2.0;

pub struct Watched {
    pub exporter: Exporter,
    pub stage: Stage,
}

impl Watched {
    pub fn start(build: Build, setup: Setup) -> Result<Self> {
        let stage = Stage::start(build, setup)?;
        let exporter = stage.watch(BINARY, &[])?;
        Ok(Self { exporter, stage })
    }

    /// Locks make a write stall only where writes were seen to flow.
    pub fn wait_for_writes(&self) -> Result<Scrape> {
        let first = self.exporter.wait_until_up()?;
        self.exporter.wait_until("writes", 120, |now| {
            now.get("mysqlio_write_statements_total")
                > first
                    .get("mysqlio_write_statements_total")
                    .map(|it| it + 300.0)
        })
    }

    /// Stages a stall until the exporter has counted it under its cause, and ends it.
    /// Checks the count, the length, the record and the log line.
    pub fn stall(&self, incident: Incident) -> Result<Record> {
        self.stall_until(incident, |_| true)
    }

    /// The same, but it lasts until it has a culprit: a busy machine makes closer looks rare.
    pub fn named_stall(&self, incident: Incident) -> Result<Record> {
        let culprit = r#"mysqlio_incident_culprit_info{kind="write_stall"}"#;
        self.stall_until(incident, |now| now.get(culprit).is_some())
    }

    fn stall_until(&self, incident: Incident, is_done: impl Fn(&Scrape) -> bool) -> Result<Record> {
        let cause = incident.cause().context("this is no stall")?;
        let before = self.wait_for_writes()?;
        let rise =
            |now: &Scrape, name: &str| rise(&before, now, &format!("{name}{{cause=\"{cause}\"}}"));
        let began = std::time::Instant::now();
        let mut staged = self.stage.begin(incident)?;
        staged.make_last(std::time::Duration::from_secs_f64(STALL_SECONDS + 1.0))?;
        self.exporter
            .wait_until(&incident.to_string(), 120, |now| {
                rise(now, "mysqlio_write_stall_seconds_total") >= STALL_SECONDS && is_done(now)
            })?;
        staged.end()?;

        let record = Record::after_the_end(&self.exporter, cause, &before)?;
        let log = self.exporter.process.log();
        let stalls = rise(&record.scrape, "mysqlio_write_stalls_total");
        assert!(stalls >= 1.0, "{incident} was not counted:\n{log}");
        let counted = rise(&record.scrape, "mysqlio_write_stall_seconds_total");
        let gaps = self.stage.commits().gaps_since(began);
        let error = (counted - Gap::total_seconds(&gaps)).abs();
        let slack = SLACK_SECONDS * gaps.len() as f64;
        assert!(
            error <= slack,
            "{incident}: counted {counted} s for {gaps:?}:\n{log}"
        );
        Ok(record)
    }
}

/// How much the series of `selector` rose in all.
///
/// # Panics
/// If there are none, which must not pass for a rise of nothing.
#[track_caller]
pub fn rise(before: &Scrape, after: &Scrape, selector: &str) -> f64 {
    let value = |scrape: &Scrape| scrape.get(selector);
    let both = value(after).zip(value(before));
    let (after, before) = both.unwrap_or_else(|| panic!("no {selector} in:\n{}", before.text));
    after - before
}

/// The record of a stall that has ended.
pub struct Record {
    pub scrape: Scrape,
    pub log_line: String,
    start: String,
}

impl Record {
    /// Waits until every stall of this cause has its log line, and takes the longest since `before`.
    pub fn after_the_end(exporter: &Exporter, cause: &str, before: &Scrape) -> Result<Self> {
        let selector =
            format!("mysqlio_incident_duration_seconds{{kind=\"write_stall\",cause=\"{cause}\"}}");
        let earlier = before.select(&selector);
        let is_new = |it: &&&Series| {
            earlier
                .iter()
                .all(|old| old.label("start") != it.label("start"))
        };
        let record = wait_for("the stall's record and log line", 120, || {
            let log = exporter.process.log();
            let scrape = exporter.scrape().ok()?;
            let lines: Vec<_> = log
                .lines()
                .filter(|line| line.contains("write_stall: start="))
                .filter(|line| line.contains(&format!(" cause={cause}")))
                .collect();
            let stalls = scrape.select(&selector);
            let longest = stalls
                .iter()
                .filter(is_new)
                .max_by(|a, b| a.value.total_cmp(&b.value))?;
            let start = longest.label("start").to_owned();
            let time_of_day = time_of_day(start.parse().ok()?);
            let log_line = lines.iter().find(|line| line.contains(&time_of_day))?;
            let all_ended = lines.len() >= stalls.len();
            all_ended.then(|| Self {
                log_line: (*log_line).to_owned(),
                start,
                scrape,
            })
        });
        record.with_context(|| exporter.process.log())
    }

    /// The culprit of rank 1.
    pub fn top_culprit(&self) -> Result<&Series> {
        self.first_ranked("mysqlio_incident_culprit_info")
    }

    /// The rows that the culprit of rank 1 changed.
    pub fn top_culprit_rows(&self) -> Result<f64> {
        Ok(self.first_ranked("mysqlio_incident_culprit_rows")?.value)
    }

    fn first_ranked(&self, name: &str) -> Result<&Series> {
        let start = &self.start;
        let selector = format!("{name}{{kind=\"write_stall\",start=\"{start}\",rank=\"1\"}}");
        let series = self.scrape.select(&selector).pop();
        series.with_context(|| format!("no {selector} for {}", self.log_line))
    }
}

/// As the log line has it, such as `T15:00:00.123Z`.
fn time_of_day(unix_milliseconds: u64) -> String {
    let (seconds, milliseconds) = (unix_milliseconds / 1000, unix_milliseconds % 1000);
    let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    format!("T{hour:02}:{minute:02}:{second:02}.{milliseconds:03}Z")
}
