local mysqldSignals = import '../../../lib/signals/panels/mysqld.libsonnet';
local storageSignals = import '../../../lib/signals/panels/storage.libsonnet';
local workloadSignals = import '../../../lib/signals/panels/workload.libsonnet';
local colors = import '../lib/colors.libsonnet';
local panels = import '../lib/panels.libsonnet';

local line = panels.line;
local style = panels.style;

function(config, kit)
  local scopes = kit.scopes;
  local reasons = kit.reasons;
  local shared = kit.shared;
  local mysqld = mysqldSignals(scopes.mysqld);
  local writes = storageSignals(scopes.server.where('operation="write"')).totalIops;
  local channel = '{{channel_name}}{{connection_name}}';

  local replication = panels.graph(
    mysqld.lag {
      title: 'Replication lag beside write IOPS',
      description+: ' Lag that climbs while write IOPS are flat at their top is the disk; with low IOPS it is the applier. A stopped thread has no lag to report, and is shaded.',
    },
    [
      line(mysqld.lag, style.bold(colors.main), 'Lag ' + channel),
      line(
        { expr: '(%s) + 1' % mysqld.stopped },
        style.color(colors.stopped) { 'custom.axisPlacement': 'hidden', 'custom.fillOpacity': 35, 'custom.lineWidth': 0, unit: 'bool_yes_no', max: 1 },
        'Stopped ' + channel
      ),
      line(writes { expr: '%s and on () %s' % [writes.expr, mysqld.channels] }, style.color(colors.operation.write) + style.right(writes.unit), 'Write IOPS'),
    ]
  ) + panels.softMax(1) + panels.ifEmpty(reasons.noReplica);

  {
    description: 'How long do statements take, and do they or replication queue up?',
    variables: kit.variables.target + [kit.variables.mysqld] + kit.variables.timing,
    lines: [
      { height: 3, panels: [
        [6, shared.percentile(scopes.server.over(scopes.range), share) { title+: ' over the time range' } + panels.ifEmpty(reasons.noHistogramBriefly)]
        for share in [0.5, 0.9, 0.99, 0.999]
      ] },
      { height: 10, panels: [
        [12, shared.percentiles],
        [12, panels.heatmap(workloadSignals(scopes.server).distribution, 'le', 's') + panels.ifEmpty(reasons.noHistogram)],
      ] },
      { height: 8, panels: [[12, shared.throughput], [12, panels.graph(mysqld.threadsRunning) + panels.ifEmpty(reasons.noMysqld)]] },
      { height: 8, panels: [[12, replication], [12, shared.missing('mysql|statements|disks', ['mysqld'])]] },
    ],
  }
