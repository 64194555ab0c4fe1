//! Scores the detector against each server's own counters.
//!
//! usage: bench-detector EXPORTER [EPISODES [VERSION...]]

mod score;

use std::env;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use lab::{Build, Exporter, Recipe, Server, Session};
use score::{Counted, Poll, Score};

const POLL: Duration = Duration::from_millis(50);
const LONGEST_RUN: Duration = Duration::from_secs(1200);
/// The load comes in bursts. Left running on a fast disk, it is one endless episode with no calm to
/// judge. The lists' lengths share no factor, so bursts meet the exporter's samples at every phase.
const BURST_SECONDS: [f64; 5] = [0.3, 0.5, 0.8, 1.2, 1.9];
const PAUSE_SECONDS: [f64; 4] = [1.1, 1.7, 2.3, 3.1];
const HEALTHY_RUN: Duration = Duration::from_secs(20);

/// The server's own evidence, from its monitors.
struct Oracle {
    session: Session,
    build: Build,
    block_bytes: f64,
    emergency_work: Option<f64>,
}

impl Oracle {
    /// Whether sync flushing or waiting went on since the last call, and whether the age is at the
    /// block limit, where writers stop without any counter moving.
    fn poll(&mut self) -> Result<(bool, bool)> {
        let rows = self.session.query(
            "SELECT NAME, COUNT FROM information_schema.INNODB_METRICS WHERE NAME IN \
             ('buffer_flush_sync_total_pages', 'buffer_flush_sync_waits', 'log_on_file_space_waits', \
             'log_lsn_current', 'log_lsn_last_checkpoint', 'log_lsn_buf_pool_oldest')",
        )?;
        let count = |name: &str| {
            rows.iter().find(|row| row[0] == name)?[1]
                .parse::<f64>()
                .ok()
        };
        let work = ["buffer_flush_sync_waits", "log_on_file_space_waits"].map(count);
        let sync_pages = count("buffer_flush_sync_total_pages").context("no sync monitor")?;
        let work = sync_pages + work.iter().flatten().sum::<f64>();
        let rose = self
            .emergency_work
            .replace(work)
            .is_some_and(|before| work > before);

        let (tail, share) = match self.build {
            Build::Mysql57 => ("log_lsn_buf_pool_oldest", 1.0),
            Build::Mariadb => ("log_lsn_last_checkpoint", 1.0),
            _ => ("log_lsn_last_checkpoint", 0.99),
        };
        let (head, tail) = count("log_lsn_current")
            .zip(count(tail))
            .context("no LSN monitors")?;
        Ok((rose, tail > 0.0 && head - tail >= share * self.block_bytes))
    }
}

/// Runs the load until `is_enough` says so, polling the oracle and the exporter side by side.
fn run(
    binary: &str,
    build: Build,
    recipe: Recipe,
    is_enough: impl Fn(&[Poll], Duration) -> bool,
) -> Result<(Score, f64)> {
    let server = Server::builder(build).recipe(recipe);
    let server = server.option("--innodb-monitor-enable=all").start()?;
    let exporter = Exporter::watch(binary, &server)?;
    let first = exporter.wait_until("limits", 30, |now| now.limit("block").is_some())?;
    let mut oracle = Oracle {
        session: server.session()?,
        build,
        block_bytes: first.limit("block").unwrap_or_default(),
        emergency_work: None,
    };
    let load = server.load()?;
    let bursts = BURST_SECONDS
        .iter()
        .cycle()
        .zip(PAUSE_SECONDS.iter().cycle());
    let mut turns = bursts.flat_map(|(burst, pause)| [(true, *burst), (false, *pause)]);
    // The first burst gives sysbench time to connect.
    let mut next_turn = Instant::now() + Duration::from_secs(2);
    let (started, mut polls, mut counted) = (Instant::now(), Vec::new(), Vec::new());
    let mut ending = None;
    // The exporter gets two seconds more, to close the interval that holds the last episode.
    while ending.is_none_or(|at: Instant| at.elapsed() < Duration::from_secs(2)) {
        let next = Instant::now() + POLL;
        if recipe == Recipe::Waves
            && Instant::now() >= next_turn
            && let Some((running, seconds)) = turns.next()
        {
            load.set_running(running)?;
            next_turn += Duration::from_secs_f64(seconds);
        }
        if ending.is_none() {
            let (rose, blocked) = oracle.poll()?;
            let at = started.elapsed().as_secs_f64();
            polls.push(Poll { at, rose, blocked });
            ending = is_enough(&polls, started.elapsed()).then(Instant::now);
        }
        let scrape = exporter.scrape()?;
        let seconds = |state| scrape.seconds_in(state).unwrap_or_default();
        counted.push(Counted {
            at: started.elapsed().as_secs_f64(),
            all: scrape
                .get("mysqlio_flush_state_seconds_total")
                .unwrap_or_default(),
            emergency: seconds("sync") + seconds("blocked"),
        });
        sleep(next - Instant::now());
    }
    let episodes = exporter
        .scrape()?
        .episodes()
        .context("no episode counter")?;
    Ok((Score::new(&polls, &counted), episodes))
}

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    let binary = &lab::tools::exporter_argument()?;
    let wanted: usize = args.get(1).map_or(Ok(100), |text| text.parse())?;
    let chosen = |build: &Build| args.len() <= 2 || args[2..].contains(&build.version().to_owned());

    println!(
        "| Server | Run | Episodes | Found | Calm time flagged | Emergency time, ours ÷ true \
         | Episodes counted | Counted when healthy |\n|---|---|---|---|---|---|---|---|"
    );
    let mut missed = Vec::new();
    for build in Build::ALL
        .into_iter()
        .filter(chosen)
        .filter(|build| !build.skipped())
    {
        let (waves, counted) = run(binary, build, Recipe::Waves, |polls, elapsed| {
            score::episodes(polls).len() >= wanted || elapsed > LONGEST_RUN
        })?;
        let (healthy, false_episodes) = run(binary, build, Recipe::Healthy, |_, elapsed| {
            elapsed > HEALTHY_RUN
        })?;
        ensure!(
            healthy.episodes == 0,
            "{build} was not healthy on the healthy recipe"
        );
        let found = waves.found as f64 / waves.episodes as f64;
        let flagged = waves.false_seconds / waves.calm_seconds;
        println!(
            "| {build} | {:.0} s | {} | {:.0}% | {:.1}% | {:.2} | {counted} | {false_episodes} |",
            waves.calm_seconds + waves.true_seconds,
            waves.episodes,
            100.0 * found,
            100.0 * flagged,
            waves.flagged_seconds / waves.true_seconds,
        );
        if !(waves.episodes >= wanted && found >= 0.97 && flagged <= 0.05 && false_episodes == 0.0)
        {
            missed.push(build.to_string());
        }
    }
    ensure!(missed.is_empty(), "targets missed on {}", missed.join(", "));
    Ok(())
}
