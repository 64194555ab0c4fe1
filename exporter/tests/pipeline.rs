//! From a real server through Prometheus to a percentile or a notification.

use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use lab::{Alertmanager, Build, Exporter, Prometheus, Recipe, Server, Webhook, output, tools};

const BINARY: &str = env!("CARGO_BIN_EXE_mysqlio_exporter");

#[test]
fn a_storm_is_delivered_with_the_server_and_the_numbers() -> Result<()> {
    let server = Server::builder(Build::preferred()).recipe(Recipe::Storm);
    let server = server.option("--innodb-monitor-enable=all").start()?;
    let exporter = Exporter::watch(BINARY, &server)?;
    let webhook = Webhook::start()?;
    let alertmanager = Alertmanager::start(&webhook.url)?;
    let prometheus = Prometheus::builder()
        .target("any-name", &exporter.address, &[("instance", "db1")])
        .rules("alerts/rules.yml")
        .alertmanager(&alertmanager)
        .start()?;
    prometheus.wait_for_series("count_over_time(mysqlio_up[1m]) > 2")?;
    assert_eq!(prometheus.query(r#"ALERTS{alertstate="firing"}"#)?, []);

    let _load = server.load()?;
    let first = webhook
        .notifications
        .recv_timeout(Duration::from_secs(120))?;
    assert_eq!(first.field("alertname"), "InnoDBEmergencyFlushing");
    assert_eq!(first.field("severity"), "warning");
    let text = format!("{} {}", first.field("summary"), first.field("description"));
    assert!(first.field("summary").contains("db1"), "{text}");
    assert!(
        !text.contains("<no value>") && !text.contains("error"),
        "{text}"
    );
    assert!(
        tools::repository()
            .join(first.field("runbook_url"))
            .is_file()
    );

    // The fullest exposition there is: in a storm, with every monitor on.
    let exposition = server.dir().join("metrics.txt");
    fs::write(&exposition, exporter.scrape()?.text)?;
    let mut promtool = Command::new(tools::monitoring_program("promtool", "promtool"));
    output(
        promtool
            .args(["check", "metrics"])
            .stdin(File::open(exposition)?),
    )
    .map(drop)
}

/// Of 400 statements, 75% take 12 ms, 20% take 42 ms and 5% take 210 ms.
fn a_known_mix_gives_its_percentiles(build: Build) -> Result<()> {
    if build.skipped() {
        return Ok(());
    }
    let mut server = Server::builder(build);
    if build == Build::Mariadb {
        server = server.option("--plugin-load-add=query_response_time");
        server = server.option("--query-response-time-stats=ON");
    }
    let server = server.start()?;
    let exporter = Exporter::watch(BINARY, &server)?;
    let prometheus = Prometheus::builder()
        .target("job", &exporter.address, &[])
        .start()?;
    prometheus.wait_for_series("mysqlio_query_duration_seconds_count")?;

    let mix = [(0.012, 300), (0.042, 80), (0.21, 20)];
    server.sql(
        &mix.map(|(seconds, times)| format!("DO SLEEP({seconds});").repeat(times))
            .concat(),
    )?;
    prometheus.wait_for_series(
        "mysqlio_query_duration_seconds_count - ignoring (layout) \
         mysqlio_query_duration_own_statements_total >= 400",
    )?;
    for (quantile, seconds) in [(0.5, 0.012), (0.9, 0.042), (0.99, 0.21)] {
        let buckets = "sum by (le) (increase(mysqlio_query_duration_seconds_bucket[10m]))";
        let found =
            prometheus.query(&format!("histogram_quantile({quantile}, {buckets})"))?[0].value;
        // Within a bucket, and on a busy machine a sleep can end in the next.
        let factor = if build == Build::Mariadb { 10.0 } else { 1.26 };
        let expected = seconds / factor..seconds * factor * 1.26;
        assert!(
            expected.contains(&found),
            "quantile {quantile} is {found} s"
        );
    }
    Ok(())
}

#[test]
fn percentiles_on_mysql_8_0() -> Result<()> {
    a_known_mix_gives_its_percentiles(Build::Mysql8021)
}

#[test]
fn percentiles_on_mysql_8_4() -> Result<()> {
    a_known_mix_gives_its_percentiles(Build::Mysql84)
}

#[test]
fn percentiles_on_mysql_9() -> Result<()> {
    a_known_mix_gives_its_percentiles(Build::Mysql9)
}

#[test]
fn percentiles_on_mariadb() -> Result<()> {
    a_known_mix_gives_its_percentiles(Build::Mariadb)
}
