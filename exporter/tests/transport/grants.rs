//! The grants in the manual are enough, and none is spare.

use anyhow::{Context, Result};
use lab::{Build, Exporter, Server, on_builds};
use mysqlio_exporter::mysql::client::Error;

use crate::{BINARY, connect, tcp};

const MANUAL: &str = include_str!("../../../docs/connecting.md");
const GRANTS: &str = include_str!("../../packaging/grants.sql");

fn check(server: &Server) -> Result<String> {
    let mut command = Exporter::command(BINARY, &server.address());
    command.args(["check", "--collector.tablespaces", "--collector.host=off"]);
    Ok(String::from_utf8(command.output()?.stdout)?)
}

on_builds!(the_manuals_grants_are_the_least);
fn the_manuals_grants_are_the_least(build: Build) -> Result<()> {
    let (_, create) = MANUAL
        .split_once("mysql -e \"")
        .context("the first command")?;
    let (create, _) = create.split_once('"').context("its end")?;
    let sql = format!("{create};\n{GRANTS}").replace("mysqlio@localhost", "exporter@'%'");
    let sql = sql.replace("a long password", Server::PASSWORD);
    let mut builder = Server::builder(build).redo(32);
    if build == Build::Mariadb {
        builder = builder.option("--plugin-load-add=query_response_time");
        builder = builder.option("--query-response-time-stats=ON");
    }
    let server = builder.start()?;
    server.sql(&format!("DROP USER exporter@'%'; {sql}"))?;
    let report = check(&server)?;
    let works = report.contains("checkpoint") && !report.contains("FAILED");
    assert!(works, "{build}: {report}");

    if ![Build::Mysql57, Build::Mariadb].contains(&build) {
        let mut connection = connect(&tcp(&server))?;
        for literals in [
            "SQL_TEXT FROM performance_schema.events_statements_history",
            "QUERY_SAMPLE_TEXT FROM performance_schema.events_statements_summary_by_digest",
        ] {
            let answer = connection.query(&format!("SELECT {literals}"));
            let is_denied = matches!(answer, Err(Error::Query { code: 1143, .. }));
            assert!(is_denied, "{build}: {answer:?}");
        }
    }

    // MariaDB's performance_schema is off here.
    let is_unused = |line: &str| build == Build::Mariadb && line.contains("performance_schema");
    let is_grant = |line: &&str| line.contains("GRANT ") && !is_unused(line);
    for grant in sql.lines().filter(is_grant) {
        let shown = server.sql("SHOW GRANTS FOR exporter@'%'")?;
        server.sql(&grant.replace("GRANT", "REVOKE").replace(" TO ", " FROM "))?;
        let is_skipped = server.sql("SHOW GRANTS FOR exporter@'%'")? == shown;
        let report = check(&server)?;
        assert_eq!(
            report.contains("missing_grant"),
            !is_skipped,
            "{build} {grant} {report}"
        );
        // An account that was made for release 0.2.0 lacks this one.
        if grant.contains("events_waits_summary") {
            assert!(!report.contains("FAILED"), "{build}: {report}");
        }
        server.sql(grant)?;
    }
    Ok(())
}
