//! Follows the advice on redo size, and counts the emergencies that remain.
//!
//! usage: bench-advice EXPORTER [VERSION...]

use std::env;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use lab::{Adviser, Build, Exporter, Recipe, Scrape, Server, Signal, Targets, tools};

const MEBIBYTE: f64 = 1024.0 * 1024.0;
/// How long the stalling server is watched before its advice is read.
const WINDOW_SECONDS: u64 = 90;
const LONGEST_RUN: Duration = Duration::from_secs(3600);
const WRITTEN: &str = "mysqlio_redo_written_bytes_total";
const CAPACITY: &str = "mysqlio_redo_capacity_bytes";
const EPISODES: &str = "mysqlio_emergency_flush_episodes_total";

/// Reads a size as a summary spells it, such as `768MiB` or `1.25GiB`.
fn mebibytes(size: &str) -> Result<f64> {
    match size.strip_suffix("GiB") {
        Some(number) => Ok(number.parse::<f64>()? * 1024.0),
        None => Ok(size.trim_end_matches("MiB").parse()?),
    }
}

fn value(scrape: &Scrape, selector: &str) -> Result<f64> {
    scrape.get(selector).context(selector.to_owned())
}

/// Stalls a server, gives it the suggested redo, and adds its row.
fn follow(binary: &str, build: Build, table: &mut Targets) -> Result<()> {
    let mut server = Server::builder(build).recipe(Recipe::Waves).start()?;
    let exporter = Exporter::watch(binary, &server)?;
    let adviser = Adviser::start(&exporter, WINDOW_SECONDS)?;
    let load = server.load()?;
    sleep(Duration::from_secs(WINDOW_SECONDS));
    let suggestion = adviser.wait_for_suggestion("InnoDBRedoLogTooSmall")?;
    let stalling = exporter.scrape()?;
    drop((load, adviser));

    let size = mebibytes(&suggestion).context(suggestion)?;
    server.stop(Signal::TERM)?;
    for option in build.redo_options(size as u64) {
        server.add_option(option);
    }
    server.start_again()?;
    let first = exporter.wait_until("the new size", 120, |now| {
        now.get(CAPACITY) == Some(size * MEBIBYTE) && now.get(WRITTEN).is_some()
    })?;
    let rise =
        |now: &Scrape, selector| anyhow::Ok(value(now, selector)? - value(&first, selector)?);

    let _load = server.load()?;
    let (started, mut last, mut peak) = (Instant::now(), first.clone(), 0.0_f64);
    while rise(&last, WRITTEN)? < 2.0 * size * MEBIBYTE {
        ensure!(started.elapsed() < LONGEST_RUN, "{build} writes too slowly");
        sleep(Duration::from_secs(2));
        last = exporter.wait_until("a sample", 60, |now| now.get(WRITTEN).is_some())?;
        let age = last.get("mysqlio_checkpoint_age_peak_bytes");
        let share = age.zip(last.limit("sync")).map(|(age, limit)| age / limit);
        peak = peak.max(share.unwrap_or_default());
    }
    let seconds = started.elapsed().as_secs_f64();
    let unseen = rise(
        &last,
        r#"mysqlio_flush_state_seconds_total{state="unknown"}"#,
    )?;
    ensure!(unseen < seconds / 20.0, "{build} was unseen for {unseen} s");

    let episodes = rise(&last, EPISODES)?;
    let written = rise(&last, WRITTEN)? / MEBIBYTE;
    let cells: [&str; 7] = [
        &build.to_string(),
        &format!("{:.0} MiB", value(&stalling, CAPACITY)? / MEBIBYTE),
        &value(&stalling, EPISODES)?.to_string(),
        &format!("{size} MiB"),
        &format!("{written:.0} MiB in {seconds:.0} s"),
        &format!("{:.0}%", 100.0 * peak),
        &episodes.to_string(),
    ];
    table.row(&cells, "0", episodes == 0.0);
    Ok(())
}

fn main() -> Result<()> {
    let binary = tools::exporter_argument()?;
    let versions: Vec<String> = env::args().skip(2).collect();
    let mut table = Targets::new(&[
        "Server",
        "Redo before",
        "Episodes before",
        "Suggested redo",
        "Then written",
        "Peak age, of the sync limit",
        "Episodes then",
    ]);
    for build in [Build::Mysql84, Build::Mariadb] {
        let chosen = versions.is_empty() || versions.iter().any(|name| name == build.version());
        if chosen && !build.skipped() {
            follow(&binary, build, &mut table)?;
        }
    }
    table.finish()
}
