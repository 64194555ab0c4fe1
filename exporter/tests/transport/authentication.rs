//! Each way to prove a password.

use anyhow::Result;
use lab::{Build, Server};
use mysqlio_exporter::mysql::client::Error;

use crate::{accepted, connect, installed, refused, socket, start, tcp};

/// Creates the account `name`, and returns the option that logs in as it.
fn account(server: &Server, name: &str, method: &str) -> Result<String> {
    let password = Server::PASSWORD;
    let identified = match server.build() {
        Build::Mariadb => format!("VIA {method} USING PASSWORD('{password}')"),
        _ => format!("WITH {method} BY '{password}'"),
    };
    server.sql(&format!("CREATE USER {name}@'%' IDENTIFIED {identified}"))?;
    Ok(format!("user={name}"))
}

#[test]
fn a_cold_cache_and_each_method_of_mysql_by_socket_tcp_and_tls() -> Result<()> {
    for build in installed(&[Build::Mysql84]) {
        let builder = Server::builder(build).redo(32);
        let server = builder.option("--mysql-native-password=ON").start()?;
        let plain = format!("{}\nssl-mode=DISABLED", tcp(&server));
        let key = server.dir().join("data/public_key.pem");
        let pinned = format!("{plain}\nserver-public-key-path={}", key.display());
        let ways = [
            (socket(&server), ""),
            (plain.clone(), ""),
            (pinned, ""),
            (tcp(&server), "TLSv1.3"),
        ];
        for method in [
            "caching_sha2_password",
            "sha256_password",
            "mysql_native_password",
        ] {
            let user = account(&server, method, method)?;
            for (way, tls) in &ways {
                // This empties the cache, as a restart does.
                server.sql("FLUSH PRIVILEGES")?;
                for _cold_then_warm in 0..2 {
                    assert_eq!(accepted(&format!("{way}\n{user}")), *tls);
                }
                let wrong = format!("{way}\n{user}\npassword=wrong");
                refused(&wrong, "access_denied", "check the user");
            }
        }

        // A token is not given away by another method either.
        let ca = format!("ssl-ca={}", server.dir().join("data/ca.pem").display());
        for method in ["caching_sha2_password", "sha256_password"] {
            server.sql("FLUSH PRIVILEGES")?;
            let token = format!("user={method}\nenable-cleartext-plugin");
            for way in [&plain, &tcp(&server)] {
                refused(
                    &format!("{way}\n{token}"),
                    "auth_method",
                    "ssl-mode VERIFY_CA",
                );
            }
            accepted(&format!("{}\n{token}\n{ca}", tcp(&server)));
        }

        // A pinned key is used, and the server's own is not asked for.
        let other = lab::Certificates::new()?;
        other.openssl("genrsa -out rsa.key 2048")?;
        other.openssl("rsa -in rsa.key -pubout -out rsa.pem")?;
        server.sql("FLUSH PRIVILEGES")?;
        let pin = format!("server-public-key-path={}", other.path("rsa.pem").display());
        refused(&format!("{plain}\n{pin}"), "access_denied", "1045");
        let long = format!("{plain}\npassword={}", "x".repeat(214));
        refused(&long, "auth_method", "too long");

        server.sql("ALTER USER exporter@'%' IDENTIFIED BY ''")?;
        for (way, tls) in &ways {
            assert_eq!(accepted(&format!("{way}\npassword=")), *tls);
        }
        server.sql("ALTER USER exporter@'%' ACCOUNT LOCK")?;
        refused(&format!("{plain}\npassword="), "access_denied", "unlock");
    }
    Ok(())
}

#[test]
fn each_method_of_mariadb() -> Result<()> {
    let server = start(Build::Mariadb)?;
    server.sql("INSTALL SONAME 'auth_ed25519'")?;
    for (name, method) in [
        ("native", "mysql_native_password"),
        ("edwards", "ed25519"),
        ("either", "unix_socket OR ed25519"),
    ] {
        let user = account(&server, name, method)?;
        for way in [tcp(&server), socket(&server)] {
            accepted(&format!("{way}\n{user}"));
            connect(&format!("{way}\n{user}\npassword=wrong")).unwrap_err();
        }
    }
    Ok(())
}

#[test]
fn a_shortened_option_is_named_with_its_line() {
    refused("pass=\"x\"", "config", "line 4: pass is short for password");
    refused("loose_sock=/s", "config", "is short for socket");
}

#[test]
fn awkward_passwords_log_in() -> Result<()> {
    let server = start(Build::preferred())?;
    for (in_sql, in_file) in [
        ("a?b&c@d/e:f%41=g", "a?b&c@d/e:f%41=g"),
        (r#" a#b\\c"d "#, r#"' a#b\\c"d ' # a note"#),
        ("pässwörd${HOME}", "pässwörd${HOME}"),
    ] {
        let alter = format!("SET NAMES utf8mb4; ALTER USER exporter@'%' IDENTIFIED BY '{in_sql}'");
        server.sql(&alter)?;
        accepted(&format!("{}\npassword={in_file}", tcp(&server)));
    }
    Ok(())
}

/// Only this build ships a plugin that asks for clear text and needs no outside service.
#[test]
fn clear_text_needs_a_request_and_a_safe_channel() -> Result<()> {
    for build in installed(&[Build::Mysql57]) {
        let plugins = format!("--plugin-dir={}/lib/plugin", build.basedir().display());
        let server = Server::builder(build).option(plugins).start()?;
        let password = Server::PASSWORD;
        server.sql(&format!(
            "INSTALL PLUGIN cleartext_plugin_server SONAME 'auth_test_plugin.so';
             INSTALL PLUGIN test_plugin_server SONAME 'auth_test_plugin.so';
             CREATE USER token@'%' IDENTIFIED WITH cleartext_plugin_server AS '{password}';
             CREATE USER foreigner@'%' IDENTIFIED WITH test_plugin_server"
        ))?;
        let [socket, tcp] = [socket(&server), tcp(&server)].map(|way| way + "\nuser=token");
        refused(&socket, "auth_method", "add enable-cleartext-plugin");
        accepted(&format!("{socket}\nenable-cleartext-plugin"));
        let off = format!("{socket}\nenable_cleartext_plugin=OFF");
        refused(&off, "auth_method", "add enable-cleartext-plugin");
        let open = format!("{tcp}\nenable-cleartext-plugin");
        refused(&open, "auth_method", "needs the socket, or ssl-mode");
        let foreign = format!("{tcp}\nuser=foreigner");
        refused(&foreign, "auth_method", "logs in by auth_test_plugin");
    }
    Ok(())
}

#[test]
fn ipv6_and_the_socket_reach_the_server() -> Result<()> {
    if std::net::TcpListener::bind("[::1]:0").is_err() {
        return lab::skip::machine("this host has no IPv6 loopback");
    }
    let builder = Server::builder(Build::preferred()).redo(32);
    let server = builder.option("--bind-address=::1").start()?;
    let mut connection = connect(&format!("host=::1\nport={}", server.port()))?;
    let rows = connection.query("SELECT NULL, '', 'é', REPEAT('x', 70000)")?;
    let long = "x".repeat(70_000);
    let expected = [None, Some(""), Some("é"), Some(&long)];
    assert_eq!(rows, [expected.into_iter().collect()]);
    assert_eq!(connection.peer_pid(), None);
    refused(&tcp(&server), "refused", "check that the server runs");

    let mut connection = connect(&socket(&server))?;
    assert_eq!(connection.peer_pid(), Some(server.process()?.pid()));
    let error = connection.query("SELECT * FROM mysql.user").unwrap_err();
    assert!(matches!(error, Error::Query { code: 1142, .. }), "{error}");
    let error = connection.query("SELECT REPEAT('x', 5 << 20)").unwrap_err();
    assert!(error.to_string().contains("past the size limit"), "{error}");
    Ok(())
}
