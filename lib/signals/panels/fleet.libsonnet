// Many servers at once. Every query is instant or reads a series or two per server.
local checkpointSignals = import '../checkpoint.libsonnet';
local serverSignals = import '../server.libsonnet';
local statementSignals = import '../statements.libsonnet';
local mysqldSignals = import 'mysqld.libsonnet';
local idioms = import 'promql.libsonnet';
local verdictSignals = import 'verdicts.libsonnet';

function(scope, mysqldScope) {
  local signals = self,
  local config = scope.config,
  local cluster = config.clusterLabel,
  local up = serverSignals(scope).up.expr,
  local redo = verdictSignals(scope, mysqldScope).redo,
  local each(expr) = 'group by (%s) (%s)' % [signals.target, expr],

  target:: '%s, job, instance' % cluster,

  // A server whose exporter has gone stays in sight for up to a day.
  servers:: each('%s or (%s == 0 and %s)' % [up, scope.promql('up{%(selector)s}'), idioms.lately(up)]),
  unreachable:: '%s unless %s' % [signals.servers, each(up + ' == 1')],

  // The redo verdict of each server. The codes sort by urgency.
  status:: {
    local unreachable = std.length(redo.cases) + 1,
    words: redo.words { [std.toString(unreachable)]: ['Unreachable', 'unknown'], '0': ['Unknown', 'unknown'] },
    expr: idioms.union(
      ['%d * (%s)' % [unreachable, signals.unreachable]]
      + ['%d * %s' % [case.code, each(case.case[2])] for case in redo.cases]
      + ['0 * ' + signals.servers]
    ),
  },

  // A value for every server, NaN if it has none: Grafana joins the columns of a table on the
  // labels that all of them have. `cluster_name` is the option of the cluster variable.
  column(expr)::
    local values = 'max by (%s) (%s) or %s * NaN' % [signals.target, expr, signals.servers];
    'label_replace(%s, "cluster_name", "$1", "%s", "(.+)")' % [idioms.labelled(values, { cluster_name: 'none' }), cluster],

  // None is zero only if some server could have been counted.
  local count(expr, among) = 'count(%s) or 0 * group(%s)' % [each(expr), among],
  local emergency = checkpointSignals(scope).emergencySeconds.expr,
  counts:: {
    servers: 'count(%s)' % signals.servers,
    unreachable: count(signals.unreachable, signals.servers),
    emergencies: count(emergency + ' > 0', emergency),
    overObjective: 'sum(%s > bool %g)' % [statementSignals(scope).quantile(0.99).expr, config.p99ObjectiveSeconds],
  },

  // Above any real lag, so that a stopped channel sorts first.
  stoppedLag:: 1e12,
  mostLagged(limit)::
    local mysqld = mysqldSignals(mysqldScope);
    'topk(%d, max by (%s, master_host) ((%s) + %d or %s))' % [limit, signals.target, mysqld.stopped, signals.stoppedLag, mysqld.lag.expr],
}
