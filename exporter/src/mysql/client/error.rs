//! What can go wrong, and what to do about it.

use std::io;
use std::time::Duration;

use crate::health::Problem;

/// The error number of `require_secure_transport`.
pub const TLS_REQUIRED: u16 = 3159;

/// Why a connect or a query failed. Its text says what to do and never holds a password.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The flags or a file that they name are wrong.
    #[error("{0}")]
    Config(String),
    /// The host name has no address.
    #[error("cannot resolve {host}: {cause}; check the host name and DNS")]
    Dns {
        /// The name that was looked up.
        host: String,
        /// The resolver's answer.
        cause: io::Error,
    },
    /// No connection came about.
    #[error("cannot connect to {address}: {cause}; {}", connect_advice(cause))]
    Connect {
        /// What was dialled.
        address: String,
        /// The kernel's answer.
        cause: io::Error,
    },
    /// The peer accepted the connection and said nothing.
    #[error(
        "{address} sent no greeting within {waited:.0?}; the server is stalled, or this is not a MySQL port"
    )]
    Silent {
        /// What was dialled.
        address: String,
        /// The deadline that passed.
        waited: Duration,
    },
    /// The server stopped answering.
    #[error("no answer within {0:.0?}; the server or the network is stalled")]
    Timeout(Duration),
    /// The peer speaks another protocol.
    #[error("{0} does not speak the classic MySQL protocol; check the port")]
    NotMysql(String),
    /// The peer greeted as MySQL and then broke the protocol or one of our limits.
    #[error("the server sent {0}; check any proxy in between")]
    Protocol(&'static str),
    /// The connection ended.
    #[error("the connection ended: {0}; see the server's error log if this repeats")]
    Lost(String),
    /// TLS could not be set up as asked.
    #[error("{0}")]
    Tls(String),
    /// The account logs in by a method that we cannot or may not use.
    #[error("{0}")]
    Authentication(String),
    /// The server refused the login.
    #[error("{message} (error {code}); {}", refusal(*code).1)]
    Login {
        /// The server's error number.
        code: u16,
        /// The server's text.
        message: String,
    },
    /// The server refused a statement. The connection can still be used.
    #[error("{message} (error {code})")]
    Query {
        /// The server's error number.
        code: u16,
        /// The server's text.
        message: String,
    },
}

impl Error {
    /// The server's error number, if it refused the login or a statement.
    pub fn server_code(&self) -> Option<u16> {
        match self {
            Self::Login { code, .. } | Self::Query { code, .. } => Some(*code),
            _ => None,
        }
    }

    /// This error as a reason label and a log line.
    pub fn problem(&self) -> Problem {
        let reason = match self {
            Self::Config(_) => "config",
            Self::Dns { .. } => "dns",
            Self::Connect { cause, .. } => match cause.kind() {
                io::ErrorKind::ConnectionRefused | io::ErrorKind::NotFound => "refused",
                io::ErrorKind::TimedOut => "timeout",
                _ => "unreachable",
            },
            Self::Silent { .. } | Self::Timeout(_) => "timeout",
            Self::NotMysql(_) => "not_mysql",
            Self::Protocol(_) => "protocol",
            Self::Lost(_) => "connection_lost",
            Self::Tls(_) => "tls",
            Self::Authentication(_) => "auth_method",
            Self::Login { code, .. } => refusal(*code).0,
            Self::Query { .. } => "query_failed",
        };
        Problem::broken(reason, self.to_string())
    }
}

fn connect_advice(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::ConnectionRefused | io::ErrorKind::NotFound => {
            "check that the server runs and listens there"
        }
        io::ErrorKind::PermissionDenied => "let the exporter's system user open it",
        _ => "check the address, the network and any firewall",
    }
}

/// The reason label and the advice for an error number that ended a login.
fn refusal(code: u16) -> (&'static str, &'static str) {
    match code {
        1040 => (
            "too_many_connections",
            "free a connection or raise max_connections",
        ),
        1203 | 1226 => (
            "too_many_connections",
            "raise the account's limit, or give the exporter an account of its own",
        ),
        1045 | 1698 => (
            "access_denied",
            "check the user, the password, and the account's host and REQUIRE clause",
        ),
        1130 => ("access_denied", "create the account for this host"),
        1820 | 1862 => ("access_denied", "give the account a new password"),
        3118 | 3955 | 4150 | 4151 => ("access_denied", "unlock the account"),
        1129 => (
            "host_blocked",
            "run TRUNCATE performance_schema.host_cache, or FLUSH HOSTS",
        ),
        1251 | 1524 => (
            "auth_method",
            "give the account an authentication plugin that the server has loaded",
        ),
        TLS_REQUIRED => ("tls", "connect with TLS or through the socket"),
        _ => ("login_failed", "see the server's error log"),
    }
}
