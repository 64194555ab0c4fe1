// Advice on network interrupts.
local cores = import '../signals/cores.libsonnet';

function(scope)
  local gauge = scope.gauge;
  local signals = cores(scope.over(scope.config.adviceBurstWindow));
  [
    {
      local queues = gauge('mysqlio_network_receive_queues{%(selector)s}'),
      local rps = gauge('mysqlio_network_rps_enabled{%(selector)s}'),
      local queuesAre(comparison) = '%s %s ignoring (device) group_left () %s' % [queues, comparison, signals.count.expr],
      name: 'MySQLHostReceiveQueuesTooFew',
      title: 'Received packets crowd one core',
      setting: 'the number of receive queues',
      labels: ['device'],
      description: |||
        The cores that take this interface's interrupts also do all its protocol work. Add queues
        with ethtool -L, or spread the work by writing a CPU mask to each queue's rps_cpus.
      |||,
      condition: 'Every interface has fewer receive queues than there are CPUs and no RPS, while the core with the most network interrupts is busy with interrupt work.',
      current: { title: 'Receive queues', unit: 'short', expr: queues },
      suggested: { text: 'one per CPU, or RPS' },
      evidence: signals.networkCoreLoad { expr: '0 * %s + ignoring (device) group_left () %s' % [queues, super.expr] },
      when: std.join('\nand ', [
        '%s > %g' % [self.evidence.expr, scope.config.hotCoreBusyShare],
        rps + ' == 0',
        queuesAre('<'),
        // The interrupts are not counted by interface, so they may be those of one that is spread out.
      ]) + '\nunless ignoring (device) (%s == 1 or %s)' % [rps, queuesAre('>=')],
    },
  ]
