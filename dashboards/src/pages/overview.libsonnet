local duration = import '../../../lib/duration.libsonnet';
local checkpointSignals = import '../../../lib/signals/checkpoint.libsonnet';
local coreSignals = import '../../../lib/signals/cores.libsonnet';
local deviceSignals = import '../../../lib/signals/devices.libsonnet';
local mysqldSignals = import '../../../lib/signals/panels/mysqld.libsonnet';
local settingSignals = import '../../../lib/signals/panels/settings.libsonnet';
local storageSignals = import '../../../lib/signals/panels/storage.libsonnet';
local verdictSignals = import '../../../lib/signals/panels/verdicts.libsonnet';
local panels = import '../lib/panels.libsonnet';

function(config, kit)
  local scopes = kit.scopes;
  local reasons = kit.reasons;
  local shared = kit.shared;
  local lately = scopes.server.over(config.emergencyWindow);
  local verdicts = verdictSignals(lately, scopes.mysqld);
  local highest(signal, title) = signal { title: title, expr: 'max(%s)' % signal.expr };

  // A verdict, the figure behind it, and the dashboard that says more.
  local part(width, verdict, reason, figure, figureReason, page, pageTitle) =
    local link = panels.defaults({ links: [shared.linkTo(page, pageTitle)] });
    {
      verdict: [width, panels.verdict(verdict, shared.words(verdict)) + link + panels.ifEmpty(reason)],
      figure: [width, figure + panels.ifEmpty(figureReason)],
    };
  local parts = [
    part(
      5,
      verdicts.redo,
      reasons.unknownCheckpoint,
      panels.stat(checkpointSignals(lately).highestShare { title: 'Peak age, of sync limit' }, shared.ageThresholds) + panels.defaults({ decimals: 0 }),
      reasons.unknownCheckpoint,
      'checkpoint',
      'Checkpoint and flushing'
    ),
    part(
      5,
      verdicts.disk,
      reasons.noHostBriefly,
      panels.stat(highest(deviceSignals(lately).meanLatency(), 'Slowest disk, mean latency')),
      reasons.noRequestsBriefly,
      'disk',
      'Disk and interrupts'
    ),
    part(
      5,
      verdicts.interrupts,
      reasons.noInterruptsBriefly,
      panels.stat(highest(storageSignals(lately).whileSeen(coreSignals(lately).interruptShare), 'Hottest core, in interrupts')) + panels.defaults({ decimals: 1 }),
      reasons.noCoresBriefly,
      'disk',
      'Disk and interrupts'
    ),
    part(
      5,
      verdicts.latency,
      reasons.noHistogramBriefly,
      shared.percentile(lately, 0.99) { title: 'Statement p99' },
      reasons.noHistogramBriefly,
      'latency',
      'Latency'
    ),
    part(
      4,
      verdicts.replication,
      reasons.noReplicaStatus,
      panels.stat(highest(mysqldSignals(scopes.mysqld).lag, 'Replication lag')),
      reasons.noLag,
      'latency',
      'Latency'
    ),
  ];
  {
    description: 'Is storage what holds this server back?',
    variables: kit.variables.target + [kit.variables.node, kit.variables.mysqld] + kit.variables.timing,
    lines: [
      'Verdict on the last %s of the time range' % duration.words(config.emergencyWindow),
      { height: 3, panels: [each.verdict for each in parts] },
      { height: 3, panels: [each.figure for each in parts] },
      'Over time',
      { height: 8, panels: [[12, shared.checkpointAge], [12, shared.iops]] },
      { height: 8, panels: [[12, shared.percentiles], [12, shared.throughput]] },
      { height: 7, panels: [
        [15, shared.missing('.+', ['node', 'mysqld'])],
        [9, shared.facts('Server', 'What the server says it is. Good is the one that you meant.', settingSignals(scopes.server).identity)
            + panels.ifEmpty(reasons.noSample)],
      ] },
    ],
  }
