//! Time per CPU, from `/proc/stat`.

use std::collections::BTreeMap;
use std::path::Path;

use super::files;
use crate::health::Problem;

/// The modes that the kernel's are folded into.
pub const MODES: [&str; 4] = ["user", "system", "interrupt", "idle"];

/// Seconds in each of [`MODES`], by online CPU.
pub type Seconds = Vec<(u32, [f64; 4])>;

/// Clock ticks that never fall, although the kernel's idle and iowait can.
#[derive(Debug, Default, Clone, Copy)]
struct Ticks {
    highest: u64,
    total: u64,
}

impl Ticks {
    /// A small step back is waited out. A large one comes from CPU hotplug and is a new start.
    fn advance(&mut self, now: u64, per_second: u64) -> u64 {
        if now >= self.highest || self.highest - now > 3 * per_second {
            self.total += now.saturating_sub(self.highest);
            self.highest = now;
        }
        self.total
    }
}

/// Remembers each CPU's time between readings.
#[derive(Debug, Default)]
pub struct Clocks(BTreeMap<u32, [Ticks; 4]>);

impl Clocks {
    /// Reads the CPUs that are online.
    pub fn read(&mut self, procfs: &Path) -> Result<Seconds, Problem> {
        let path = procfs.join("stat");
        let per_second = rustix::param::clock_ticks_per_second();
        let mut seconds = Seconds::new();
        let read = files::find_line(&path, |line| {
            if let Some((cpu, ticks)) = parse(line) {
                let clocks = self.0.entry(cpu).or_default();
                let total = |mode: usize| clocks[mode].advance(ticks[mode], per_second);
                let totals: [u64; 4] = std::array::from_fn(total);
                seconds.push((cpu, totals.map(|total| total as f64 / per_second as f64)));
            }
            (!line.starts_with(b"cpu")).then_some(())
        });
        read.map_err(|cause| files::unreadable(&path, cause))?;
        if seconds.is_empty() {
            return Err(files::unreadable(&path, "it lists no CPU"));
        }
        Ok(seconds)
    }
}

fn parse(line: &[u8]) -> Option<(u32, [u64; 4])> {
    let mut words = str::from_utf8(line).ok()?.split_ascii_whitespace();
    let cpu = words.next()?.strip_prefix("cpu")?.parse().ok()?;
    let mut next = || words.next()?.parse::<u64>().ok();
    // Guest time, which follows these, is already part of user and nice.
    let (user, nice, system, idle) = (next()?, next()?, next()?, next()?);
    let (iowait, irq, softirq, steal) = (next()?, next()?, next()?, next()?);
    let ticks = [user + nice, system, irq + softirq, idle + iowait + steal];
    Some((cpu, ticks))
}
