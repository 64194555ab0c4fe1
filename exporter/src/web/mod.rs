//! HTTP, TLS and authentication. Knows nothing of MySQL.

mod auth;
mod config;
mod pages;
mod policy;
mod server;
mod tls;

use std::io;
use std::path::PathBuf;

pub use server::Server;

/// The web flags.
#[derive(clap::Args, Clone, Debug)]
#[group(id = "web")]
pub struct Args {
    /// Where to serve metrics; :PORT means every interface
    #[arg(
        long = "web.listen-address",
        value_name = "ADDRESS",
        default_value = "127.0.0.1:10104",
        global = true
    )]
    listen_address: String,

    /// Prometheus web configuration file, for TLS and basic authentication
    #[arg(long = "web.config.file", value_name = "FILE", global = true)]
    config_file: Option<PathBuf>,
}

/// What is served. The functions run on the server's one thread, so they must not wait.
pub struct Site {
    /// The body of `/metrics`.
    pub metrics: Box<dyn Fn() -> String + Send + Sync>,
    /// Its media type.
    pub content_type: &'static str,
    /// Rows of plain text for the landing page: a name and a value each.
    pub summary: Box<dyn Fn() -> Vec<(String, String)> + Send + Sync>,
}

/// Why the server cannot start.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The web configuration, or a file that it names, is wrong.
    #[error("cannot use {}: {why}", path.display())]
    Config {
        /// The configuration file.
        path: PathBuf,
        /// What is wrong with it.
        why: String,
    },
    /// The address is malformed, foreign or taken.
    #[error("cannot listen on {address}: {cause}; set --web.listen-address to a free host:port")]
    Listen {
        /// The address as given.
        address: String,
        /// The system's answer.
        cause: io::Error,
    },
    /// The system refused a resource.
    #[error("cannot start the web server: {0}")]
    Start(#[from] io::Error),
}
