// MySQL's disks and mounts, and the host's settings.
local deviceSignals = import '../devices.libsonnet';
local idioms = import 'promql.libsonnet';

// `node` is the scope of the host's node_exporter.
function(scope, node=null) {
  local signals = self,
  local promql = scope.promql,
  local devices = deviceSignals(scope),
  local series(metric, matchers='') = scope.where(matchers).promql(metric + '{%(selector)s}'),
  local total(signal) = 'sum without (device, operation) (%s)' % signal.expr,

  // Over all of MySQL's disks.
  totalIops:: devices.iops { expr: total(devices.iops) },
  meanLatency:: devices.meanLatency() { expr: '%s / (%s > 0)' % [total(devices.inFlight), total(devices.iops)] },

  latencyQuantile(share):: {
    title: 'p%g' % (share * 100),
    unit: 's',
    description: "%g%% of the requests to MySQL's disks took less." % (share * 100),
    expr: promql(
      'histogram_quantile(%(share)g, sum by (operation, le) (rate(mysqlio_disk_io_duration_seconds_bucket{%(selector)s}[%(window)s]))) >= 0',
      { share: share }
    ),
  },
  iopsLimit:: { title: 'cgroup limit', expr: series('mysqlio_mysqld_io_limit_iops') },
  throughputLimit:: { title: 'cgroup limit', expr: series('mysqlio_mysqld_io_limit_bytes_per_second') },

  local leaves = series('mysqlio_disk_info', 'leaf="true"'),
  // Where our exporter cannot say which disks are MySQL's, every disk that has been used.
  local nodeRate(metric) =
    local counter = node.promql(metric + '{%(selector)s}');
    node.promql(
      'max by (device) (rate(%(counter)s[%(window)s]) and on (device) (%(leaves)s or (%(counter)s > 0 unless on () %(leaves)s)))',
      { counter: counter, leaves: leaves }
    ),
  local nodeMetrics = {
    read: { bytes: 'node_disk_read_bytes_total', requests: 'node_disk_reads_completed_total' },
    write: { bytes: 'node_disk_written_bytes_total', requests: 'node_disk_writes_completed_total' },
  },
  throughput(operation):: {
    title: 'Throughput',
    unit: 'Bps',
    description: "Bytes a second on MySQL's disks, or on all of the host's if those are unknown. Good moves with the load; a flat top means a cap.",
    expr: nodeRate(nodeMetrics[operation].bytes),
  },
  requestSize(operation):: {
    title: 'Mean request size',
    unit: 'bytes',
    description: 'Random page I/O is 16 KiB, redo is smaller, and doublewrite and read-ahead are larger. Good is steady; when it grows, the throughput cap comes before the IOPS cap.',
    expr: '%s / (%s > 0)' % [signals.throughput(operation).expr, nodeRate(nodeMetrics[operation].requests)],
  },

  // `by` lists the labels to keep.
  skew(by):: {
    title: 'Interrupt skew',
    unit: 'percentunit',
    description: '0% is even and 100% is all on one CPU. Any single-queue device scores 100%, which is harmless until that core is full.',
    expr: 'max by (%s) (%s)' % [by, series('mysqlio_interrupt_skew_ratio')],
  },
  // A `signal` of each CPU over only the time that the CPU was seen, which rate() may overstate.
  whileSeen(signal):: signal {
    expr: '%s / (%s > 0)' % [signal.expr, promql('sum without (mode) (rate(mysqlio_cpu_seconds_total{%(selector)s}[%(window)s]))')],
  },
  interrupts:: promql('rate(mysqlio_interrupts_total{%(selector)s}[%(window)s])'),

  local fact(name, metric, matchers='') = { name: name, expr: series(metric, matchers) },
  local scaled(unit) = { expr: 'round(%s / %d)' % [super.expr, { KiB: 1024, MiB: 1024 * 1024 }[unit]], name+: ', ' + unit },
  local switch = idioms.switch,
  local ofDevice = { of: 'device' },
  local ofMount = { of: 'mountpoint' },

  mountFacts:: idioms.facts(
    [fact('Mount', 'mysqlio_mount_info') { of: 'role', text: 'mountpoint' }, fact('File system', 'mysqlio_mount_info') + ofMount { text: 'fstype' }]
    + [
      fact(option, 'mysqlio_mount_option_enabled', 'option="%s"' % option) + ofMount + switch
      for option in ['barrier', 'data_journal', 'dioread_nolock', 'discard']
    ]
    + [fact('Stripe unit', 'mysqlio_mount_stripe_unit_bytes') + ofMount + scaled('KiB')]
  ),
  diskFacts:: idioms.facts([
    fact('Layer', 'mysqlio_disk_info') + ofDevice { text: 'kind' },
    fact('RAID level', 'mysqlio_raid_chunk_bytes') + ofDevice { text: 'level' },
    fact('RAID chunk', 'mysqlio_raid_chunk_bytes') + ofDevice + scaled('KiB'),
    fact('Scheduler', 'mysqlio_disk_queue_info') + ofDevice { text: 'scheduler' },
    fact('Write cache', 'mysqlio_disk_queue_info') + ofDevice { text: 'write_cache' },
    fact('nr_requests', 'mysqlio_disk_nr_requests') + ofDevice,
    fact('rq_affinity', 'mysqlio_disk_rq_affinity') + ofDevice,
    fact('Read-ahead', 'mysqlio_disk_read_ahead_bytes') + ofDevice + scaled('KiB'),
  ]),
  hostFacts:: idioms.facts([
    fact('Kernel', 'mysqlio_host_info') { text: 'kernel' },
    fact('Memory', 'mysqlio_host_memory_bytes') + scaled('MiB'),
    fact('Memory limit', 'mysqlio_mysqld_memory_limit_bytes') + scaled('MiB'),
    fact('mysqld in swap', 'mysqlio_mysqld_swap_bytes') + scaled('MiB'),
    fact('mysqld processes', 'mysqlio_host_mysqld_processes'),
    fact('Allocator', 'mysqlio_mysqld_allocator_info') { text: 'allocator' },
    fact('irqbalance', 'mysqlio_host_irqbalance_running') + switch,
    fact('Receive queues', 'mysqlio_network_receive_queues') + ofDevice,
    fact('RPS', 'mysqlio_network_rps_enabled') + ofDevice + switch,
  ]),
}
