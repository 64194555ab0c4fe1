local s = import 'series.libsonnet';

local silent(name, series) = { name: name, series: series, silent: [75] };
local option(name) = 'mount_option_enabled{mountpoint="/db", option="%s"}' % name;
local queue(scheduler, cache) = {
  'disk_queue_info{device="sda", scheduler="none", write_cache="write back"}': null,
  ['disk_queue_info{device="sda", scheduler="%s", write_cache="%s"}' % [scheduler, cache]]: 1,
};
local load(iops) = s.disk('sda', 'read', 0, 0) + s.disk('sda', 'write', iops, 0.001);
local limit(unit, device, operation, value) =
  { ['mysqld_io_limit_%s{device="%s", operation="%s"}' % [unit, device, operation]]: value };
// Fires until the advice is followed at minute 80.
local followed = { fires: [75], silent: [80] };
local onMount = followed { labels: { mountpoint: '/db' } };

{
  MySQLCgroupIOPSLimitReached: [
    followed {
      name: 'writes at their limit, reads not',
      series: limit('iops', 'sda', 'write', s.step(80, 2000, 5000)) + limit('iops', 'sda', 'read', 3000),
      labels: { device: 'sda', operation: 'write' },
      summary: 'At a cgroup IOPS limit on db1:10104 in eu-1 (sda, write): the IOPS limit (io.max) is 2000 IOPS; suggested: higher, or none.',
      description: 'Peak IOPS, of the limit: 100%',
    },
    { name: 'a limit on the volume', series: limit('iops', 'dm-0', 'read', 500), labels: { device: 'dm-0', operation: 'read' }, fires: [75] },
    silent('a limit with room', limit('iops', 'sda', 'write', 2300)),
    silent('a limit on a disk that MySQL does not use', limit('iops', 'sdz', 'write', 100)),
  ],

  // The healthy server writes 35.25 MiB/s and reads 7.8 MiB/s.
  MySQLCgroupBandwidthLimitReached: [
    followed {
      name: 'pages, doublewrite and redo together reach the limit',
      series: limit('bytes_per_second', 'sda', 'write', s.step(80, 37.5 * s.MiB, 100 * s.MiB)),
      labels: { device: 'sda', operation: 'write' },
      summary: 'At a cgroup bandwidth limit on db1:10104 in eu-1 (sda, write): the bandwidth limit (io.max) is 37.5MiB/s; suggested: higher, or none.',
      description: "InnoDB's peak traffic, of the limit: 94%",
    },
    { name: 'reads', series: limit('bytes_per_second', 'dm-0', 'read', 8 * s.MiB), labels: { device: 'dm-0', operation: 'read' }, fires: [75] },
    silent('a limit with room', limit('bytes_per_second', 'sda', 'write', 40 * s.MiB)),
    silent('a limit on a disk that holds no data', limit('bytes_per_second', 'sdz', 'write', s.MiB)),
  ],

  MySQLMountBarriersOff: [
    onMount {
      name: 'nobarrier over a write-back cache',
      series: { [option('barrier')]: s.step(80, 0, 1) },
      summary: 'Write barriers off over a volatile cache on db1:10104 in eu-1 (/db): the mount option is nobarrier; suggested: barrier.',
      description: 'Disks with a write-back cache: 1',
    },
    silent('a write-through cache', queue('none', 'write through') { [option('barrier')]: 0 }),
    silent('the option is unknown', { [option('barrier')]: null }),
  ],

  MySQLMountDataJournal: [
    onMount {
      name: 'data=journal',
      series: { [option('data_journal')]: s.step(80, 1, 0) },
      summary: 'ext4 journals file data on db1:10104 in eu-1 (/db): the mount option is data=journal; suggested: data=ordered.',
      description: 'Load on its disks: 2500',
    },
    silent('an unused disk', load(0) { [option('data_journal')]: 1 }),
  ],

  local locking(kernel) = { [option('dioread_nolock')]: 0, host_kernel_version: kernel },
  MySQLMountDioreadLock: [
    onMount {
      name: 'kernel 4.9, until an upgrade to 5.6',
      series: locking(s.step(80, 4009, 5006)),
      summary: 'ext4 may serialise direct I/O on db1:10104 in eu-1 (/db): the mount option is dioread_lock; suggested: dioread_nolock.',
      description: 'Load on its disks: 2500',
    },
    onMount { name: 'kernel 5.5, until the option is set', series: locking(5005) { [option('dioread_nolock')]: s.step(80, 0, 1) } },
    silent('kernel 4.8', locking(4008)),
    silent('buffered I/O', locking(4019) { direct_io_enabled: 0 }),
    silent('data=journal, which excludes the option', locking(4019) { [option('data_journal')]: 1 }),
    silent('little I/O', locking(4019) + load(90)),
    silent('the mount holds only redo', locking(4019) { 'mount_info{role="data", mountpoint="/db", fstype="ext4"}': null }),
  ],

  MySQLDiskSchedulerBfq: [
    followed {
      name: 'bfq',
      series: s.until(80, queue('bfq', 'write back')),
      silent: [86],
      labels: { device: 'sda' },
      summary: 'bfq schedules a busy disk on db1:10104 in eu-1 (sda): the I/O scheduler is bfq; suggested: none on NVMe, else mq-deadline.',
      description: 'Load on the disk: 2500',
    },
    silent('mq-deadline', queue('mq-deadline', 'write back')),
    silent('a quiet disk', queue('bfq', 'write back') + load(90)),
  ],

  local many(count, readSeconds, cpus) =
    { tablespaces: count } + s.disk('sda', 'read', 512, readSeconds) + s.cores(std.repeat([{}], cpus)),
  local scan(name, series, count, time) = {
    name: name,
    series: series,
    fires: [75],
    summary: 'A restart will be slow on db1:10104 in eu-1: the number of tablespaces is %d; suggested: fewer.' % count,
    description: 'Estimated scan with a cold cache: ' + time,
  },
  MySQLSlowRestartAhead: [
    scan('two CPUs give four threads', many(s.step(80, 1e6, 1000), 1 / 1024, 2), 1e6, '4m 4s') { silent: [80] },
    scan('12 CPUs give sixteen', many(1e6, 1 / 256, 12), 1e6, '4m 4s'),
    scan('23,000 tablespaces give two', many(23000, 1 / 64, 8), 23000, '2m 59s'),
    scan('7,000 give one', many(7000, 1 / 32, 8), 7000, '3m 38s'),
    silent('a fast disk', many(1e6, 0.0004, 2)),
    silent('no reads to judge the disk by', many(1e6, 0.01, 2) + load(100)),
    silent('MySQL 5.7', many(1e6, 0.01, 2) + s.flavor('mysql', 50744)),
    silent('MariaDB', many(1e6, 0.01, 2) + s.flavor('mariadb', 101119)),
  ],
}
