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

  // A server whose exporter has gone stays in sight for a day.
  servers:: each('%s or (%s == 0 and last_over_time(%s[1d]))' % [up, scope.promql('up{%(selector)s}'), up]),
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

  // A value for every server, NaN if it has none, and a cluster for each: Grafana joins the
  // columns of a table on the labels that all of them have.
  column(expr):: 'label_replace(max by (%s) (%s) or %s * NaN, "%s", "none", "%s", "")' % [
    signals.target,
    expr,
    signals.servers,
    cluster,
    cluster,
  ],
  count(expr):: 'count(%s) or 0 * group(%s)' % [each(expr), signals.servers],

  emergencies:: checkpointSignals(scope).emergencySeconds.expr + ' > 0',
  overObjective:: '%s > %g' % [statementSignals(scope).quantile(0.99).expr, config.p99ObjectiveSeconds],

  // Above any real lag, so that a stopped channel sorts first.
  stoppedLag:: 1e12,
  mostLagged(limit)::
    local mysqld = mysqldSignals(mysqldScope);
    'topk(%d, max by (%s, master_host) ((%s) + %d or %s))' % [limit, signals.target, mysqld.stopped, signals.stoppedLag, mysqld.lag.expr],
}
