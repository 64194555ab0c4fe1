//! `make demo`: from a real server in trouble to a delivered notification, on loopback.

use std::env;
use std::io::{IsTerminal, Write, stdout};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use lab::{
    Alertmanager, Build, Exporter, Load, Notification, Prometheus, Recipe, Scrape, Server,
    StockExporter, Webhook,
};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

const HEADLINE: &str = "InnoDBEmergencyFlushing";
/// The load is calm at the start of each round, and hard for the rest.
const ROUND_SECONDS: u64 = 60;
const CALM_SECONDS: u64 = 10;
const BAR_WIDTH: usize = 40;
/// The sync limit is this far along the bar.
const LIMIT_COLUMN: usize = 35;

fn main() -> ExitCode {
    let interrupted = Arc::new(AtomicBool::new(false));
    let outcome = run(&interrupted);
    println!("\nEverything is stopped. For the dashboards in Grafana, run `make up`.");
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("demo: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(interrupted: &Arc<AtomicBool>) -> Result<()> {
    let binary = lab::tools::exporter_argument()?;
    let seconds = env::var("DEMO_SECONDS")
        .ok()
        .filter(|text| !text.is_empty());
    let seconds = seconds.map(|text| text.parse::<u64>()).transpose();
    let seconds = seconds.context("DEMO_SECONDS must be a whole number")?;
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(interrupted))?;
    }

    let build = Build::preferred();
    println!("Starting {build} with 24 MiB of redo and a low I/O capacity ...");
    let server = Server::builder(build).recipe(Recipe::Waves).start()?;
    println!("Starting the three exporters, Prometheus and Alertmanager ...");
    let exporter = Exporter::watch(binary, &server)?;
    let (mysqld, node) = (StockExporter::mysqld(&server)?, StockExporter::node(&[])?);
    let webhook = Webhook::start()?;
    let alertmanager = Alertmanager::start(&webhook.url)?;
    let prometheus = Prometheus::builder()
        .target("mysqlio", &exporter.address, &[("instance", "demo")])
        .target("mysqld", &mysqld.address, &[])
        .target("node", &node.address, &[])
        .rules("alerts/rules.yml")
        .rules("alerts/advice.yml")
        .alertmanager(&alertmanager)
        .start()?;
    prometheus.wait_for_series("mysqlio_up")?;

    println!("\n  {:17} {}", build.to_string(), server.address());
    println!("  mysqlio_exporter  http://{}/metrics", exporter.address);
    println!("  mysqld_exporter   http://{}/metrics", mysqld.address);
    println!("  node_exporter     http://{}/metrics", node.address);
    println!("  Prometheus        {}", prometheus.url);
    println!("  Alertmanager      http://{}", alertmanager.address);
    let (client, socket) = (build.client(), server.socket());
    let login = format!("--no-defaults -uroot -S {}", socket.display());
    println!("  To log in         {} {login}", client.display());
    println!("\nCheckpoint age; emergency flushing starts at the | mark. Ctrl-C ends the demo.\n");

    let started = Instant::now();
    let calm_seconds = seconds.map_or(CALM_SECONDS, |all| CALM_SECONDS.min(all / 4));
    let (mut load, mut first_episode, mut notified) = (None::<(bool, Load)>, None, false);
    let mut screen = Screen::default();
    while !interrupted.load(Ordering::Relaxed) {
        let elapsed = started.elapsed().as_secs();
        if seconds.is_some_and(|seconds| elapsed >= seconds) {
            break;
        }
        let hard = elapsed % ROUND_SECONDS >= calm_seconds;
        if load.as_ref().is_none_or(|(was_hard, _)| *was_hard != hard) {
            let options: &[&str] = if hard {
                &["--threads=8"]
            } else {
                &["--rate=20"]
            };
            load = Some((hard, Load::start(&server, options)?));
        }
        let scrape = exporter.scrape()?;
        if scrape.episodes() > Some(0.0) {
            first_episode.get_or_insert_with(Instant::now);
        }
        for notification in webhook.notifications.try_iter() {
            notified |= notification.field("alertname") == HEADLINE;
            screen.announce(&notification, first_episode);
        }
        screen.draw(elapsed, hard, &scrape)?;
        sleep(Duration::from_millis(100));
    }
    ensure!(
        notified || seconds.is_none(),
        "no {HEADLINE} notification came"
    );
    Ok(())
}

/// One line that is redrawn on a terminal, and a line a second elsewhere.
#[derive(Default)]
struct Screen {
    last_second: Option<u64>,
}

impl Screen {
    fn draw(&mut self, second: u64, hard: bool, scrape: &Scrape) -> Result<()> {
        let age = scrape.get("mysqlio_checkpoint_age_bytes");
        let limit = scrape.limit("sync");
        let share = age.zip(limit).map(|(age, limit)| age / limit);
        let filled = (share.unwrap_or(0.0) * LIMIT_COLUMN as f64) as usize;
        let bar: String = (0..BAR_WIDTH)
            .map(|column| match column {
                LIMIT_COLUMN => '|',
                _ if column < filled => '#',
                _ => '.',
            })
            .collect();
        let percent = share.map_or("   ?".to_owned(), |share| format!("{:3.0}%", share * 100.0));
        let episodes = scrape.episodes();
        let (load, episodes) = (if hard { "hard" } else { "calm" }, episodes.unwrap_or(0.0));
        let line = format!("{second:4} s  {load} load  {bar} {percent}  episodes: {episodes}");
        if stdout().is_terminal() {
            print!("\r{line}");
        } else if self.last_second.replace(second) != Some(second) {
            println!("{line}");
        }
        Ok(stdout().flush()?)
    }

    fn announce(&self, notification: &Notification, first_episode: Option<Instant>) {
        let name = notification.field("alertname");
        let status = notification.alert["status"].as_str().unwrap_or_default();
        print!("\n\nAlertmanager delivered {name} ({status})");
        if let Some(episode) = first_episode.filter(|_| name == HEADLINE && status == "firing") {
            let delay = (notification.arrived - episode).as_secs_f64();
            print!(", {delay:.1} s after the first episode");
        }
        println!(":\n\n  {}\n", notification.field("summary"));
        println!("  {}\n", notification.field("description").trim());
        println!("  Runbook: {}\n", notification.field("runbook_url"));
    }
}
