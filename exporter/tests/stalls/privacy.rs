//! What leaves the server with a stall's record, and what does not.

use anyhow::Result;
use lab::stalls::{Client, Incident, Setup, Stage, Workload};
use lab::{Build, Exporter, http_get, on_builds};

use crate::BINARY;
use crate::watched::{Record, Watched};

const DEBUG: &str = "--log.level=debug";

fn page(exporter: &Exporter) -> Result<String> {
    http_get(&format!("http://{}/", exporter.address))
}

/// The metrics, the status page and the log.
fn all_output(exporter: &Exporter) -> Result<String> {
    Ok(exporter.scrape()?.text + &page(exporter)? + &exporter.process.log())
}

on_builds!(no_literal_leaves_the_server_and_names_only_if_wanted: Mysql84);
fn no_literal_leaves_the_server_and_names_only_if_wanted(build: Build) -> Result<()> {
    let stage = Stage::start(build, Setup::Roomy)?;
    let nameless = stage.watch(BINARY, &[DEBUG, "--no-collector.names"])?;
    let exporter = stage.watch(BINARY, &[DEBUG])?;
    let watched = Watched { exporter, stage };
    let before = nameless.scrape()?;
    // The writers' statements have the literal, and so has the lock holder's.
    watched.stall(Incident::RedoFsyncHangs)?;
    watched.named_stall(Incident::LongUpdateRowLocks)?;
    Record::after_the_end(&nameless, "log_sync", &before)?;
    Record::after_the_end(&nameless, "lock", &before)?;

    let (with_names, without) = (all_output(&watched.exporter)?, all_output(&nameless)?);
    for output in [&with_names, &without] {
        assert!(!output.contains(Workload::LITERAL), "{output}");
    }
    for name in [Stage::HOLDER, "sbtest", "orders"] {
        assert!(with_names.contains(name), "no {name} in:\n{with_names}");
    }
    for name in [
        Stage::WRITER,
        Stage::HOLDER,
        Workload::READER,
        "sbtest",
        "orders",
    ] {
        assert!(!without.contains(name), "{name} in:\n{without}");
    }
    Ok(())
}

on_builds!(an_awkward_user_name_stays_text: Mysql57);
fn an_awkward_user_name_stays_text(build: Build) -> Result<()> {
    let user = "é\"'\\n<b>&\n} 1 {{.}}end";
    let watched = Watched::start(build, Setup::Roomy)?;
    let Watched { exporter, stage } = &watched;
    let before = watched.wait_for_writes()?;
    Client::create_user(stage.server(), user)?;
    let mut holder = Client::in_schema(stage.server(), user)?;
    holder.query("BEGIN")?;
    holder.query("UPDATE orders SET k = k + 1")?;
    exporter.wait_until("a culprit", 120, |now| {
        now.get("mysqlio_incident_culprit_info").is_some()
    })?;
    drop(holder);
    let record = Record::after_the_end(exporter, "lock", &before)?;

    assert_eq!(record.top_culprit()?.label("user"), user);
    let page = page(exporter)?;
    assert!(
        page.contains("&lt;b&gt;&amp;") && !page.contains("<b>&"),
        "{page}"
    );
    assert!(record.log_line.contains("{{.}}end"), "{}", record.log_line);
    let log = exporter.process.log();
    assert!(!log.contains("\n} 1"), "the name began a line:\n{log}");
    Ok(())
}
