// Advice on cgroup I/O limits, mounts, disks and what they mean for a restart.
local checkpoint = import '../signals/checkpoint.libsonnet';
local cores = import '../signals/cores.libsonnet';
local devices = import '../signals/devices.libsonnet';
local server = import '../signals/server.libsonnet';
local newTerms = import 'terms.libsonnet';

function(scope)
  local config = scope.config;
  local gauge = scope.gauge;
  local terms = newTerms(scope);
  local option(name) =
    'max without (option) (%s)' % gauge('mysqlio_mount_option_enabled{option="%(name)s", %(selector)s}', { name: name });
  local queue(matcher) =
    'group without (scheduler, write_cache) (%s)' % gauge('mysqlio_disk_queue_info{%(matcher)s, %(selector)s}', { matcher: matcher });
  local mountIops = { title: 'Load on its disks', unit: 'iops', expr: terms.byMount('sum', terms.deviceIops) };
  local throttling = |||
    Time spent throttled shows in no disk statistic, so the disk looks idle while MySQL waits.
    The limit may be set on a parent cgroup.
  |||;
  [
    {
      local limit = gauge('mysqlio_mysqld_io_limit_iops{%(selector)s}'),
      local peak = terms.peak(devices(terms.burst).iops.expr),
      name: 'MySQLCgroupIOPSLimitReached',
      group: 'limits',
      title: 'At a cgroup IOPS limit',
      setting: 'the IOPS limit (io.max)',
      labels: ['device', 'operation'],
      description: throttling,
      condition: "A disk's peak IOPS reached %g%% of the limit on mysqld's cgroup. A limit on a volume is compared with the busiest disk." % (config.atCapShare * 100),
      current: { title: 'IOPS limit', unit: 'iops', expr: limit },
      suggested: { text: 'higher, or none' },
      evidence: {
        title: 'Peak IOPS, of the limit',
        unit: 'percentunit',
        expr: '(%s / %s or 1 / (%s and ignoring (mountpoint, operation) %s) * ignoring (device) group_left () max without (device) (%s))'
              % [peak, limit, limit, terms.layers('false'), peak],
      },
      when: '%s >= %g' % [self.evidence.expr, config.atCapShare],
    },
    {
      local limit = gauge('mysqlio_mysqld_io_limit_bytes_per_second{%(selector)s}'),
      local burst = checkpoint(terms.burst),
      local pageSize = server(scope).setting('innodb_page_size').expr,
      local bytes(operation, rate) = 'label_replace(%s, "operation", "%s", "", "")' % [terms.peak(rate, stepsPerBurst=1), operation],
      local written = '%s * (%s + %s) + %s' % [pageSize, burst.pagesWritten.expr, burst.doublewritePages.expr, burst.redoRate.expr],
      local read = '%s * %s' % [pageSize, terms.pageReads(terms.burst.window)],
      name: 'MySQLCgroupBandwidthLimitReached',
      group: 'limits',
      title: 'At a cgroup bandwidth limit',
      setting: 'the bandwidth limit (io.max)',
      labels: ['device', 'operation'],
      description: throttling,
      condition: "InnoDB's peak traffic in pages, doublewrite and redo reached %g%% of the limit on a device under the data." % (config.atCapShare * 100),
      current: { title: 'Bandwidth limit', unit: 'Bps', expr: limit },
      suggested: { text: 'higher, or none' },
      evidence: {
        title: "InnoDB's peak traffic, of the limit",
        unit: 'percentunit',
        expr: '1 / %s * ignoring (device) group_left () (%s or %s)' % [limit, bytes('write', written), bytes('read', read)],
      },
      when: terms.all([
        '%s >= %g' % [self.evidence.expr, config.atCapShare],
        'ignoring (mountpoint, operation, kind, leaf) (%s and ignoring (device, kind, leaf) %s)'
        % [gauge('mysqlio_disk_info{%(selector)s}'), terms.dataMount()],
      ]),
    },
    {
      name: 'MySQLMountBarriersOff',
      title: 'Write barriers off over a volatile cache',
      setting: 'the mount option',
      labels: ['mountpoint'],
      description: |||
        An fsync does not empty the disk's write cache, so a power cut can lose committed
        transactions or corrupt the filesystem. Remount with barriers.
      |||,
      condition: 'A mount has barriers off, and a disk under it has a write-back cache.',
      current: { text: 'nobarrier' },
      suggested: { text: 'barrier' },
      evidence: {
        title: 'Disks with a write-back cache',
        unit: 'short',
        expr: terms.byMount('sum', queue('write_cache="write back"')),
      },
      when: terms.all([self.evidence.expr, option('barrier') + ' == 0']),
    },
    {
      name: 'MySQLMountDataJournal',
      title: 'ext4 journals file data',
      setting: 'the mount option',
      labels: ['mountpoint'],
      description: |||
        Every write goes to disk twice, and O_DIRECT silently falls back to the page cache.
        The mode may be set in the superblock, and changes only on a fresh mount. Keep
        innodb_doublewrite on.
      |||,
      condition: 'A mount in use has data=journal.',
      current: { text: 'data=journal' },
      suggested: { text: 'data=ordered' },
      evidence: mountIops,
      when: terms.all([mountIops.expr + ' > 0', option('data_journal') + ' == 1']),
    },
    {
      local kernel = gauge('mysqlio_host_kernel_version{%(selector)s}'),
      name: 'MySQLMountDioreadLock',
      title: 'ext4 may serialise direct I/O',
      setting: 'the mount option',
      labels: ['mountpoint'],
      description: |||
        On kernels 4.9 to 5.5, O_DIRECT reads and writes of one ext4 file can wait for each other.
        Your vendor may have backported the fix, so measure. Kernel 5.6 or XFS avoids it too.
      |||,
      condition: 'The data is on ext4 without dioread_nolock, with O_DIRECT, on a kernel from 4.9 to 5.5, at over %g IOPS.' % config.adviceMinIops,
      current: { text: 'dioread_lock' },
      suggested: { text: 'dioread_nolock' },
      evidence: mountIops,
      when: terms.all(
        [
          '%s > %g' % [mountIops.expr, config.adviceMinIops],
          option('dioread_nolock') + ' == 0',
          terms.dataMount('ext4'),
          'ignoring (mountpoint) %s == 1' % terms.directIo,
          'ignoring (mountpoint) %s >= 4009 <= 5005' % kernel,
        ],
        unless=[option('data_journal') + ' == 1']
      ),
    },
    {
      name: 'MySQLDiskSchedulerBfq',
      title: 'bfq schedules a busy disk',
      setting: 'the I/O scheduler',
      labels: ['device'],
      description: |||
        bfq spends CPU time and idles the disk to be fair between programs, which costs a database
        IOPS. Write the new name to queue/scheduler in sysfs, and keep it with a udev rule.
      |||,
      condition: 'A disk under MySQL uses bfq at over %g IOPS.' % config.adviceMinIops,
      current: { text: 'bfq' },
      suggested: { text: 'none on NVMe, else mq-deadline' },
      evidence: { title: 'Load on the disk', unit: 'iops', expr: terms.deviceIops },
      when: terms.all(['%s > %g' % [terms.deviceIops, config.adviceMinIops], queue('scheduler="bfq"')]),
    },
    {
      local count = gauge('mysqlio_tablespaces{%(selector)s}'),
      // The rule of fil_get_scan_threads() in storage/innobase/fil/fil0fil.cc.
      local threads = 'clamp(%s, 1, 16)' % terms.lesser('2 * ' + cores(scope).count.expr, 'floor(%s / 8000)' % count),
      local readLatency = 'max without (operation) (%s)' % devices(scope.where('operation="read"')).meanLatency().expr,
      name: 'MySQLSlowRestartAhead',
      group: 'restart',
      title: 'A restart will be slow',
      setting: 'the number of tablespaces',
      description: |||
        Start-up reads the header of every tablespace, one at a time in each of at most 16
        threads; loading the dictionary comes on top. Plan to fail over rather than restart, drop
        unused tables, or move small ones into general tablespaces.
      |||,
      condition: 'On MySQL 8.0.21 or later, tablespaces times read latency over scan threads exceeds %g seconds. Needs --collector.tablespaces.'
                 % config.restartScanSeconds,
      current: { title: 'Tablespaces', unit: 'short', expr: count },
      suggested: { text: 'fewer' },
      evidence: {
        title: 'Estimated scan with a cold cache',
        unit: 's',
        expr: '%s / %s * max without (mountpoint) (%s and %s)' % [count, threads, terms.byMount('avg', readLatency), terms.dataMount()],
      },
      when: terms.all(
        ['%s > %g' % [self.evidence.expr, config.restartScanSeconds], server(scope).version.expr + ' >= 80021'],
        unless=[server(scope).isFlavor('mariadb')]
      ),
    },
  ]
