//! A fleet made of copies of two real servers: a healthy one, and one in a storm.

use std::collections::BTreeMap;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use lab::{Build, Exporter, Recipe, Scrape, Server};

use crate::remote_write::{Label, Sample, TimeSeries, send};

pub const SERVERS: usize = 1000;
pub const SECONDS: u64 = 3600;
const CPUS: usize = 8;
const SCRAPE_SECONDS: u64 = 15;
/// Prometheus refuses samples an hour older than its newest, so time goes forward in slices.
const SLICES: u64 = 4;
/// The data goes on this far past the start of the writing, to stay fresh while it is queried.
const AHEAD_SECONDS: u64 = 420;

/// A series' labels, its name among them; its first value; and its rise with each scrape.
struct Trend {
    labels: BTreeMap<String, String>,
    first: f64,
    rise: f64,
}

/// Two scrapes of a server under load, extended to [`CPUS`] CPUs, with its `up` and a replica's lag.
fn record(binary: &str, recipe: Recipe) -> Result<Vec<Trend>> {
    let server = Server::builder(Build::Mysql84).recipe(recipe).start()?;
    let exporter = Exporter::watch(binary, &server)?;
    let _load = server.load()?;
    let scrape = || {
        sleep(Duration::from_secs(SCRAPE_SECONDS));
        exporter.scrape()
    };
    let (before, after) = (scrape()?, scrape()?);
    let others = "up 1\nmysql_slave_status_seconds_behind_source 3\n";
    let mut trends = Vec::new();
    for series in Scrape::parse(after.text + others)?.series {
        let mut earlier = before.series.iter();
        let earlier = earlier.find(|it| (&it.name, &it.labels) == (&series.name, &series.labels));
        let rise = earlier
            .filter(|_| series.is_counter())
            .map_or(0.0, |earlier| series.value - earlier.value);
        let copies = match series.label("cpu") {
            "" => 1,
            "0" => CPUS,
            _ => 0,
        };
        for cpu in 0..copies {
            let mut labels = series.labels.clone();
            labels.insert("__name__".to_owned(), series.name.clone());
            labels
                .entry("cpu".to_owned())
                .and_modify(|label| *label = cpu.to_string());
            trends.push(Trend {
                labels,
                first: series.value,
                rise,
            });
        }
    }
    Ok(trends)
}

pub struct Fleet {
    healthy: Vec<Trend>,
    storm: Vec<Trend>,
}

impl Fleet {
    pub fn record(binary: &str) -> Result<Self> {
        Ok(Self {
            healthy: record(binary, Recipe::Healthy)?,
            storm: record(binary, Recipe::Storm)?,
        })
    }

    /// Writes the last hour. One server in 20 is in a storm.
    pub fn write_to(&self, url: &str) -> Result<()> {
        let start = SystemTime::UNIX_EPOCH.elapsed()?.as_secs() - SECONDS;
        let scrapes = (SECONDS + AHEAD_SECONDS) / SCRAPE_SECONDS / SLICES;
        for (slice, server) in (0..SLICES).flat_map(|slice| (0..SERVERS).map(move |n| (slice, n))) {
            let trends = if server % 20 == 0 {
                &self.storm
            } else {
                &self.healthy
            };
            let series = trends.iter().map(|trend| {
                let mut labels = trend.labels.clone();
                labels.insert("cluster".to_owned(), format!("site{}", server % 3));
                labels.insert("job".to_owned(), "mysqlio".to_owned());
                labels.insert("instance".to_owned(), format!("db{server}:10104"));
                let samples = (slice * scrapes..(slice + 1) * scrapes).map(|scrape| Sample {
                    // Uneven rises: a straight line would compress, and be read, better than real data.
                    value: trend.first
                        + trend.rise * (scrape as f64 + (scrape * scrape % 7) as f64 / 10.0),
                    milliseconds: ((start + scrape * SCRAPE_SECONDS) * 1000) as i64,
                });
                TimeSeries {
                    labels: labels
                        .into_iter()
                        .map(|(name, value)| Label { name, value })
                        .collect(),
                    samples: samples.collect(),
                }
            });
            send(url, series.collect())?;
        }
        Ok(())
    }
}
