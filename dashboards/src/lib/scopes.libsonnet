// Where the panels' signals run, in terms of the dashboards' variables.
local newScope = import '../../../lib/scope.libsonnet';

function(config) {
  local cluster = config.clusterLabel,

  everyServer: newScope(config),
  cluster: self.everyServer.where('%s=~"$cluster"' % cluster),
  job: self.cluster.where('job="$job"'),
  server: self.job.where('instance="$instance"').over('$window'),
  node: newScope(config, '${node:raw}', '$node_window'),
  mysqld: newScope(config, '${mysqld:raw}'),

  local clusters = '%s=~"$clusters"' % cluster,
  fleet: self.everyServer.where(clusters).where('job=~"$jobs"'),
  fleetMysqld: newScope(config, config.mysqldSelector).where(clusters),

  // The distance between a graph's points, which is never less than that between scrapes.
  step: '$__interval',
  scrape: '$scrape',
  range: '$__range',
  maxPoints: 500,
}
