//! Requests and their time per disk.

use std::collections::BTreeMap;
use std::time::Instant;

use super::Device;
use crate::host::{counter, files};

/// The values of the `operation` label, in the order of each pair of figures.
pub const OPERATIONS: [&str; 2] = ["read", "write"];
/// Reads, writes, and the milliseconds of each, in a disk's `stat` file.
const COLUMNS: [usize; 4] = [0, 4, 3, 7];

/// What a disk has done since boot.
#[derive(Debug)]
pub struct Activity {
    /// The disk's name.
    pub device: String,
    /// Completed requests.
    pub operations: [u64; 2],
    /// Their time from queueing to completion, added up.
    pub seconds: [f64; 2],
}

#[derive(Debug)]
struct Meter {
    read: Instant,
    latest: [u64; 4],
    totals: [u64; 4],
}

/// Keeps the totals rising: the kernel's milliseconds wrap within days on a busy disk.
#[derive(Debug, Default)]
pub struct Meters(BTreeMap<String, Meter>);

impl Meters {
    /// Reads one disk. `None` if the kernel does not count its requests.
    pub fn read(&mut self, disk: &Device, now: Instant) -> Option<Activity> {
        disk.queue.as_ref().filter(|queue| queue.counted)?;
        let stat = files::text(disk.directory.join("stat"))?;
        let fields = stat
            .split_ascii_whitespace()
            .map(|field| field.parse().ok());
        let fields: Vec<u64> = fields.collect::<Option<_>>()?;
        let fields: &[u64; 8] = fields.first_chunk()?;
        let meter = self.0.entry(disk.name.clone()).or_insert(Meter {
            read: now,
            latest: [0; 4],
            totals: [0; 4],
        });
        let latest = COLUMNS.map(|column| fields[column]);
        for ((total, before), value) in meter.totals.iter_mut().zip(meter.latest).zip(latest) {
            *total += counter::increase(before, value, now - meter.read);
        }
        (meter.read, meter.latest) = (now, latest);
        let [reads, writes, reading, writing] = meter.totals;
        Some(Activity {
            device: disk.name.clone(),
            operations: [reads, writes],
            seconds: [reading, writing].map(|milliseconds| milliseconds as f64 / 1000.0),
        })
    }
}
