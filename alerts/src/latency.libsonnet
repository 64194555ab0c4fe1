// Alerts on slow statements, slow disks and a core that interrupts fill.
local duration = import '../../lib/duration.libsonnet';
local newScope = import '../../lib/scope.libsonnet';
local cores = import '../../lib/signals/cores.libsonnet';
local devices = import '../../lib/signals/devices.libsonnet';
local statements = import '../../lib/signals/statements.libsonnet';
local newRule = import 'rule.libsonnet';

function(config)
  local rule = newRule(config);
  local scope = newScope(config);
  [
    {
      name: 'MySQLStatementLatencyHigh',
      group: 'statements',
      severity: 'warning',
      dashboard: 'latency',
      when: 'p99 of statements is over %g s, at a rate of %g a second or more.'
            % [config.p99ObjectiveSeconds, config.latencyMinStatementsPerSecond],
      expr: '%s > %g\nand ignoring (layout) %s >= %g' % [
        statements(scope).quantile(0.99).expr,
        config.p99ObjectiveSeconds,
        statements(scope).timedRate.expr,
        config.latencyMinStatementsPerSecond,
      ],
      'for': config.latencyFor,
      summary: 'p99 of statements on %s is %s; the objective is %gs.'
               % [rule.server, rule.number('$value', 's'), config.p99ObjectiveSeconds],
      description: |||
        It has been over the objective for the last %s. Look for emergency flushing, slow disks or a
        hot core at the same time; without any, look for lock waits and slow queries.
      ||| % duration.words(config.latencyFor),
    },
    {
      name: 'MySQLDiskLatencyHigh',
      group: 'disks',
      severity: 'warning',
      dashboard: 'disk',
      labels: ['device', 'operation'],
      when: 'Reads or writes on a disk under MySQL take over %g ms on average, at over %g a second.'
            % [config.diskLatencySeconds * 1000, config.diskLatencyMinIops],
      expr: '%s > %g' % [devices(scope).meanLatency(config.diskLatencyMinIops).expr, config.diskLatencySeconds],
      'for': config.diskLatencyFor,
      summary: 'A {{ $labels.operation }} on {{ $labels.device }} under %s takes %s on average.'
               % [rule.server, rule.number('$value', 's')],
      description: 'The mean has been over %gms for the last %s%s. ' % [
        config.diskLatencySeconds * 1000,
        duration.words(config.diskLatencyFor),
        rule.one(devices(rule.scope).iops.expr, ', now at ' + rule.number('.Value', 'iops')),
      ] + |||
        If IOPS are flat, the volume is at its cap: raise it or send less. If they are low, suspect
        the disk, a RAID rebuild or another user of it.
      |||,
    },
    {
      name: 'MySQLHostCoreSaturatedByInterrupts',
      group: 'interrupts',
      severity: 'warning',
      dashboard: 'disk',
      labels: ['cpu'],
      when: 'On more than two CPUs, one is over %g%% busy, mostly with shared storage and network interrupts, while the others average under %g%%.'
            % [config.hotCoreBusyShare * 100, config.otherCoresBusyShare * 100],
      expr: cores(scope).saturated.expr,
      'for': config.interruptFor,
      summary: 'CPU {{ $labels.cpu }} under %s is %s busy, largely with interrupts, while the others idle.'
               % [rule.server, rule.number('$value', 'percentunit')],
      description: rule.one(
        cores(rule.scope).sharedInterrupts.expr,
        'It takes %s storage and network interrupts a second. ' % rule.number('.Value', 'short')
      ) + |||
        One core caps the I/O of the whole host. Find the lines in /proc/interrupts and spread them
        with irqbalance or smp_affinity; for an interface with few queues, add queues or enable RPS.
      |||,
    },
  ]
