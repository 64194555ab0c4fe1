//! From an incident on a real server to one page.

use std::iter;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lab::stalls::{Incident, Setup, Stage};
use lab::{
    Alertmanager, Build, Exporter, Files, Notification, Operation, Prometheus, Webhook, tools,
};
use serde_json::{Value, json};

/// The promise of docs/alerts.md. It follows from the intervals, not from the machine's speed.
const PAGE_WITHIN: Duration = Duration::from_secs(60);
/// Two scrapes at the usual interval, and their evaluations.
const FOLLOW_UP: Duration = Duration::from_secs(40);

/// All that stands between a server and a pager.
struct Pager {
    prometheus: Prometheus,
    webhook: Webhook,
    _running: (Exporter, Alertmanager),
}

impl Pager {
    fn start(stage: &Stage, rules: &Path, interval: &str) -> Result<Self> {
        // The faults are staged inside mysqld, so the host would show a disk that is well.
        let exporter = stage.watch(e2e::binary(), &["--collector.host=off"])?;
        let webhook = Webhook::start()?;
        let alertmanager = Alertmanager::start(&webhook.url)?;
        let intervals = json!({ "scrape_interval": interval, "evaluation_interval": interval });
        let prometheus = Prometheus::builder()
            .section("global", intervals)
            .target("mysqlio", &exporter.address, &[("instance", "db1")])
            .rules(rules.join("alerts/rules.yml"))
            .alertmanager(&alertmanager)
            .start()?;
        Ok(Self {
            prometheus,
            webhook,
            _running: (exporter, alertmanager),
        })
    }

    /// With the committed rules and the usual intervals. It returns just after a scrape, so that of
    /// a hang that begins now the one at 30 s falls short: the slowest case.
    fn usual(stage: &Stage) -> Result<Self> {
        let pager = Self::start(stage, tools::repository(), "15s")?;
        pager.prometheus.wait_for_series("mysqlio_up")?;
        Ok(pager)
    }

    /// The critical alerts that arrive within `time` from now.
    fn pages(&self, time: Duration) -> impl Iterator<Item = Notification> {
        let deadline = Instant::now() + time;
        let left = move || deadline.saturating_duration_since(Instant::now());
        iter::from_fn(move || self.webhook.notifications.recv_timeout(left()).ok())
            .filter(|notification| notification.field("severity") == "critical")
    }

    fn page(&self) -> Result<Notification> {
        let page = self.pages(3 * PAGE_WITHIN).next().context("no page")?;
        println!("{}", page.field("summary"));
        Ok(page)
    }

    /// Fails if any other name or label has been critical, which would be a new notification.
    fn stays_quiet(&self, time: Duration) -> Result<()> {
        let further = Vec::from_iter(self.pages(time));
        assert!(further.is_empty(), "{further:#?}");
        let ever = r#"count_over_time(ALERTS{severity="critical"}[1h])"#;
        assert_eq!(self.prometheus.query(ever)?.len(), 1);
        Ok(())
    }

    /// The labels of the one `MySQLWritesStalled` that fires.
    fn stalled(&self) -> Result<Value> {
        let mut alerts = crate::firing(&self.prometheus.url, "MySQLWritesStalled")?;
        assert_eq!(alerts.len(), 1, "{alerts:#?}");
        Ok(alerts[0]["labels"].take())
    }
}

#[test]
fn the_page_for_a_hung_disk_names_the_cause_and_the_first_step_and_no_user() -> Result<()> {
    let rules = tools::render_rules(&json!({ "stallSeconds": 20, "criticalInterval": "1s" }))?;
    let stage = Stage::start(Build::Mariadb, Setup::Roomy)?;
    let pager = Pager::start(&stage, rules.path(), "1s")?;
    let _staged = stage.hang_log_then_disk()?;
    let page = pager.page()?;
    assert_eq!(
        ["alertname", "instance", "cause", "user"].map(|label| page.field(label)),
        ["MySQLWritesStalled", "db1", "log_sync", ""]
    );
    let summary = page.field("summary");
    assert!(
        summary.contains("a write or fsync of the logs"),
        "{summary}"
    );
    assert!(!summary.contains("user"), "{summary}");
    assert!(page.field("description").contains("disk"), "{page:?}");
    Ok(())
}

#[test]
#[ignore = "make compat"]
fn a_hung_disk_pages_once_and_within_a_minute() -> Result<()> {
    let stage = Stage::start(Build::preferred(), Setup::Roomy)?;
    let pager = Pager::usual(&stage)?;
    let began = Instant::now();
    let staged = stage.hang_log_then_disk()?;
    let page = pager.page()?;
    assert!(
        page.arrived - began <= PAGE_WITHIN,
        "{:?}",
        page.arrived - began
    );
    assert_eq!(
        ["alertname", "cause", "user"].map(|label| page.field(label)),
        ["MySQLWritesStalled", "log_sync", ""]
    );
    pager.stays_quiet(FOLLOW_UP)?;
    staged.end()?;
    pager.stays_quiet(FOLLOW_UP)?;
    assert_eq!(pager.stalled()?["severity"], "critical");
    Ok(())
}

#[test]
#[ignore = "make compat"]
fn a_full_redo_log_pages_as_emergency_flushing_and_a_warning_guesses_no_user() -> Result<()> {
    let stage = Stage::start(Build::preferred(), Setup::SmallRedo)?;
    let pager = Pager::usual(&stage)?;
    let staged = stage.begin(Incident::FlushingHangs)?;
    let page = pager.page()?;
    assert_eq!(page.field("alertname"), "InnoDBEmergencyFlushingSustained");
    pager.stays_quiet(FOLLOW_UP)?;
    staged.end()?;
    pager.stays_quiet(FOLLOW_UP)?;
    let labels = pager.stalled()?;
    assert_eq!(labels["severity"], "warning");
    assert_eq!(labels["cause"], "redo_full");
    // The rows here are so large that their number does not say who filled the log.
    assert_eq!(labels["user"], Value::Null);
    Ok(())
}

#[test]
#[ignore = "make compat"]
fn a_slowdown_pages_within_two_minutes_and_not_again_when_it_becomes_a_stall() -> Result<()> {
    let stage = Stage::start(Build::preferred(), Setup::Roomy)?;
    let pager = Pager::usual(&stage)?;
    // The exporter learns what is usual.
    assert_eq!(pager.pages(FOLLOW_UP).count(), 0);
    let (began, disk) = (Instant::now(), stage.server().disk()?);
    disk.delay(Operation::Sync, &Files::ALL, Duration::from_millis(60))?;
    let page = pager.page()?;
    assert!(
        page.arrived - began <= 2 * PAGE_WITHIN,
        "{:?}",
        page.arrived - began
    );
    assert_eq!(
        ["alertname", "cause", "user"].map(|label| page.field(label)),
        ["MySQLWritesSlowed", "log_sync", ""]
    );
    let staged = stage.begin(Incident::DiskHangs)?;
    pager.stays_quiet(2 * FOLLOW_UP)?;
    assert_eq!(pager.stalled()?["severity"], "warning");
    staged.end()?;
    pager.stays_quiet(FOLLOW_UP)
}
