//! `mysqlio_exporter check`: takes one sample and says what works.

use std::time::Instant;

use mysqlio_exporter::mysql::client;
use mysqlio_exporter::sampler::snapshot::Snapshot;
use mysqlio_exporter::sampler::{Shared, host, server, tablespaces};
use mysqlio_exporter::summary;

/// Prints the findings, and returns whether emergency flushing can be detected.
pub fn run(
    args: &client::Args,
    address: &str,
    mut host: host::Sampler,
    count_tablespaces: bool,
) -> bool {
    let snapshot = Shared::new(Snapshot::new(Instant::now()));
    let mut sampler = server::Sampler::new(args.clone(), snapshot.clone());
    sampler.step();
    let host = host.sample(sampler.mysqld(), Instant::now());
    if count_tablespaces {
        tablespaces::step(args, &snapshot);
    } else {
        tablespaces::note_disabled(&snapshot);
    }

    let snapshot = snapshot.lock();
    let login = sampler.session().map(|session| {
        let account = session.account().replace(char::is_control, " ");
        format!(" as {account} ({})", session.connection().transport())
    });
    let mut rows = vec![(
        "address".to_owned(),
        address.to_owned() + &login.unwrap_or_default(),
    )];
    rows.extend(summary::rows(&snapshot, Some(&host)));
    let width = rows
        .iter()
        .map(|(heading, _)| heading.len())
        .max()
        .unwrap_or_default();
    for (heading, text) in rows {
        println!("{heading:width$}  {text}");
    }
    let detectable = snapshot.checkpoint.limits.is_some();
    let verdict = if detectable { "can" } else { "CANNOT" };
    println!("\nEmergency flushing {verdict} be detected.");
    detectable
}
