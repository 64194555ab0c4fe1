// The mixin's `_config`. Durations are Prometheus durations; shares run from 0 to 1.
{
  // Label matchers, such as 'job="mysqlio"', for our exporter, mysqld_exporter and node_exporter.
  // Empty matches any job. Rules read only our exporter.
  selector: '',
  mysqldSelector: '',
  nodeSelector: '',

  // The label that tells apart servers with equal job and instance. Series need not have it.
  clusterLabel: 'cluster',

  // Grafana's address, such as 'https://grafana.example.com'. Empty makes links start at /d/.
  grafanaUrl: '',
  // Where the runbooks are served. A link is this, a slash, the alert's name and '.md'.
  runbookUrl: 'alerts/runbooks',

  dashboardUids: {
    fleet: 'mysqlio-fleet',
    overview: 'mysqlio-overview',
    checkpoint: 'mysqlio-checkpoint',
    disk: 'mysqlio-disk',
    latency: 'mysqlio-latency',
    tuning: 'mysqlio-tuning',
  },
  dashboardTags: ['mysqlio'],

  // Values of the `severity` label: for a page, for a ticket, and for advice.
  severities: { critical: 'critical', warning: 'warning', info: 'info' },

  // InnoDBEmergencyFlushing holds this long after an episode.
  emergencyWindow: '10m',
  // InnoDBEmergencyFlushingSustained: more than this share of emergencyWindow in emergency...
  emergencyShare: 0.1,
  // ...or writers stopped for this many seconds within blockedWindow.
  blockedSeconds: 30,
  blockedWindow: '5m',

  // InnoDBCheckpointAgeNearLimit: age above this share of the sync limit for this long.
  // A steady 0.92 is good tuning.
  checkpointAgeShare: 0.95,
  checkpointAgeFor: '10m',

  // InnoDBMonitoringBlind: MySQL or the exporter unreachable for blindFor, or the flush state
  // unknown for more than unknownShare of emergencyWindow.
  unknownShare: 0.25,
  blindFor: '5m',

  // MySQLHostCoreSaturatedByInterrupts. All of these must hold for one core, for interruptFor.
  // It is busier than this, while the mean of the others is below that.
  hotCoreBusyShare: 0.85,
  otherCoresBusyShare: 0.5,
  // It takes this many times the others' mean of shared storage and network interrupts.
  hotCoreInterruptFactor: 3,
  // It spends this share in irq and softirq mode...
  hotCoreInterruptShare: 0.4,
  // ...or, for kernels that do not account that time, this share in the kernel at this many
  // interrupts a second.
  hotCoreKernelShare: 0.7,
  hotCoreInterruptsPerSecond: 10000,
  interruptFor: '10m',

  // MySQLStatementLatencyHigh: p99 above this objective for latencyFor, on a server that runs at
  // least this many statements a second.
  p99ObjectiveSeconds: 1,
  latencyMinStatementsPerSecond: 1,
  latencyFor: '10m',
  // No percentile is given unless statements outnumber the exporter's own by this factor, where
  // the server cannot tell them apart.
  ownStatementsFactor: 10,

  // MySQLDiskLatencyHigh: mean time per read or write above this for diskLatencyFor, on a disk
  // that completes at least this many a second.
  diskLatencySeconds: 0.05,
  diskLatencyMinIops: 5,
  diskLatencyFor: '15m',
}
