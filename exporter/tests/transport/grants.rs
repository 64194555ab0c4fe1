//! The grants in the manual are enough, and none is spare.

use anyhow::{Context, Result};
use lab::{Build, Exporter, Server};

use crate::{BINARY, installed};

const MANUAL: &str = include_str!("../../../docs/connecting.md");

fn check(server: &Server) -> Result<String> {
    let mut command = Exporter::command(BINARY, &server.address());
    command.args(["check", "--collector.tablespaces", "--collector.host=off"]);
    Ok(String::from_utf8(command.output()?.stdout)?)
}

#[test]
fn the_manuals_grants_are_the_least_on_every_build() -> Result<()> {
    let (_, sql) = MANUAL.split_once("```sql\n").context("an SQL block")?;
    let (sql, _) = sql.split_once("```").context("its end")?;
    let sql = sql.replace("'mysqlio'@'localhost'", "exporter@'%'");
    let sql = sql.replace("a long password", Server::PASSWORD);
    let (everywhere, _) = sql.split_once("-- MySQL 8").context("a part for MySQL 8")?;
    for build in installed(&Build::ALL) {
        let mut builder = Server::builder(build).redo(32);
        if build == Build::Mariadb {
            builder = builder.option("--plugin-load-add=query_response_time");
            builder = builder.option("--query-response-time-stats=ON");
        }
        let server = builder.start()?;
        let is_older = matches!(build, Build::Mysql57 | Build::Mariadb);
        let sql = if is_older { everywhere } else { &sql };
        server.sql(&format!("DROP USER exporter@'%'; {sql}"))?;
        let report = check(&server)?;
        let works = report.contains("checkpoint") && !report.contains("FAILED");
        assert!(works, "{build}: {report}");

        for grant in sql.lines().filter(|line| line.starts_with("GRANT")) {
            server.sql(&grant.replace("GRANT", "REVOKE").replace(" TO ", " FROM "))?;
            let report = check(&server)?;
            assert!(report.contains("missing_grant"), "{build} {grant} {report}");
            server.sql(grant)?;
        }
    }
    Ok(())
}
