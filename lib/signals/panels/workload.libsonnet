// What graphs of statements need beyond the signals that rules use.
local statementSignals = import '../statements.libsonnet';

function(scope) {
  local statements = statementSignals(scope),
  local trusted = '%s unless ignoring (le) %s' % [statements.bucketRates, statements.drownedOut],

  // `extreme` is min or max.
  rateExtreme(extreme):: {
    title: { min: 'Slowest second', max: 'Fastest second' }[extreme],
    unit: 'ops',
    description: 'One-second statement rates over the trailing 65 seconds.',
    expr: scope.promql('mysqlio_statements_per_second{extreme="%(extreme)s", %(selector)s}', { extreme: extreme }),
  },
  distribution: {
    title: 'Statements by latency',
    unit: 'ops',
    description: 'Statements a second in each bucket. Healthy is one steady band; stalls show as patches above it.',
    expr: 'sum by (le) (%s)' % trusted,
  },
  // Over all servers in scope that share a bucket layout.
  jointQuantile(share):: statements.quantile(share) {
    expr: 'histogram_quantile(%g, sum by (layout, le) (%s)) >= 0' % [share, trusted],
  },
}
