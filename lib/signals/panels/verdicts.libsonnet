// One word for each part of a server, by the alerts' thresholds. `words` maps the value to
// [text, level]; no value means that we cannot tell.
local checkpointSignals = import '../checkpoint.libsonnet';
local coreSignals = import '../cores.libsonnet';
local deviceSignals = import '../devices.libsonnet';
local statementSignals = import '../statements.libsonnet';
local mysqldSignals = import 'mysqld.libsonnet';
local idioms = import 'promql.libsonnet';

function(scope, mysqldScope) {
  local config = scope.config,
  local checkpoint = checkpointSignals(scope),
  local cores = coreSignals(scope),
  local devices = deviceSignals(scope),
  local mysqld = mysqldSignals(mysqldScope),

  // A case is [text, level, condition]. The first that holds wins.
  local verdict(title, description, cases) =
    local coded = std.mapWithIndex(function(index, case) { code: std.length(cases) - index, case: case }, cases);
    {
      title: title,
      unit: 'none',
      description: description,
      cases:: coded,
      words:: { [std.toString(each.code)]: each.case[0:2] for each in coded },
      expr: idioms.verdict([[each.code, each.case[2]] for each in coded]),
    },

  redo: verdict(
    'Redo',
    'Whether checkpoint age reached the sync limit, or came within %g%% of it. Good is OK.' % (100 - config.checkpointAgeShare * 100),
    [
      ['Writers stopped', 'stopped', checkpoint.blockedSeconds.expr + ' > 0'],
      ['Emergency', 'emergency', checkpoint.emergencySeconds.expr + ' > 0'],
      ['Near the limit', 'warning', '%s > %g' % [checkpoint.highestShare.expr, config.checkpointAgeShare]],
      ['OK', 'healthy', '%s and %s <= %g' % [checkpoint.ageShare.expr, checkpoint.unknownShare.expr, config.unknownShare]],
    ]
  ),
  disk: verdict(
    'Disk',
    "Whether reads or writes on one of MySQL's disks took over %g ms on average. Good is OK." % (config.diskLatencySeconds * 1000),
    [
      ['Slow', 'warning', '%s > %g' % [devices.meanLatency(config.diskLatencyMinIops).expr, config.diskLatencySeconds]],
      ['OK', 'healthy', devices.iops.expr],
    ]
  ),
  interrupts: verdict(
    'Interrupts',
    'Whether interrupt work filled one core while the others idled. Good is OK.',
    [['Core saturated', 'warning', cores.saturated.expr], ['OK', 'healthy', cores.sharedInterrupts.expr]]
  ),
  latency:
    local p99 = statementSignals(scope).quantile(0.99).expr;
    verdict(
      'Latency',
      'Whether the p99 of statements was above the objective of %g s. Good is OK.' % config.p99ObjectiveSeconds,
      [['Over objective', 'warning', '%s > %g' % [p99, config.p99ObjectiveSeconds]], ['OK', 'healthy', p99]]
    ),
  replication: verdict(
    'Replication',
    'Whether a replication thread is stopped, or lag is above %g s, at the end of the time range. Good is OK.' % config.replicaLagSeconds,
    [
      ['Stopped', 'stopped', mysqld.stopped],
      ['Lagging', 'warning', '%s > %g' % [mysqld.lag.expr, config.replicaLagSeconds]],
      ['OK', 'healthy', mysqld.lag.expr],
      ['Not a replica', 'unknown', '(%s) and on () %s == 1 unless on () %s' % [mysqld.replicaStatusRead, mysqld.up, mysqld.channels]],
    ]
  ),
}
