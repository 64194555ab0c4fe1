local coreSignals = import '../../../lib/signals/cores.libsonnet';
local deviceSignals = import '../../../lib/signals/devices.libsonnet';
local flushingSignals = import '../../../lib/signals/panels/flushing.libsonnet';
local storageSignals = import '../../../lib/signals/panels/storage.libsonnet';
local colors = import '../lib/colors.libsonnet';
local panels = import '../lib/panels.libsonnet';

local line = panels.line;
local style = panels.style;

function(config, kit)
  local scopes = kit.scopes;
  local reasons = kit.reasons;
  local shared = kit.shared;
  local devices = deviceSignals(scopes.server);
  local storage = storageSignals(scopes.server, scopes.node);
  local cores = coreSignals(scopes.server);
  local noHost = panels.ifEmpty(reasons.noHost);
  local noRequests = panels.ifEmpty(reasons.noRequests);
  local slow = panels.thresholds('text', [[config.diskLatencySeconds, colors.warning]]);

  local perDisk(signal) = panels.graph(signal, [line(signal, legend='{{device}} {{operation}}')]) + shared.byOperation;
  local fromNode(signal, more=[]) =
    panels.graph(signal('read'), [line(signal(operation), legend='{{device}} ' + operation) for operation in ['read', 'write']] + more)
    + shared.byOperation + panels.ifEmpty(reasons.noNode);

  local figures(operation, word) =
    local inRange = storageSignals(scopes.server.where('operation="%s"' % operation).over(scopes.range));
    local iops = flushingSignals(scopes.server.over(scopes.range)).whileWatched(inRange.totalIops);
    local over = { description: "Over the time range and all of MySQL's disks. " + super.description };
    [
      [6, panels.stat(iops + over { title: word + ' IOPS, mean', description+: ' Good is well under what the disks can do.' }) + panels.ifEmpty(reasons.noHostBriefly)],
      [6, panels.stat(inRange.meanLatency + over { title: word + ' latency, mean' }, slow) + panels.ifEmpty(reasons.noRequestsBriefly)],
    ];

  local percentiles = panels.graph(
    {
      title: 'Disk latency percentiles',
      unit: 's',
      description: "Every request to MySQL's disks, timed in the kernel, on a logarithmic axis. Good is a p99 within ten times the median.",
    },
    [
      line(storage.latencyQuantile(0.5), { 'custom.lineStyle': { fill: 'dot', dash: [0, 6] }, 'custom.lineWidth': 2 }, 'p50 {{operation}}'),
      line(storage.latencyQuantile(0.99), { 'custom.lineWidth': 2 }, 'p99 {{operation}}'),
      line(storage.latencyQuantile(0.999), {}, 'p99.9 {{operation}}'),
    ]
  ) + shared.byOperation + panels.logarithmic + panels.ifEmpty(reasons.noEbpf);
  local besideIops = panels.graph(
    {
      title: 'Latency beside IOPS',
      unit: 's',
      description: "Over all of MySQL's disks. Good is latency that stays level as IOPS rise. Latency that climbs while IOPS stay flat means that the device is at its limit.",
    },
    [
      line(storage.meanLatency, style.bold(colors.main), 'Mean latency'),
      line(storage.totalIops, style.color(colors.reference) + style.right(devices.iops.unit) { 'custom.fillOpacity': 15 }),
    ]
  ) + noHost;
  local inFlight = panels.graph(
    devices.inFlight {
      description+: ' Is the limit the device, or too few threads? If this rises and IOPS do not, it is the device. If it stays low while flushing falls behind, MySQL asks for too little at once. Good is well under nr_requests.',
    },
    [line(devices.inFlight, legend='{{device}} {{operation}}')]
  ) + shared.byOperation + noHost;

  local allInterrupts = cores.sharedInterrupts {
    title: 'Interrupts on each CPU',
    description: 'Storage and network interrupts a second, a row for each CPU. Good is an even shade; one bright row is one core taking them all.',
    expr: 'sum by (cpu) (%s)' % storage.interrupts,
  };
  local hottest = panels.graph(
    cores.interruptShare { title: 'CPU in interrupts: hottest core and mean' },
    [
      line({ expr: 'max(%s)' % cores.interruptShare.expr }, style.bold(colors.main), 'Hottest core'),
      line({ expr: 'avg(%s)' % cores.interruptShare.expr }, style.color(colors.reference), 'Mean of all cores'),
    ]
  ) + panels.limit(config.hotCoreInterruptShare, colors.warning) + panels.ifEmpty(reasons.noCores);
  local busiest =
    local inRange = coreSignals(scopes.server.over(scopes.range));
    local perCpu(signal) = 'max by (cpu) (%s)' % storageSignals(scopes.server.over(scopes.range)).whileSeen(signal).expr;
    local column(title, signal) = {
      title: title,
      unit: signal.unit,
      expr: '%s or %s * NaN' % [perCpu(signal), perCpu(inRange.busyShare)],
      style: { 'custom.minWidth': 70, decimals: 0, mappings: [panels.blankNaN] },
    };
    panels.table(
      {
        title: 'Cores, over the time range',
        unit: 'none',
        description: 'Sorted by shared interrupts, which affinity, irqbalance or RPS can move; local ones follow the load. Good is no core that is far busier than the rest.',
      },
      [
        { title: 'CPU', label: 'cpu', style: panels.width(60) + panels.text },
        column('Busy', inRange.busyShare),
        column('In IRQs', inRange.interruptShare),
        column('Shared', inRange.sharedInterrupts),
        column('Local', inRange.localInterrupts),
      ]
    ) + panels.sortedBy('Shared') + panels.ifEmpty(reasons.noCores);

  {
    description: "Are MySQL's disks, or the CPUs that serve their interrupts, at their limit?",
    variables: kit.variables.target + [kit.variables.node] + kit.variables.timing + [kit.variables.nodeWindow],
    lines: [
      { height: 3, panels: figures('read', 'Read') + figures('write', 'Write') },
      { height: 8, panels: [[8, besideIops], [8, shared.iops], [8, inFlight]] },
      { height: 8, panels: [
        [12, perDisk(devices.meanLatency()) + panels.limit(config.diskLatencySeconds, colors.warning) + noRequests],
        [12, percentiles],
      ] },
      { height: 7, panels: [
        [12, fromNode(storage.throughput, [line(storage.throughputLimit, style.dashed(colors.reference), '{{device}} {{operation}}: cgroup limit')])],
        [12, fromNode(storage.requestSize)],
      ] },
      'Interrupts',
      { height: 8, panels: [
        [8, hottest],
        [8, panels.graph(storage.skew('class'), [line(storage.skew('class'), { 'custom.lineWidth': 2 }, '{{class}}')])
            + panels.colored({ storage: colors.main, network: colors.reference }) + panels.defaults({ max: 1 }) + panels.ifEmpty(reasons.noSkew)],
        [8, busiest],
      ] },
      { height: 11, panels: [
        [12, panels.heatmap(allInterrupts, 'cpu', 'none') + panels.ifEmpty(reasons.noInterrupts)],
        [12, panels.heatmap(cores.interruptShare { title: 'Time in interrupts on each CPU', expr: 'max by (cpu) (%s)' % super.expr }, 'cpu', 'none', full=config.hotCoreInterruptShare)
             + panels.ifEmpty(reasons.noCores)],
      ] },
      "The host's settings",
      { height: 12, panels: [
        [8, shared.facts('Disks', "The layers under MySQL's files. Good is the none or mq-deadline scheduler, not bfq.", storage.diskFacts, of=true) + noHost],
        [8, shared.facts('File systems', "The mounts that hold MySQL's files. Good is barriers on and data_journal off.", storage.mountFacts, of=true) + noHost],
        [8, shared.facts('Host', 'Good is nothing of mysqld in swap, and RPS on where there are fewer receive queues than CPUs.', storage.hostFacts, of=true)
            + panels.ifEmpty(reasons.noCores)],
      ] },
      { height: 6, panels: [[24, shared.missing('mysql|host|interrupts|disks|disk_latency', ['node'])]] },
    ],
  }
