local duration = import '../../../lib/duration.libsonnet';
local checkpointSignals = import '../../../lib/signals/checkpoint.libsonnet';
local fleetSignals = import '../../../lib/signals/panels/fleet.libsonnet';
local flushingSignals = import '../../../lib/signals/panels/flushing.libsonnet';
local storageSignals = import '../../../lib/signals/panels/storage.libsonnet';
local workloadSignals = import '../../../lib/signals/panels/workload.libsonnet';
local statementSignals = import '../../../lib/signals/statements.libsonnet';
local colors = import '../lib/colors.libsonnet';
local panels = import '../lib/panels.libsonnet';

function(config, kit)
  local reasons = kit.reasons;
  local shared = kit.shared;
  local lately = kit.scopes.fleet.over(config.emergencyWindow);
  local period = 'the last %s of the time range' % duration.words(config.emergencyWindow);
  local fleet = fleetSignals(lately, kit.scopes.fleetMysqld);
  local checkpoint = checkpointSignals(lately);
  local storage = storageSignals(lately);
  local statements = statementSignals(lately);

  local count(title, description, expr, thresholds, reason=reasons.noServers) =
    [6, panels.stat({ title: title, unit: 'none', description: description, expr: expr }, thresholds) + panels.ifEmpty(reason)];

  local cell(title) = '${__data.fields["%s"]:percentencode}' % title;
  local target = [
    {
      title: 'Server',
      label: 'instance',
      style: panels.text { 'custom.filterable': true, links: [{
        title: 'Server overview',
        url: '/d/%s?${datasource:queryparam}&var-cluster=%s&var-job=%s&var-instance=%s&${__url_time_range}'
             % [config.dashboardUids.overview, cell('Cluster'), cell('Job'), cell('Server')],
      }] },
    },
    { title: 'Cluster', label: 'cluster_name', style: panels.text { 'custom.filterable': true, 'custom.width': 150 } },
    { title: 'Job', label: 'job', style: panels.text { 'custom.filterable': true, 'custom.width': 150 } },
  ];
  local colored(thresholds) = { thresholds: thresholds, color: { mode: 'thresholds' }, 'custom.cellOptions': { type: 'color-text' } };
  local column(title, signal, style={}) = {
    title: title,
    unit: signal.unit,
    expr: fleet.column(signal.expr),
    style: { mappings: [panels.blankNaN], 'custom.width': 120 } + style,
  };
  local whole = { decimals: 0 };

  local servers = panels.table(
    {
      title: 'Servers',
      unit: 'none',
      description: 'Every server over %s, the most urgent first. Click a heading to sort, or a server to open it. Good is OK, with peak age under 100%% of the sync limit. A dash is unknown. Skew is harmless until a core is full.' % period,
    },
    target + [
      column('Redo', { unit: 'none', expr: fleet.status.expr }, {
        mappings: [panels.mapping(shared.words(fleet.status))],
        'custom.cellOptions': { type: 'color-background', mode: 'basic' },
        'custom.align': 'center',
        'custom.width': 140,
      }),
      column('Peak age / limit', checkpoint.highestShare, colored(shared.ageThresholds) + whole + panels.width(140)),
      column('Emergencies', checkpoint.episodes { expr: 'round(%s)' % super.expr }, colored(shared.aboveZero(colors.emergency)) + whole),
      column('In emergency', checkpoint.emergencySeconds, colored(shared.aboveZero(colors.emergency))),
      column('IOPS', flushingSignals(lately).whileWatched(storage.totalIops) { unit: 'locale', expr: 'round(%s)' % super.expr }),
      column('p99', statements.quantile(0.99), colored(shared.p99Thresholds)),
      column('IRQ skew', storage.skew(fleet.target), whole),
    ]
  ) + {
    transformations+: [{ id: 'sortBy', options: { sort: [{ field: 'Peak age / limit', desc: true }] } }],
  } + panels.sortedBy('Redo') + panels.ifEmpty(reasons.noServers);

  local percentile(share) =
    local joint = workloadSignals(lately).jointQuantile(share);
    panels.stat(
      joint {
        title: joint.title + ': fleet and worst server',
        description: 'Over all statements in %s, apart for each layout of histogram buckets, since those cannot be added. Good is a worst server that is close to the fleet.' % period,
      },
      if share == 0.99 then shared.p99Thresholds else panels.thresholds('text'),
      [
        { expr: joint.expr, legend: 'Fleet, {{layout}} buckets' },
        { expr: 'topk(1, %s)' % statements.quantile(share).expr, legend: 'Worst: {{instance}} {{%s}}' % config.clusterLabel },
      ]
    ) + { options+: { orientation: 'horizontal' } } + panels.ifEmpty(reasons.noHistograms);

  local replicas = panels.table(
    {
      title: 'Most lagged replicas',
      unit: 's',
      description: 'The 20 that are furthest behind, beyond any delay that was configured, as mysqld_exporter names them. A stopped thread comes first. Good is near zero.',
    },
    [
      { title: 'Replica', label: 'instance', style: panels.text },
      { title: 'Cluster', label: config.clusterLabel, style: panels.text },
      { title: 'Source', label: 'master_host', style: panels.text },
      {
        title: 'Lag',
        expr: fleet.mostLagged(20),
        style: colored(panels.thresholds('text', [[config.replicaLagSeconds, colors.warning]])) {
          mappings: [panels.mapping({ ['%d' % fleet.stoppedLag]: ['Stopped', colors.stopped] })],
        },
      },
    ]
  ) + panels.sortedBy('Lag') + panels.ifEmpty(reasons.noReplicas);

  {
    description: 'Which server needs me?',
    // The hidden ones carry the chosen server from one dashboard to the next.
    variables: kit.variables.fleet + [variable + kit.variables.hidden for variable in kit.variables.target],
    lines: [
      'The last %s of the time range' % duration.words(config.emergencyWindow),
      { height: 3, panels: [
        count('Servers watched', 'Servers that mysqlio_exporter watches. Good is all that you run.', fleet.counts.servers, panels.thresholds('text')),
        count('With an emergency', 'Servers that flushed in an emergency in %s. Healthy is zero.' % period, fleet.counts.emergencies, shared.aboveZero(colors.emergency), reasons.noCheckpoints),
        count('p99 over objective', 'Servers with a p99 above %g s in %s. Healthy is zero.' % [config.p99ObjectiveSeconds, period], fleet.counts.overObjective, shared.aboveZero(colors.warning), reasons.noHistograms),
        count('Unreachable', 'Servers, or their exporters, that do not answer. Healthy is zero.', fleet.counts.unreachable, shared.aboveZero(colors.warning)),
      ] },
      { height: 14, panels: [[24, servers]] },
      { height: 4, panels: [[8, percentile(share)] for share in [0.9, 0.99, 0.999]] },
      { height: 9, panels: [[24, replicas]] },
    ],
  }
