// From stock mysqld_exporter. Replica signals keep the target's labels and the channel's.
local idioms = import 'promql.libsonnet';

function(scope) {
  local signals = self,
  local promql = scope.promql,
  local status(name) = promql('mysql_slave_status_%(name)s{%(selector)s}', { name: name }),
  // MySQL 8.4 renamed the columns.
  local either(old, new) = '(%s or %s)' % [status(old), status(new)],

  up:: promql('mysql_up{%(selector)s}'),

  threadsRunning: {
    title: 'Threads running',
    unit: 'short',
    description: 'Statements in progress at the scrape. Healthy is below the number of CPUs; in a stall they pile up.',
    expr: promql('mysql_global_status_threads_running{%(selector)s}'),
  },

  // A series for each channel.
  channels:: either('slave_io_running', 'replica_io_running'),
  // Lag is absent, not high, while a thread is stopped.
  stopped:: '%s * %s == 0' % [signals.channels, either('slave_sql_running', 'replica_sql_running')],
  lag: {
    local behind = either('seconds_behind_master', 'seconds_behind_source'),
    title: 'Replication lag',
    unit: 's',
    description: 'Seconds behind the source, beyond any delay that was configured. Healthy is near zero.',
    expr: '((clamp_min(%s - %s, 0) or %s + 0) unless %s)' % [behind, status('sql_delay'), behind, signals.stopped],
  },

  // Has a series if the exporter asked for replica status and got an answer. Older exporters have
  // one error flag for all collectors, and cannot ask MySQL 8.4.
  replicaStatusRead:: idioms.first([
    promql('mysql_exporter_collector_success{collector="collect.slave_status", %(selector)s} == 1'),
    promql(
      'mysql_exporter_collector_duration_seconds{collector="collect.slave_status", %(selector)s}'
      + ' and ignoring (collector) mysql_exporter_last_scrape_error{%(selector)s} == 0'
    ),
  ]),
}
