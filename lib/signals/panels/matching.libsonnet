// The queries behind the dashboards' variables; docs/dashboards.md explains the matching.
// `scope` selects one server, and `server` holds its `cluster` (a regular expression), its
// `instance`, and a `name` that no other server has. Options have the labels `text` and `value`.
local idioms = import 'promql.libsonnet';

function(scope, server) {
  local config = scope.config,
  local cluster = config.clusterLabel,
  local target = '%s, job, instance' % cluster,
  local promql = scope.promql,
  local among(selector) = scope { selector: selector },
  local everyServer = among(config.selector),
  local replace(expr, to, replacement, from, pattern) = 'label_replace(%s, "%s", %s, "%s", %s)' % [
    expr,
    to,
    std.escapeStringJson(replacement),
    from,
    std.escapeStringJson(pattern),
  ],

  // A variable cannot hold the empty value, so `value` is a regular expression.
  clusters:
    local all = 'group by (%s) %s or on () vector(1)' % [cluster, idioms.lately(everyServer.promql('mysqlio_up{%(selector)s}'))];
    local unlabelled = idioms.labelled(all, { text: 'none', value: '()' });
    local quoted = replace(replace(unlabelled, 'text', '$1', cluster, '(.+)'), 'value', '\\Q$1\\E', cluster, '(.+)');
    'group by (text, value) (%s)' % replace(quoted, 'value', '$1', cluster, '([\\w-]+)'),

  // Seconds between the scrapes of `series`.
  scrapeSeconds(series)::
    local gap = 'quantile_over_time(0.5, (timestamp(%s) - timestamp(%s offset 1s) > 0)[5m:1s])' % [series, series];
    'clamp_min(round(max(%s)), 1) or vector(60)' % gap,

  // Targets in the server's cluster, and those in none unless that is a cluster of its own.
  local nearby(metric, stock) = '%s unless on (%s) %s' % [
    stock.where('%s=~"%s|"' % [cluster, server.cluster]).promql(metric + '{%(selector)s}'),
    cluster,
    everyServer.where('%s="", %s!~"%s"' % [cluster, cluster, server.cluster]).promql('mysqlio_up{%(selector)s}'),
  ],

  // `value` is the target's label matchers. Grafana keeps a choice while an option has its value
  // or its text, so both name the server for which the choice was made.
  local options(matches, all, doubt=null) =
    local each(targets, text, extra='') =
      local joined = 'label_join(group by (%s) (%s), "key", "`", "%s", "job", "instance")' % [target, targets, cluster];
      local parts = '([^`"]*)`([^`"]*)`([^`"]*)';
      local matchers = '%s=`$1`,job=`$2`,instance=`$3`%s' % [cluster, extra];
      replace(replace(joined, 'text', text, 'key', parts), 'value', matchers, 'key', parts);
    local namesake = '(%s) and on (instance) %s' % [matches, idioms.labelled('vector(1)', { instance: server.instance })];
    local sure = '(%s) and on () count(group by (%s, instance) (%s)) == 1' % [matches, cluster, matches]
                 + (if doubt == null then '' else ' unless on () (%s)' % doubt);
    'group by (text, value) (%s)' % idioms.first([
      each(idioms.first([namesake, sure]), '$3'),
      idioms.union([
        idioms.labelled('vector(1)', { text: '(no match: choose one)', value: 'instance=`(none)`' }),
        each(idioms.first([matches, all]), '$3 · $2 $1 · for ' + server.name, ',chosen_for!=`%s`' % server.name),
      ]),
    ]),

  local info = promql('mysqlio_server_info{%(selector)s}'),

  // In a container @@hostname is not the host's name, so it comes second.
  nodes:
    local stock = among(config.nodeSelector);
    local host = promql('mysqlio_host_info{%(selector)s}');
    local named(series) = replace(series, 'nodename', '$1', 'hostname', '(.+)');
    local last(series) = 'last_over_time(%s[1d])' % series;
    local name = idioms.first([host, named(info), last(host), named(last(info))]);
    local unnamed = stock.where('nodename=~"localhost(\\\\..*)?"').promql('node_uname_info{%(selector)s}');
    options(
      '(%s) and on (nodename) (%s)' % [nearby('node_uname_info', stock), name],
      stock.promql('node_uname_info{%(selector)s}'),
      doubt='%s and on (nodename) (%s)' % [unnamed, name],
    ),

  // Server id and port are often left at their defaults, and a clone may copy the redo log's UUID,
  // so the start time must agree as well. A twin of ours among the servers casts doubt on a match.
  // The match outlasts a stall or an outage, in which these series vanish, by ten minutes.
  mysqlds:
    local held(series) = 'last_over_time(%s[10m])' % series;
    local ours = held(info);
    local stock = among(config.mysqldSelector);
    local series(metric) = stock.promql(metric + '{%(selector)s}');
    local valued(label, metric) = 'count_values by (%s) ("%s", %s)' % [target, label, held(series(metric))];
    local start = 'mysqlio_server_start_time_seconds{%(selector)s}';
    local startedWithOurs(time) = 'abs(%s - scalar(max(%s))) < 5' % [time, held(promql(start))];
    local uptime = series('mysql_global_status_uptime');
    local started = '(timestamp(%s) - %s)' % [uptime, uptime];
    local everyInfo = everyServer.promql('mysqlio_server_info{%(selector)s}');
    options(
      std.join(' ', [
        '(%s)' % nearby('mysql_up', stock),
        'and on (%s) %s' % [target, startedWithOurs('(%s or last_over_time(%s[10m:15s]))' % [started, started])],
        'and on (%s) (%s and on (server_id) %s)' % [target, valued('server_id', 'mysql_global_variables_server_id'), ours],
        'and on (%s) (%s and on (port) %s)' % [target, valued('port', 'mysql_global_variables_port'), ours],
        'unless on (%s) (%s unless on (redo_log_uuid) %s)' % [target, valued('redo_log_uuid', 'mysql_global_status_innodb_redo_log_uuid'), ours],
      ]),
      series('mysql_up'),
      doubt='count(group by (hostname) (%s and on (%s, server_id, port, redo_log_uuid) %s and on (%s) %s)) > 1' % [
        '(%s or on (%s) %s)' % [everyInfo, target, held(everyInfo)],
        cluster,
        ours,
        target,
        startedWithOurs(held(everyServer.promql(start))),
      ],
    ),
}
