//! Looking does not hurt the server.

use std::path::PathBuf;
use std::{fs, thread};

use anyhow::Result;
use lab::stalls::{Client, Setup, Stage, Workload};
use lab::{Build, Exporter, Server, on_builds, wait_for};

use crate::BINARY;
use crate::watched::Watched;

/// The general log. A test reads it as a file, and so is no active session itself.
struct Statements(PathBuf);

impl Statements {
    fn log(server: &Server) -> Result<Self> {
        let log = server.dir().join("general.log");
        let path = log.display();
        server.sql(&format!(
            "SET GLOBAL general_log_file = '{path}', general_log = ON"
        ))?;
        Ok(Self(log))
    }

    fn count(&self, word: &str) -> usize {
        let text = fs::read_to_string(&self.0)
            .unwrap_or_default()
            .to_lowercase();
        text.lines().filter(|line| line.contains(word)).count()
    }
}

on_builds!(the_process_list_is_read_only_while_sessions_are_active: Mysql84);
fn the_process_list_is_read_only_while_sessions_are_active(build: Build) -> Result<()> {
    let server = Server::builder(build).redo(32).start()?;
    let _exporter = Exporter::watch(BINARY, &server)?;
    let statements = Statements::log(&server)?;
    let count = |word| statements.count(word);
    let lists_in_samples = |samples: usize| -> Result<usize> {
        let (lists, statuses) = (count("processlist_state"), count("show global status"));
        wait_for("samples", 120, || {
            (count("show global status") >= statuses + samples).then_some(())
        })?;
        Ok(count("processlist_state") - lists)
    };

    lists_in_samples(2)?;
    let idle = lists_in_samples(8)?;
    assert!(
        idle <= 2,
        "{idle} readings of an idle server's process list"
    );

    let mut sleeper = Client::open(&server, "root")?;
    thread::spawn(move || sleeper.query("SELECT SLEEP(600)"));
    let lists = lists_in_samples(8)?;
    assert!(lists >= 6, "{lists} readings beside one active session");
    Ok(())
}

on_builds!(a_long_queue_gets_its_holder_without_the_tables_of_innodbs_locks: Mysql84; compat: Mysql8021);
fn a_long_queue_gets_its_holder_without_the_tables_of_innodbs_locks(build: Build) -> Result<()> {
    const WAITERS: usize = 300;
    let server = Setup::Roomy.server(build).option("--max-connections=400");
    let stage = Stage::start_with(server, Setup::Roomy, Stage::WRITER)?;
    let change = |row: u64| format!("UPDATE sbtest1 SET k = k + 1 WHERE id = {row}");
    let mut holder = Client::in_schema(stage.server(), Stage::HOLDER)?;
    let mut bystander = Client::in_schema(stage.server(), Workload::READER)?;
    holder.query("BEGIN")?;
    holder.query(&change(1))?;
    bystander.query("BEGIN")?;
    bystander.query("UPDATE sbtest2 SET k = k + 1 WHERE id = 1")?;
    for _ in 0..WAITERS {
        let mut waiter = Client::in_schema(stage.server(), Stage::WRITER)?;
        thread::spawn(move || waiter.query(&change(1)));
    }

    let statements = Statements::log(stage.server())?;
    let exporter = stage.watch(BINARY, &[])?;
    let named = format!(
        r#"mysqlio_open_incident_seconds{{kind="partial_stall",cause="lock",user="{}",session="{}",table="sbtest.sbtest1"}}"#,
        Stage::HOLDER,
        holder.id()
    );
    let blocked = exporter.wait_until("the holder", 120, |now| now.get(&named) >= Some(5.0))?;
    assert!(blocked.get("mysqlio_partial_stall_sessions") >= Some(WAITERS as f64));
    assert!(statements.count("metadata_locks where") > 0);
    assert_eq!(
        statements.count("innodb_trx") + statements.count("blocking_engine"),
        0
    );

    holder.query("COMMIT")?;
    exporter.process.wait_for_log("partial_stall: start=")?;
    assert_eq!(
        exporter
            .scrape()?
            .get(r#"mysqlio_open_incident_seconds{kind="partial_stall"}"#),
        None
    );
    Ok(())
}

on_builds!(a_hung_disk_is_seen_through_new_logins_and_no_sessions_pile_up: Mariadb);
fn a_hung_disk_is_seen_through_new_logins_and_no_sessions_pile_up(build: Build) -> Result<()> {
    let Watched { exporter, stage } = &Watched::start(build, Setup::Roomy)?;
    let mut root = Client::open(stage.server(), "root")?;
    let mut ours = || -> Result<Vec<_>> {
        let all = root.query("SHOW PROCESSLIST")?.into_iter();
        Ok(all
            .filter(|row| row[1].as_deref() == Some("mysqlio"))
            .collect())
    };
    let first = ours()?
        .into_iter()
        .min_by_key(|row| row[0].clone().map(|id| (id.len(), id)));
    let _staged = stage.hang_log_then_disk()?;
    let stalled = |seconds| {
        exporter.wait_until("a stall", 120, |now| {
            now.get(r#"mysqlio_write_stall_seconds_total{cause="log_sync"}"#) >= Some(seconds)
        })
    };
    stalled(3.0)?;
    let id = first.and_then(|row| row[0].clone()).unwrap_or_default();
    Client::open(stage.server(), "root")?.query(&format!("KILL {id}"))?;
    // The second connection is given up after 30 s, and so would the next one be.
    let later = stalled(70.0)?;
    assert_eq!(later.get("mysqlio_up"), Some(1.0));
    let ours = ours()?;
    let stuck = ours
        .iter()
        .filter(|row| row[4].as_deref() != Some("Sleep") && row[5].as_deref() > Some("1"));
    assert!(stuck.count() <= 1, "{ours:?}");
    Ok(())
}
