// Moments to mark on the graphs. `steps` are distances to look back; a change over any counts.
local checkpointSignals = import '../checkpoint.libsonnet';
local idioms = import 'promql.libsonnet';

function(scope, steps) {
  local promql = scope.promql,
  local overAnyStep(event) = idioms.union(std.map(event, steps)),

  // The series vanish while the server is down, and many changes need a restart.
  local before(series, step, within='6h') = 'last_over_time(%s[%s] offset %s)' % [series, within, step],

  emergency: overAnyStep(function(step) 'group(%s > 0)' % idioms.gain(
    promql('mysqlio_flush_state_seconds_total{state=~"sync|blocked", %(selector)s}'), step
  )),

  // The moment of the start, in milliseconds. Start times are good to 2 s.
  restart:
    local start = promql('mysqlio_server_start_time_seconds{%(selector)s}');
    overAnyStep(function(step) '1000 * max(%s > %s + 4)' % [start, before(start, step)]),

  // With the labels `name` and `value`.
  settingChange: overAnyStep(
    function(step)
      // Not !=, which VictoriaMetrics takes to be true of a missing value.
      local changed(series) = 'count_values by (name) ("value", %s and abs(%s - %s) > 0)' % [series, series, before(series, step)];
      local word = promql('mysqlio_setting_info{%(selector)s}');
      local newSince(was) = 'group by (name, value) ((%s unless %s) and ignoring (value) %s)' % [word, was, was];
      idioms.union([
        changed(promql('mysqlio_setting{%(selector)s}')),
        idioms.labelled(changed(checkpointSignals(scope).redoCapacity.expr), { name: 'redo capacity' }),
        // The shorter looks back see a word that returns.
        newSince('%s offset %s' % [word, step]),
        newSince(before(word, step, '10m')),
        newSince(before(word, step)),
      ])
  ),
}
