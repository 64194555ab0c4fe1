// The dashboards' variables.
local matchingSignals = import '../../../lib/signals/panels/matching.libsonnet';
local sourceSignals = import '../../../lib/signals/panels/sources.libsonnet';
local serverSignals = import '../../../lib/signals/server.libsonnet';
local g = import 'grafonnet.libsonnet';
local newScopes = import 'scopes.libsonnet';

local var = g.dashboard.variable;
local general = var.query.generalOptions;

function(config) {
  local variables = self,
  local scopes = newScopes(config),
  local up(scope) = serverSignals(scope).up.expr,
  local matching = matchingSignals(
    scopes.server, { cluster: '$cluster', instance: '$instance', name: '${cluster:text}/$job/$instance' }
  ),

  local query(name, label) =
    var.query.new(name)
    + general.withLabel(label)
    + var.query.withDatasourceFromVariable(variables.datasource)
    + var.query.refresh.onTime()
    + var.query.withSort(1),
  local labelValues(name, label, of, scope) = query(name, label) + var.query.queryTypes.withLabelValues(of, up(scope)),
  // Grafana recognises query_result() only on one line.
  local result(name, label, expr, regex='/text="(?<text>[^"]+)", ?value="(?<value>[^"]+)"/') =
    query(name, label)
    + var.query.queryTypes.withQueryResult(std.strReplace(expr, '\n', ' '))
    + var.query.withRegex(regex),
  // A value from a link would be used without being checked against the server.
  local derived = { skipUrlSync: true },

  hidden:: general.showOnDashboard.withNothing(),

  datasource: var.datasource.new('datasource', 'prometheus') + general.withLabel('Data source'),

  // These name our exporter's target.
  target: [
    result('cluster', 'Cluster', matching.clusters) + var.query.refresh.onLoad(),
    labelValues('job', 'Job', 'job', scopes.cluster),
    labelValues('instance', 'Server', 'instance', scopes.job),
  ],

  node:
    result('node', 'node_exporter', matching.nodes) + derived
    + general.withDescription("Found by the name of the server's host. Without one sure match, choose it yourself."),
  mysqld:
    result('mysqld', 'mysqld_exporter', matching.mysqlds) + derived
    + general.withDescription('Found by server id, port and start time. Without one sure match, choose it yourself.'),

  // $__rate_interval trusts the data source's scrape setting, which leaves rates empty when
  // scrapes are slower. These measure the real interval. A window spans four scrapes, four of the
  // exporter's slowest samples, and a graph's step, which Grafana rounds up by at most 1.43.
  local seconds(name, expr) =
    result(name, name, 'label_replace(count_values("n", %s), "n", "${1}s", "n", "(.+)")' % expr, '/n="(\\w+)"/')
    + variables.hidden + derived,
  local window(scrape) =
    'ceil((%s) + clamp_min(clamp_min(3 * (%s), 20), $__range_s * 1.43 / %d))' % [scrape, scrape, scopes.maxPoints],
  local ownScrape = matching.scrapeSeconds(up(scopes.server)),
  timing: [seconds('scrape', ownScrape), seconds('window', window(ownScrape))],
  nodeWindow: seconds('node_window', window(matching.scrapeSeconds(sourceSignals(scopes).node))),

  local several(name, label, of, scope) =
    labelValues(name, label, of, scope)
    + var.query.selectionOptions.withMulti()
    + var.query.selectionOptions.withIncludeAll(true, '.*')
    + { current: { selected: true, text: ['All'], value: ['$__all'] } },
  fleet: [
    several('clusters', 'Clusters', config.clusterLabel, scopes.everyServer),
    several('jobs', 'Jobs', 'job', scopes.everyServer),
  ],

  earlier:
    var.interval.new('earlier', ['10m', '30m', '1h', '3h', '6h', '1d', '2d', '7d', '14d'])
    + general.withLabel('Compare with')
    + general.withDescription('How far back the earlier period lies.')
    + { current: { selected: true, text: '1d', value: '1d' }, options: [] },
}
