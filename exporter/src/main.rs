//! Reads the command line and wires the parts together.

mod check;
mod reference;

use std::error::Error;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use log::LevelFilter;
use mysqlio_exporter::mysql::client;
use mysqlio_exporter::{host, metrics, sampler, summary, web};

/// Prometheus exporter that shows when storage holds MySQL back.
#[derive(Parser)]
#[command(name = "mysqlio_exporter", version, mut_args = |flag| flag.global(true))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    mysqld: client::Args,
    #[command(flatten)]
    web: web::Args,
    #[command(flatten)]
    host: host::Args,
    /// Count tablespaces hourly, on a second connection. It takes seconds at a million tables
    #[arg(long = "collector.tablespaces")]
    tablespaces: bool,
    /// What to log: error, warn, info or debug
    #[arg(long = "log.level", value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,
}

#[derive(Subcommand)]
enum Command {
    /// Say what works with these flags. The status is 0 if emergency flushing can be detected
    Check,
    /// Print the reference of flags and metrics
    #[command(hide = true)]
    Reference,
}

fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        eprintln!("mysqlio_exporter: {error}");
        ExitCode::from(2)
    })
}

fn run(cli: Cli) -> Result<ExitCode, Box<dyn Error>> {
    if let Some(Command::Reference) = cli.command {
        reference::print(&Cli::command());
        return Ok(ExitCode::SUCCESS);
    }
    if cli.command.is_none() {
        let mut logger = env_logger::Builder::new();
        logger
            .filter_level(cli.log_level)
            .format_target(false)
            .init();
    }
    let address = cli.mysqld.load()?.address();
    // Before there is a second thread: capabilities are dropped for each thread by itself.
    let host = sampler::host::Sampler::new(cli.host)?;
    let server = match cli.command {
        None => web::Server::bind(&cli.web)?,
        Some(_) => {
            let detectable = check::run(&cli.mysqld, &address, host, cli.tablespaces);
            return Ok(ExitCode::from(u8::from(!detectable)));
        }
    };

    log::info!(
        "mysqlio_exporter {} watches {address}",
        env!("CARGO_PKG_VERSION")
    );
    let (published, stopper) = sampler::threads::start(&cli.mysqld, host, cli.tablespaces)?;
    let for_summary = published.clone();
    server.serve(web::Site {
        metrics: Box::new(move || published.read(metrics::render).into_text()),
        content_type: metrics::exposition::CONTENT_TYPE,
        summary: Box::new(move || for_summary.read(|server, host, _| summary::rows(server, host))),
    })?;
    stopper.stop();
    Ok(ExitCode::SUCCESS)
}
