//! Measures one reading of a large host's interrupts, with its scrape, beside node_exporter.
//!
//! usage: MYSQLIO_NEWEST=1 bench-interrupts EXPORTER

mod table;

use std::thread::sleep;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use lab::{Exporter, Process, StockExporter, http_get, wait_for};
use table::{CPUS, Fill, Table};

const LINES: u64 = 1500;
const ROUNDS: u64 = 5;
/// Ample for our exporter to publish what it has read, and well short of its next reading.
const SETTLE: Duration = Duration::from_millis(500);

struct Cost {
    /// The whole process's CPU time in the median round.
    milliseconds: f64,
    peak_mebibytes: f64,
    /// Those with a `cpu` label.
    series: usize,
}

/// Runs `round`, which returns an exposition, once to warm up and then [`ROUNDS`] times.
fn measure(process: &Process, mut round: impl FnMut(u64) -> Result<String>) -> Result<Cost> {
    let text = round(0)?;
    let mut times = Vec::new();
    for number in 1..=ROUNDS {
        let before = process.cpu_time()?;
        round(number)?;
        times.push(process.cpu_time()? - before);
    }
    times.sort();
    Ok(Cost {
        milliseconds: times[times.len() / 2].as_secs_f64() * 1e3,
        peak_mebibytes: process.memory("VmHWM")? as f64 / f64::from(1 << 20),
        series: text.lines().filter(|line| line.contains("{cpu=")).count(),
    })
}

fn bytes_read(process: &Process) -> Option<u64> {
    let io = fs::read_to_string(format!("/proc/{}/io", process.pid())).ok()?;
    io.lines().next()?.strip_prefix("rchar: ")?.parse().ok()
}

fn ours(binary: &str, table: &Table) -> Result<Cost> {
    let dir = table.path().display();
    let mut command = Exporter::command(binary, &format!("unix://{dir}/no-server"));
    command.arg("--collector.host=on");
    command.args([
        format!("--path.procfs={dir}"),
        format!("--path.sysfs={dir}"),
    ]);
    table.show(0)?;
    let exporter = Exporter::spawn(&mut command)?;
    let process = &exporter.process;
    exporter.wait_until("the first reading", 60, |now| {
        now.get("mysqlio_interrupts_total").is_some()
    })?;
    measure(process, |round| {
        // It reads on its own clock, and polling it by scrapes would add to its cost.
        let start = bytes_read(process);
        let (bytes, sum) = match round {
            0 => return Ok(exporter.scrape()?.text),
            _ => table.show(round)?,
        };
        let goal = start.map(|start| start + bytes);
        wait_for("a reading", 60, || {
            (bytes_read(process) >= goal).then_some(())
        })?;
        sleep(SETTLE);
        let scrape = exporter.scrape()?;
        let found = scrape.get("mysqlio_interrupts_total");
        ensure!(found == Some(sum as f64), "{found:?} interrupts, not {sum}");
        Ok(scrape.text)
    })
}

fn peer(table: &Table) -> Result<Cost> {
    let node = StockExporter::node(&[
        "--collector.disable-defaults",
        "--web.disable-exporter-metrics",
        "--collector.interrupts",
        "--no-collector.interrupts.include-zeros",
        &format!("--path.procfs={}", table.path().display()),
    ])?;
    let cost = measure(&node.process, |round| {
        table.show(round)?;
        http_get(&format!("http://{}/metrics", node.address))
    })?;
    ensure!(cost.series >= LINES as usize, "{}", node.process.log());
    Ok(cost)
}

/// Prints a row whose `figure` may be at most `limit`, and returns whether it is.
fn row(what: &str, [ours, peer]: [String; 2], figure: f64, limit: f64, unit: &str) -> bool {
    let holds = figure <= limit;
    let digits = if figure < 1.0 { 4 } else { 1 };
    let verdict = if holds { "met" } else { "MISSED" };
    println!(
        "| {what} | {ours} | {peer} | {figure:.digits$}{unit} | ≤ {limit}{unit} | {verdict} |"
    );
    holds
}

fn main() -> Result<()> {
    let binary = env::args().nth(1).context("name the exporter's binary")?;
    let both = |fill| -> Result<[Cost; 2]> {
        let table = Table::new(LINES, fill, ROUNDS)?;
        Ok([ours(&binary, &table)?, peer(&table)?])
    };
    let (dense, sparse) = (both(Fill::Dense)?, both(Fill::Sparse)?);
    let tenfold = ours(&binary, &Table::new(10 * LINES, Fill::Dense, ROUNDS)?)?;

    let time = |cost: &Cost| format!("{:.1} ms", cost.milliseconds);
    let cpu = |what, costs: &[Cost; 2], limit| {
        let ratio = costs[0].milliseconds / costs[1].milliseconds;
        row(what, costs.each_ref().map(time), ratio, limit, "×")
    };
    let memory = dense
        .each_ref()
        .map(|c| format!("{:.1} MiB", c.peak_mebibytes));
    let series = dense.each_ref().map(|cost| cost.series.to_string());
    let per_cpu = dense[0].series as f64 / CPUS as f64;
    let growth = tenfold.milliseconds / dense[0].milliseconds;
    let alone = [time(&tenfold), "not run".to_owned()];
    println!(
        "| One reading and scrape, {CPUS} CPUs × {LINES} lines | mysqlio | node_exporter | Result | Target | |"
    );
    println!("|---|---|---|---|---|---|");
    let met = [
        cpu("Every cell non-zero: CPU", &dense, 0.01),
        row(
            "Every cell non-zero: peak RSS",
            memory,
            dense[0].peak_mebibytes,
            16.0,
            " MiB",
        ),
        row(
            "Every cell non-zero: series",
            series,
            per_cpu,
            8.0,
            " a CPU",
        ),
        cpu("One CPU a line: CPU", &sparse, 0.1),
        row(
            "Ten times the lines: CPU against the first row's",
            alone,
            growth,
            10.0,
            "×",
        ),
    ];
    ensure!(met.iter().all(|&met| met), "a target was missed");
    Ok(())
}
