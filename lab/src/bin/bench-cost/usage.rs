//! CPU time while both exporters are scraped every 15 s.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use lab::{Exporter, Server, StockExporter};

const SCRAPE_INTERVAL: Duration = Duration::from_secs(15);

/// Scrapes over a kept connection, as Prometheus does, but asks for no compression, which would
/// cost the peer more than us.
pub struct Scraper {
    agent: ureq::Agent,
    url: String,
}

impl Scraper {
    pub fn new(address: &str) -> Self {
        Self {
            agent: lab::agent(),
            url: format!("http://{address}/metrics"),
        }
    }

    pub fn scrape(&self) -> Result<()> {
        let mut response = self.agent.get(&self.url).call()?;
        ensure!(
            response.status() == 200,
            "{}: {}",
            self.url,
            response.status()
        );
        response.body_mut().read_to_vec()?;
        Ok(())
    }
}

/// CPU time in a minute.
pub struct Usage {
    pub own_milliseconds: f64,
    pub peer_milliseconds: f64,
    /// Of the server's thread for our connection.
    pub mysqld_milliseconds: f64,
}

impl Usage {
    /// Measures over this many scrapes, after one that warms both exporters up.
    pub fn measure(
        server: &Server,
        ours: &Exporter,
        peer: &StockExporter,
        scrapes: u32,
    ) -> Result<Self> {
        let user = Server::USER;
        let find = format!(
            "SELECT THREAD_OS_ID FROM performance_schema.threads WHERE PROCESSLIST_USER = '{user}'"
        );
        let thread = server.sql(&find)?.parse()?;
        let times = || -> Result<_> {
            let in_mysqld = server.process()?.thread_cpu_time(thread)?;
            Ok([
                ours.process.cpu_time()?,
                peer.process.cpu_time()?,
                in_mysqld,
            ])
        };
        let scrapers = [&ours.address, &peer.address].map(|address| Scraper::new(address));
        let scrape_and_wait = || -> Result<()> {
            let next = Instant::now() + SCRAPE_INTERVAL;
            scrapers.iter().try_for_each(Scraper::scrape)?;
            sleep(next - Instant::now());
            Ok(())
        };

        scrape_and_wait()?;
        let (before, started) = (times()?, Instant::now());
        (0..scrapes).try_for_each(|_| scrape_and_wait())?;
        let (after, minutes) = (times()?, started.elapsed().as_secs_f64() / 60.0);
        let each_minute =
            |index: usize| (after[index] - before[index]).as_secs_f64() * 1000.0 / minutes;
        Ok(Self {
            own_milliseconds: each_minute(0),
            peer_milliseconds: each_minute(1),
            mysqld_milliseconds: each_minute(2),
        })
    }
}
