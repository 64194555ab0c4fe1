// The queries of the variables that name the chosen server, and that measure how often it is scraped.
local duration = import '../../../lib/duration.libsonnet';
local q = import 'promql.libsonnet';

function(scopes) {
  local cluster = scopes.server.config.clusterLabel,
  local clustersOf(scope) = q.by('group', cluster, q.last(scope.series('mysqlio_up'))),
  local all = clustersOf(scopes.namesakes),

  // The clusters that have a server of this job and instance, in the label `text`. A link sets a
  // variable to any text, unchecked, so an option's value must be its text.
  clusters: q.relabelled(q.labelled(all, { text: 'none' }), 'text', '$1', cluster, '(.+)'),

  // The label's real value; without a series the variable is empty, which selects those that have
  // no label. A link says "none" if the label was added after the alert's Prometheus.
  clusterLabel:
    local text(value) = q.labelled('vector(1)', { text: value });
    q.first([
      clustersOf(scopes.namesakes.where('%s="$cluster"' % cluster)),
      '%s and on () count(%s) == 1 and on () (%s and %s)' % [all, all, text('$cluster'), text('none')],
    ]),

  // The seconds between the last two scrapes of those `counters` that rose: the `min` or the `max`.
  scrapeSeconds(counters, which='min'):: q.union([
    'round(clamp_max(clamp_min(%s(idelta(%s[$__range]) / irate(%s[$__range]) > 0), 5), 120))' % [which, counters, counters],
    'vector(60)',
  ]),

  // Fleet looks at waits as closely as Server overview does, and less often for each 100 servers more.
  fleetStep: q.union([
    '30 * clamp_max(ceil(count(%s) / 100), 4)' % q.last(scopes.fleet.series('mysqlio_up')),
    'vector(30)',
  ]),
  // Its means leave no gap between two steps.
  fleetWindow: 'clamp_max(clamp_min(clamp_min(3 * (%s), 1.5 * $step), 60), %d)' % [
    self.scrapeSeconds(scopes.fleet.series('mysqlio_flush_state_seconds_total', 'state="normal"'), 'max'),
    std.max(180, duration.seconds(scopes.fleet.config.storageWaitWindow)),
  ],
}
