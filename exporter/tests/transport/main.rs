//! Logins to real servers by every transport and method.

use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use lab::{Build, Server};
use mysqlio_exporter::mysql::client::{Args, Connection, Patience};

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    args: Args,
}

#[test]
fn default_settings_reach_every_build() {
    for build in [Build::Mysql57, Build::Mysql84, Build::Mariadb] {
        if build.skipped() {
            continue;
        }
        let server = Server::builder(build).start().unwrap();
        let file = server.dir().join("my.cnf");
        std::fs::write(
            &file,
            format!(
                "[client]\nuser={}\npassword={}\nport={}",
                Server::USER,
                Server::PASSWORD,
                server.port()
            ),
        )
        .unwrap();
        let flags = Flags::parse_from(["", "--config.my-cnf", file.to_str().unwrap()]);
        let patience = Patience {
            notice: Duration::from_secs(3),
            deadline: Duration::from_secs(60),
            on_notice: Arc::new(|| ()),
        };
        let mut connection = Connection::open(&flags.args.load().unwrap(), patience).unwrap();
        println!("{} {}", connection.server_version(), connection.transport());
        let rows = connection.query("SELECT 1, NULL").unwrap();
        assert_eq!(rows, [[Some("1".to_owned()), None]]);
    }
}
