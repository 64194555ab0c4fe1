//! The host's metrics.

use super::exposition::{Exposition, declare};
use crate::host::cgroup::Unit;
use crate::host::cpu;
use crate::host::interrupts::Route;
use crate::host::storage::{Device, Filesystem, OPERATIONS};
use crate::sampler::host::Snapshot;

declare! {
    HOST_INFO: Gauge "mysqlio_host_info" ["nodename", "kernel"]
        "The host that mysqld runs on, named as in node_uname_info.";
    KERNEL_VERSION: Gauge "mysqlio_host_kernel_version" []
        "The kernel's version as major * 1000 + minor.";
    MEMORY: Gauge "mysqlio_host_memory_bytes" []
        "The host's RAM.";
    SWAP_INS: Counter "mysqlio_host_swap_in_pages_total" []
        "Pages read back from swap, by any process.";
    SERVERS: Gauge "mysqlio_host_mysqld_processes" []
        "MySQL and MariaDB servers on the host. Absent where processes are hidden.";
    IRQBALANCE: Gauge "mysqlio_host_irqbalance_running" []
        "Whether irqbalance runs. Absent where processes are hidden.";
    CPU_SECONDS: Counter "mysqlio_cpu_seconds_total" ["cpu", "mode"]
        "Time of each online CPU: user (with nice), system, interrupt (irq and softirq) and idle (with iowait and steal).";
    INTERRUPTS: Counter "mysqlio_interrupts_total" ["cpu", "class", "routing"]
        "Storage and network interrupts of each online CPU. Routing is local for a disk with a queue per CPU, else shared.";
    SKEW: Gauge "mysqlio_interrupt_skew_ratio" ["class"]
        "How shared interrupts fell over the last 5 minutes: 0 evenly, 1 all on one CPU. Absent with one CPU or at most 100 a second.";
    RECEIVE_QUEUES: Gauge "mysqlio_network_receive_queues" ["device"]
        "Receive queues of each physical interface that is up.";
    RPS: Gauge "mysqlio_network_rps_enabled" ["device"]
        "Whether receive packet steering is set on any of the interface's queues.";
    MOUNT_INFO: Gauge "mysqlio_mount_info" ["role", "mountpoint", "fstype"]
        "The filesystem that holds the data, redo, doublewrite or binlog files.";
    MOUNT_OPTION: Gauge "mysqlio_mount_option_enabled" ["mountpoint", "option"]
        "Whether barrier, discard, dioread_nolock or data_journal is in force, where the filesystem has it.";
    STRIPE_UNIT: Gauge "mysqlio_mount_stripe_unit_bytes" ["mountpoint"]
        "The RAID chunk that the filesystem aligns to; 0 for none. Absent for a striped ext4, which does not show it.";
    DISK_INFO: Gauge "mysqlio_disk_info" ["mountpoint", "device", "kind", "leaf"]
        "Each block device under the filesystem, named as by node_exporter. Leaves are whole disks.";
    DISK_OPERATIONS: Counter "mysqlio_disk_operations_total" ["device", "operation"]
        "Reads and writes completed by each of MySQL's disks, for any process.";
    DISK_SECONDS: Counter "mysqlio_disk_operation_seconds_total" ["device", "operation"]
        "The time of those requests, added up. Divided by their count it is a mean.";
    QUEUE_INFO: Gauge "mysqlio_disk_queue_info" ["device", "scheduler", "write_cache"]
        "The disk's I/O scheduler and cache mode. A label is empty where unknown.";
    NR_REQUESTS: Gauge "mysqlio_disk_nr_requests" ["device"]
        "Requests that may wait in each of the disk's queues.";
    RQ_AFFINITY: Gauge "mysqlio_disk_rq_affinity" ["device"]
        "Where completions run: 0 on the interrupted CPU, 1 near the CPU that asked, 2 on it.";
    READ_AHEAD: Gauge "mysqlio_disk_read_ahead_bytes" ["device"]
        "The disk's read-ahead, which direct I/O does not use.";
    RAID_CHUNK: Gauge "mysqlio_raid_chunk_bytes" ["device", "level"]
        "The chunk of each striped md array under MySQL's files.";
    ALLOCATOR: Gauge "mysqlio_mysqld_allocator_info" ["allocator"]
        "mysqld's memory allocator: system, jemalloc, tcmalloc, mimalloc or unknown.";
    SWAP: Gauge "mysqlio_mysqld_swap_bytes" []
        "How much of mysqld is swapped out.";
    MEMORY_LIMIT: Gauge "mysqlio_mysqld_memory_limit_bytes" []
        "The tightest cgroup limit on mysqld's memory. Absent if there is none.";
    IOPS_LIMIT: Gauge "mysqlio_mysqld_io_limit_iops" ["device", "operation"]
        "The tightest cgroup limit on mysqld's requests a second. Disk statistics do not show its waits.";
    THROUGHPUT_LIMIT: Gauge "mysqlio_mysqld_io_limit_bytes_per_second" ["device", "operation"]
        "The tightest cgroup limit on mysqld's throughput.";
    DISK_DURATION: Histogram "mysqlio_disk_io_duration_seconds" ["device", "operation"]
        "Time of each request to MySQL's disks from queueing to completion. Needs --collector.disk-latency.";
}

/// Adds the host's series.
pub fn render(snapshot: &Snapshot, out: &mut Exposition) {
    render_system(snapshot, out);
    render_cpus(snapshot, out);
    for filesystem in &snapshot.storage.filesystems {
        render_filesystem(filesystem, out);
    }
    let devices = snapshot.storage.devices();
    for device in &devices {
        render_device(device, out);
    }
    render_requests(snapshot, out);
    render_process(snapshot, &devices, out);
}

fn render_system(snapshot: &Snapshot, out: &mut Exposition) {
    let system = &snapshot.system;
    if let (Some(nodename), Some(kernel)) = (&system.nodename, &system.kernel) {
        out.add(&HOST_INFO, &[nodename, kernel], true);
    }
    out.add(&KERNEL_VERSION, &[], system.kernel_version());
    out.add(&MEMORY, &[], system.memory_bytes);
    out.add(&SWAP_INS, &[], snapshot.swap_in_pages);
    out.add(&SERVERS, &[], snapshot.census.server_count());
    out.add(&IRQBALANCE, &[], snapshot.census.irqbalance_running());
    for interface in snapshot.interfaces.iter() {
        out.add(
            &RECEIVE_QUEUES,
            &[&interface.name],
            interface.receive_queues,
        );
        out.add(&RPS, &[&interface.name], interface.rps_enabled);
    }
}

fn render_cpus(snapshot: &Snapshot, out: &mut Exposition) {
    for (cpu, seconds) in &snapshot.cpu_seconds {
        let cpu = cpu.to_string();
        for (mode, &seconds) in cpu::MODES.iter().zip(seconds) {
            out.add(&CPU_SECONDS, &[&cpu, mode], seconds);
        }
    }
    let Some(interrupts) = &snapshot.interrupts else {
        return;
    };
    for (cpu, counts) in &interrupts.counts {
        let cpu = cpu.to_string();
        for (route, &count) in Route::ALL.iter().zip(counts) {
            let (class, routing) = route.labels();
            out.add(&INTERRUPTS, &[&cpu, class, routing], count);
        }
    }
    for (route, skew) in interrupts.skew {
        out.add(&SKEW, &[route.labels().0], skew);
    }
}

fn render_filesystem(filesystem: &Filesystem, out: &mut Exposition) {
    let mountpoint = &*filesystem.mountpoint;
    for role in &filesystem.roles {
        out.add(
            &MOUNT_INFO,
            &[role.name(), mountpoint, &filesystem.fstype],
            true,
        );
    }
    for &(option, enabled) in &filesystem.options {
        out.add(&MOUNT_OPTION, &[mountpoint, option], enabled);
    }
    out.add(&STRIPE_UNIT, &[mountpoint], filesystem.stripe_unit_bytes);
    for device in &filesystem.devices {
        let leaf = device.queue.is_some().to_string();
        out.add(
            &DISK_INFO,
            &[mountpoint, &device.name, device.kind, &leaf],
            true,
        );
    }
}

fn render_device(device: &Device, out: &mut Exposition) {
    let name = &*device.name;
    if let Some((level, chunk_bytes)) = &device.raid {
        out.add(&RAID_CHUNK, &[name, level], *chunk_bytes);
    }
    if let Some(queue) = &device.queue {
        let scheduler = queue.scheduler.as_deref().unwrap_or_default();
        let write_cache = queue.write_cache.as_deref().unwrap_or_default();
        out.add(&QUEUE_INFO, &[name, scheduler, write_cache], true);
        out.add(&NR_REQUESTS, &[name], queue.nr_requests);
        out.add(&RQ_AFFINITY, &[name], queue.rq_affinity);
        out.add(&READ_AHEAD, &[name], queue.read_ahead_bytes);
    }
}

fn render_requests(snapshot: &Snapshot, out: &mut Exposition) {
    for (index, operation) in OPERATIONS.into_iter().enumerate() {
        for disk in &snapshot.activity {
            out.add(
                &DISK_OPERATIONS,
                &[&disk.device, operation],
                disk.operations[index],
            );
            out.add(
                &DISK_SECONDS,
                &[&disk.device, operation],
                disk.seconds[index],
            );
        }
        for (device, histograms) in &snapshot.durations {
            out.add_histogram(&DISK_DURATION, &[device, operation], &histograms[index]);
        }
    }
}

fn render_process(snapshot: &Snapshot, devices: &[&Device], out: &mut Exposition) {
    let Some(process) = &snapshot.process else {
        return;
    };
    out.add(&ALLOCATOR, &[process.allocator], true);
    out.add(&SWAP, &[], process.swap_bytes);
    out.add(&MEMORY_LIMIT, &[], process.limits.memory_bytes);
    for ((number, operation, unit), &limit) in &process.limits.io {
        let metric = match unit {
            Unit::Operations => &IOPS_LIMIT,
            Unit::Bytes => &THROUGHPUT_LIMIT,
        };
        if let Some(device) = devices
            .iter()
            .find(|device| device.number.as_ref() == Some(number))
        {
            out.add(metric, &[&device.name, operation], limit);
        }
    }
}
