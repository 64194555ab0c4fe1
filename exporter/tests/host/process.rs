//! Whether the server runs here, and the facts of its process.

use std::sync::Arc;
use std::time::Duration;

use mysqlio_exporter::machine::Mode;
use mysqlio_exporter::server::host;
use mysqlio_exporter::server::placement::{Placement, unasked};

use crate::tree::{Host, PID, labels, scrape, values};

/// The process whose facts are reported. Each made-up one has swapped out its number in KiB.
fn reported(host: &mut Host) -> Option<u32> {
    let swapped = host.sample().get("mysqlio_mysqld_swap_bytes");
    swapped.map(|bytes| bytes as u32 / 1024)
}

fn assert_remote(mut host: Host) {
    assert_eq!(host.sample().text, "");
    for collector in ["host", "interrupts", "disks"] {
        assert_eq!(host.problem(collector), Some("remote"));
    }
}

#[test]
fn nothing_is_reported_when_off_or_before_the_first_contact() {
    for (mode, reason) in [(Mode::Off, "disabled"), (Mode::Auto, "no_server")] {
        let mut host = Host::new(mode);
        assert_eq!(host.sample().text, "");
        assert_eq!(host.problem("host"), Some(reason));
    }
}

#[test]
fn a_clone_with_the_same_name_age_and_threads_is_remote() {
    let mut host = Host::with_server();
    host.server().client_port = Some(40001);
    assert_remote(host);
}

#[test]
fn a_local_server_that_has_a_client_on_the_same_port_is_not_ours() {
    let mut host = Host::with_server();
    host.server().thread_id = None;
    host.server().uptime_seconds = 500;
    assert_remote(host);
}

#[test]
fn a_tunnel_that_ends_in_a_clones_socket_is_remote() {
    for peer_pid in [None, Some(800)] {
        let mut host = Host::with_server();
        host.start_process(800, "ssh", 100);
        host.server().client_port = None;
        host.server().peer_pid = peer_pid;
        assert_remote(host);
    }
}

#[test]
fn a_socket_shared_with_our_container_leads_to_a_server_of_this_name_and_age() {
    let mut host = Host::with_server();
    host.server().client_port = None;
    host.server().peer_pid = Some(0);
    assert_eq!(reported(&mut host), Some(PID));
    host.server().hostname = "db2".into();
    assert_remote(host);
}

#[test]
fn a_failover_to_another_host_ends_the_reports() {
    let mut host = Host::with_server();
    assert_eq!(reported(&mut host), Some(PID));
    host.server().client_port = Some(40001);
    assert_remote(host);
}

#[test]
fn servers_that_started_together_are_told_apart_by_thread_or_by_socket() {
    let mut host = Host::with_server();
    host.start_process(600, "mariadbd", 100);
    host.accept_connection("600");
    assert_eq!(reported(&mut host), Some(PID));
    host.server().thread_id = None;
    assert_eq!(reported(&mut host), None);
    assert_eq!(host.problem("host"), None, "either way it runs here");
    host.server().client_port = None;
    host.server().peer_pid = Some(600);
    assert_eq!(reported(&mut host), Some(600));
}

#[test]
fn a_container_is_found_by_its_inner_thread_after_a_long_entry_point() {
    let mut host = Host::with_server();
    host.write(
        &format!("proc/{PID}/status"),
        "NSpid:\t700\t1\nVmSwap:\t700 kB\n",
    );
    host.write(&format!("proc/{PID}/task/750/status"), "NSpid:\t750\t48\n");
    host.server().hostname = "3f2a9c".into();
    host.server().uptime_seconds = 700;
    host.server().thread_id = Some(48);
    assert_eq!(reported(&mut host), Some(PID));
}

#[test]
fn a_hidden_server_in_our_pod_gives_the_host_but_no_guesses() {
    let mut host = Host::with_server();
    host.remove("proc/2");
    host.remove(&format!("proc/{PID}"));
    host.accept_connection("self");
    let scrape = host.sample();
    assert_eq!(scrape.get("mysqlio_host_info"), Some(1.0));
    for unknown in [
        "host_irqbalance_running",
        "host_mysqld_processes",
        "mysqld_swap_bytes",
        "mount_info",
    ] {
        assert_eq!(scrape.get(&format!("mysqlio_{unknown}")), None);
    }
    assert_eq!(host.problem("disks"), Some("no_process"));

    host.write("root/var/lib/mysql/ibdata1", "");
    assert_eq!(host.sample_after(60).get("mysqlio_mount_info"), Some(1.0));
}

#[test]
fn a_connection_that_the_first_look_missed_is_found_by_the_second() {
    let mut host = Host::with_server();
    host.write(&format!("proc/{PID}/net/tcp"), "");
    assert_eq!(reported(&mut host), None);
    host.accept_connection(&PID.to_string());
    assert_eq!(reported(&mut host), Some(PID));
}

#[test]
fn a_server_that_cannot_be_asked_is_told_from_others_by_its_command_line() {
    let host = Host::new(Mode::Auto);
    let owner = rustix::process::geteuid().as_raw();
    let listener =
        |port: u16| format!("0: 0100007F:{port:04X} 00000000:0000 0A 0:0 0:0 0 {owner}\n");
    host.write("proc/self/net/tcp", [3306, 3307].map(listener).concat());
    let start = |pid, options: &str| {
        host.start_process(pid, "mysqld", 100);
        host.write(
            &format!("proc/{pid}/cmdline"),
            format!("mysqld\0--datadir=/data{options}"),
        );
    };
    let found = |port: u16, seconds| {
        let (address, now) = (
            format!("127.0.0.1:{port}"),
            host.now + Duration::from_secs(seconds),
        );
        unasked::describe(&host.placement.machine, &address, now)?.peer_pid
    };
    start(600, "");
    start(601, "\0--port=3307");
    assert_eq!([found(3306, 0), found(3307, 0)], [Some(600), Some(601)]);
    start(602, "");
    assert_eq!([found(3306, 5), found(3307, 5)], [None, Some(601)]);
}

#[test]
fn the_disks_stay_while_the_server_is_down() {
    let mut host = Host::with_server();
    host.sample();
    host.remove(&format!("proc/{PID}"));
    for seconds in [5, 60, 600] {
        let scrape = host.sample_after(seconds);
        assert_eq!(scrape.get("mysqlio_disk_operations_total"), Some(30.0));
        assert_eq!(scrape.get("mysqlio_mysqld_allocator_info"), None);
    }
}

#[test]
fn the_allocator_is_unknown_unless_it_can_be_read() {
    let libc = "7f-8f r-xp 0 08:01 5 /opt/jemalloc/libc.so.6\n";
    let jemalloc = "7f-8f r-xp 0 08:01 6 /usr/lib/libjemalloc.so.2\n";
    for (maps, variable, allocator) in [
        (None, None, "unknown"),
        (None, Some("tcmalloc gperftools 2.9"), "tcmalloc"),
        (None, Some("system"), "system"),
        (Some(libc), None, "system"),
        (Some(jemalloc), Some("system"), "jemalloc"),
    ] {
        let mut host = Host::with_server();
        if let Some(maps) = maps {
            host.write(&format!("proc/{PID}/maps"), maps);
        }
        host.server().malloc_library = variable.map(String::from);
        assert_eq!(
            labels(
                &host.sample(),
                "mysqlio_mysqld_allocator_info",
                &["allocator"]
            ),
            [allocator]
        );
    }
}

#[test]
fn the_tightest_cgroup_limit_counts_wherever_it_is_set() {
    let mut host = Host::with_server();
    host.write(
        &format!("proc/{PID}/cgroup"),
        "1:net_cls:/\n0::/db.slice/mysql.service\n",
    );
    host.write("sys/fs/cgroup/db.slice/memory.max", "8000\n");
    host.write(
        "sys/fs/cgroup/db.slice/io.max",
        "8:0 rbps=max wbps=9000 riops=max wiops=100\n7:0 riops=1\n",
    );
    host.write("sys/fs/cgroup/db.slice/mysql.service/memory.max", "max\n");
    host.write(
        "sys/fs/cgroup/db.slice/mysql.service/io.max",
        "8:0 rbps=max wbps=max riops=50 wiops=200\n",
    );
    host.write(
        "sys/fs/cgroup/db.slice/io.stat",
        "8:16 rbytes=1 wbytes=60 rios=1 wios=1\n8:0 rbytes=2 wbytes=35 rios=30 wios=40\n",
    );
    host.write(
        "sys/fs/cgroup/db.slice/mysql.service/io.stat",
        "8:0 rbytes=2 wbytes=5 rios=3 wios=4\n",
    );
    let scrape = host.sample();
    // Each use is that of the limited disk, in the group that sets the limit.
    assert_eq!(
        values(&scrape, "mysqlio_mysqld_io_limit_used_operations_total"),
        [3.0, 40.0]
    );
    assert_eq!(
        values(&scrape, "mysqlio_mysqld_io_limit_used_bytes_total"),
        [35.0]
    );
    assert_eq!(
        scrape.get("mysqlio_mysqld_memory_limit_bytes"),
        Some(8000.0)
    );
    assert_eq!(
        values(&scrape, "mysqlio_mysqld_io_limit_iops"),
        [50.0, 100.0]
    );
    let throughput = r#"mysqlio_mysqld_io_limit_bytes_per_second{device="sda",operation="write"}"#;
    assert_eq!(scrape.get(throughput), Some(9000.0));
}

#[test]
fn version_1_cgroups_are_read_too() {
    let mut host = Host::with_server();
    host.write(
        &format!("proc/{PID}/cgroup"),
        "7:blkio:/a/b\n4:memory:/a\n0::/\n",
    );
    host.write(
        "sys/fs/cgroup/memory/a/memory.limit_in_bytes",
        "9223372036854771712\n",
    );
    host.write(
        "sys/fs/cgroup/blkio/a/blkio.throttle.read_iops_device",
        "8:0 10\n",
    );
    host.write(
        "sys/fs/cgroup/blkio/a/b/blkio.throttle.write_iops_device",
        "8:0 300\n",
    );
    host.write(
        "sys/fs/cgroup/blkio/a/b/blkio.throttle.io_serviced",
        "8:0 Read 7\n8:0 Write 9\n8:0 Total 16\nTotal 16\n",
    );
    let scrape = host.sample();
    assert_eq!(
        values(&scrape, "mysqlio_mysqld_io_limit_used_operations_total"),
        [9.0]
    );
    assert_eq!(scrape.get("mysqlio_mysqld_memory_limit_bytes"), None);
    assert_eq!(values(&scrape, "mysqlio_mysqld_io_limit_iops"), [300.0]);
}

#[test]
fn our_own_containers_limit_is_not_taken_for_the_servers() {
    for group in ["0::/../mysql.service\n", "0::/system.slice/mysql.service\n"] {
        let mut host = Host::with_server();
        host.write(&format!("proc/{PID}/cgroup"), group);
        host.write("sys/fs/cgroup/memory.max", "64000\n");
        assert_eq!(host.sample().get("mysqlio_mysqld_memory_limit_bytes"), None);
    }
}

#[test]
fn two_servers_share_one_reading_of_the_machine_and_keep_their_own_processes() {
    let mut first = Host::with_server();
    first.start_process(800, "mysqld", 100);
    let mut mysqld = first.server().clone();
    (mysqld.client_port, mysqld.thread_id, mysqld.peer_pid) = (None, None, Some(800));
    let mut second = Placement::new(Arc::clone(&first.placement.machine));
    let (cpu, swap) = ("mysqlio_cpu_seconds_total", "mysqlio_mysqld_swap_bytes");
    let of_first = first.sample();

    first.write("proc/stat", "cpu0 900 0 0 0 0 0 0 0\n");
    let of_second = scrape(&host::read(&mut second, Some(&mysqld), first.now));
    assert_eq!(
        (of_first.get(cpu), of_second.get(cpu)),
        (Some(0.01), Some(0.01))
    );
    assert_eq!(of_first.get(swap), Some(f64::from(PID * 1024)));
    assert_eq!(of_second.get(swap), Some(f64::from(800 * 1024)));
    assert_eq!(first.sample().get(cpu), Some(9.0));
}
