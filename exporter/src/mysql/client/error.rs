//! What can go wrong, and what to do about it.

use std::io;
use std::time::Duration;

use crate::health::{Problem, Reason};

/// The error number of `require_secure_transport`.
pub const TLS_REQUIRED: u16 = 3159;
/// That of a wrong password, and of an account's unmet `REQUIRE SSL`.
pub const ACCESS_DENIED: u16 = 1045;
/// MariaDB lets such an account log in, and then refuses each statement.
pub const PASSWORD_EXPIRED: u16 = 1820;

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
    /// The server shares no TLS version or cipher with us.
    #[error("{0}")]
    NoCommonTls(String),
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
    /// This error as a reason label and a log line.
    pub fn problem(&self) -> Problem {
        let reason = match self {
            Self::Config(_) => Reason::Config,
            Self::Dns { .. } => Reason::Dns,
            Self::Connect { cause, .. } => match cause.kind() {
                io::ErrorKind::ConnectionRefused | io::ErrorKind::NotFound => Reason::Refused,
                io::ErrorKind::TimedOut => Reason::Timeout,
                _ => Reason::Unreachable,
            },
            Self::Silent { .. } | Self::Timeout(_) => Reason::Timeout,
            Self::NotMysql(_) => Reason::NotMysql,
            Self::Protocol(_) => Reason::Protocol,
            Self::Lost(_) => Reason::ConnectionLost,
            Self::Tls(_) | Self::NoCommonTls(_) => Reason::Tls,
            Self::Authentication(_) => Reason::AuthMethod,
            Self::Login { code, .. } => refusal(*code).0,
            Self::Query { .. } => Reason::QueryFailed,
        };
        Problem::broken(reason, self.to_string())
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        error.problem()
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

/// The reason and the advice for an error number that ended a login.
fn refusal(code: u16) -> (Reason, &'static str) {
    match code {
        1040 => (
            Reason::TooManyConnections,
            "free a connection or raise max_connections",
        ),
        1203 | 1226 => (
            Reason::TooManyConnections,
            "raise the account's limit, or give the exporter an account of its own",
        ),
        ACCESS_DENIED | 1698 => (
            Reason::AccessDenied,
            "check the user, the password, and the account's host and REQUIRE clause",
        ),
        1130 => (Reason::AccessDenied, "create the account for this host"),
        PASSWORD_EXPIRED | 1862 => (Reason::AccessDenied, "give the account a new password"),
        3118 | 3955 | 4150 | 4151 => (Reason::AccessDenied, "unlock the account"),
        1129 => (
            Reason::HostBlocked,
            "run TRUNCATE performance_schema.host_cache, or FLUSH HOSTS",
        ),
        1251 | 1524 => (
            Reason::AuthMethod,
            "give the account an authentication plugin that the server has loaded",
        ),
        TLS_REQUIRED => (Reason::Tls, "connect with TLS or through the socket"),
        _ => (Reason::LoginFailed, "see the server's error log"),
    }
}
