//! The throughput of a running load, with the exporter running and stopped in turns.

use std::fmt;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;
use lab::{Exporter, Server, Signal};

const PAIRS: usize = 20;
/// Student's t for a 95% interval from that many pairs.
const T: f64 = 2.093;
/// Long enough to hold each kind of sample that the exporter takes every few seconds.
const TURN: Duration = Duration::from_secs(5);

/// With the exporter ÷ without: the mean over the pairs, and its 95% interval.
pub struct Ratio {
    mean: f64,
    margin: f64,
}

impl Ratio {
    pub fn is_noise(&self) -> bool {
        (self.mean - 1.0).abs() <= self.margin
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} ± {:.3}", self.mean, self.margin)
    }
}

pub fn compare(server: &Server, exporter: &Exporter) -> Result<Ratio> {
    let mut session = server.session()?;
    let mut commits = || -> Result<f64> {
        Ok(session.query("SHOW GLOBAL STATUS LIKE 'Com_commit'")?[0][1].parse()?)
    };
    let mut turn = |running: bool| -> Result<f64> {
        exporter
            .process
            .signal(if running { Signal::CONT } else { Signal::STOP })?;
        let (before, started) = (commits()?, Instant::now());
        sleep(TURN);
        if running {
            exporter.scrape()?;
        }
        Ok((commits()? - before) / started.elapsed().as_secs_f64())
    };
    let mut ratios = Vec::new();
    for pair in 0..PAIRS {
        // The order alternates, so that a drift cancels out. The last turn leaves it running.
        let with_first = pair % 2 == 0;
        let ratio = turn(with_first)? / turn(!with_first)?;
        ratios.push(if with_first { ratio } else { 1.0 / ratio });
    }
    let count = ratios.len() as f64;
    let mean = ratios.iter().sum::<f64>() / count;
    let variance = ratios
        .iter()
        .map(|ratio| (ratio - mean).powi(2))
        .sum::<f64>()
        / (count - 1.0);
    let margin = T * (variance / count).sqrt();
    Ok(Ratio { mean, margin })
}
