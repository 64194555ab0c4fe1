//! The processes that matter: mysqld and irqbalance.

use std::path::{Path, PathBuf};

use super::files;

/// Not a prefix match, which would take in `mysqld_safe` and `mysqld_exporter`.
const SERVER_NAMES: [&str; 5] = [
    "mysqld",
    "mariadbd",
    "mysqld-debug",
    "mysqld.bin",
    "mysqld.real",
];
const ALLOCATORS: [&str; 3] = ["jemalloc", "tcmalloc", "mimalloc"];

/// One look through the process list.
#[derive(Debug, Default)]
pub struct Processes {
    /// The database servers that can be seen.
    pub servers: Vec<Process>,
    irqbalance_seen: bool,
    /// No process is hidden. `hidepid` and a PID namespace both hide the kernel's own threads too.
    pub complete: bool,
}

impl Processes {
    /// Reads every process's name.
    pub fn read(procfs: &Path) -> Self {
        let mut processes = Self::default();
        for entry in files::names(procfs) {
            let Ok(pid) = entry.parse() else { continue };
            let directory = procfs.join(entry);
            match files::text(directory.join("comm")).as_deref() {
                Some("kthreadd") => processes.complete = true,
                Some("irqbalance") => processes.irqbalance_seen = true,
                Some(name) if SERVER_NAMES.contains(&name) => {
                    let process = start_ticks(&directory).map(|start_ticks| Process {
                        pid,
                        directory,
                        start_ticks,
                    });
                    processes.servers.extend(process);
                }
                _ => {}
            }
        }
        processes
    }

    /// Unknown if it was not seen and processes are hidden.
    pub fn irqbalance_running(&self) -> Option<bool> {
        (self.complete || self.irqbalance_seen).then_some(self.irqbalance_seen)
    }

    /// Unknown if processes are hidden.
    pub fn server_count(&self) -> Option<u64> {
        self.complete.then_some(self.servers.len() as u64)
    }
}

/// A database server's process.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Process {
    /// Its number in the procfs that is read.
    pub pid: u32,
    /// Its directory there.
    pub directory: PathBuf,
    /// Tells it from a later process with the same number.
    start_ticks: u64,
}

impl Process {
    /// Whether it still runs.
    pub fn is_alive(&self) -> bool {
        start_ticks(&self.directory) == Some(self.start_ticks)
    }

    /// How much of it is swapped out. `None` once it has ended.
    pub fn swap_bytes(&self) -> Option<u64> {
        files::kibibytes_field(&files::text(self.directory.join("status"))?, "VmSwap:")
    }

    /// The allocator that it has loaded or else, if it says, was built with.
    pub fn allocator(&self, malloc_library: Option<&str>) -> &'static str {
        let mut mapped_anything = false;
        let loaded = files::find_line(self.directory.join("maps"), |line| {
            mapped_anything = true;
            let file = &line[memchr::memrchr(b'/', line)? + 1..];
            allocator_named(file.strip_prefix(b"lib")?)
        });
        let system = mapped_anything || malloc_library == Some("system");
        (loaded.ok().flatten())
            .or_else(|| allocator_named(malloc_library?.as_bytes()))
            .unwrap_or(if system { "system" } else { "unknown" })
    }

    /// When it started.
    pub fn seconds_after_boot(&self) -> f64 {
        self.start_ticks as f64 / rustix::param::clock_ticks_per_second() as f64
    }

    /// Whether it has a PID namespace of its own. Unknown before Linux 4.1.
    pub fn is_contained(&self) -> Option<bool> {
        Some(namespace_ids(&self.directory)?.len() > 1)
    }

    /// Whether it has a thread that it knows by this number.
    pub fn has_thread(&self, id: u32) -> Option<bool> {
        let tasks = self.directory.join("task");
        let listed = tasks.join(id.to_string()).exists();
        match self.is_contained() {
            None => listed.then_some(true),
            Some(false) => Some(listed),
            Some(true) => {
                let inner_id = |task: &String| namespace_ids(&tasks.join(task))?.pop();
                Some(
                    files::names(&tasks)
                        .iter()
                        .any(|task| inner_id(task) == Some(id)),
                )
            }
        }
    }
}

fn allocator_named(text: &[u8]) -> Option<&'static str> {
    ALLOCATORS
        .into_iter()
        .find(|name| text.starts_with(name.as_bytes()))
}

/// A task's number in each PID namespace, from the outermost inwards.
fn namespace_ids(task: &Path) -> Option<Vec<u32>> {
    let status = files::text(task.join("status"))?;
    let ids = files::field(&status, "NSpid:")?.split_ascii_whitespace();
    ids.map(|id| id.parse().ok()).collect()
}

/// `None` once the process has ended. The main thread's file saves the kernel a sum over threads.
fn start_ticks(directory: &Path) -> Option<u64> {
    let main_thread = directory.join("task").join(directory.file_name()?);
    let stat = files::text(main_thread.join("stat"))?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    fields.next().filter(|&state| state != "Z")?;
    fields.nth(18)?.parse().ok()
}
