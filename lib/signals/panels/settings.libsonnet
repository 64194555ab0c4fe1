// What the server is and how it is set up, as rows for tables of facts.
local checkpointSignals = import '../checkpoint.libsonnet';
local serverSignals = import '../server.libsonnet';
local idioms = import 'promql.libsonnet';

function(scope) {
  local promql = scope.promql,
  local switches = ['innodb_adaptive_flushing', 'innodb_adaptive_hash_index', 'innodb_doublewrite', 'innodb_flush_sync', 'innodb_validate_tablespace_paths'],
  local number(name) =
    { name: name, expr: serverSignals(scope).setting(name).expr } + if std.member(switches, name) then idioms.switch else {},
  local word(name) = { name: name, text: 'value', expr: promql('mysqlio_setting_info{name="%(name)s", %(selector)s}', { name: name }) },
  local mebibytes = { name+: ', MiB', expr: 'round(%s / 1048576)' % super.expr },
  local info(name, label) = { name: name, text: label, expr: promql('mysqlio_server_info{%(selector)s}') },

  identity:: idioms.facts([
    info('Flavour', 'flavor'),
    info('Version', 'version'),
    info('Host name', 'hostname'),
    info('Port', 'port'),
    { name: 'Tablespaces', expr: promql('mysqlio_tablespaces{%(selector)s}') },
  ]),
  flushing:: idioms.facts(
    [{ name: 'Redo capacity', expr: checkpointSignals(scope).redoCapacity.expr } + mebibytes] + std.map(number, [
      'innodb_io_capacity',
      'innodb_io_capacity_max',
      'innodb_flush_sync',
      'innodb_adaptive_flushing',
      'innodb_adaptive_flushing_lwm',
      'innodb_max_dirty_pages_pct',
      'innodb_max_dirty_pages_pct_lwm',
      'innodb_page_cleaners',
      'innodb_flush_neighbors',
    ])
  ),
  writing:: idioms.facts([word('innodb_flush_method')] + std.map(number, [
    'innodb_doublewrite',
    'innodb_doublewrite_files',
    'innodb_doublewrite_pages',
    'innodb_read_io_threads',
    'innodb_write_io_threads',
    'innodb_purge_threads',
    'innodb_flush_log_at_trx_commit',
    'sync_binlog',
  ])),
  memory:: idioms.facts([number('innodb_buffer_pool_size') + mebibytes, word('innodb_change_buffering')] + std.map(number, [
    'innodb_buffer_pool_instances',
    'innodb_lru_scan_depth',
    'innodb_adaptive_hash_index',
    'innodb_page_size',
    'innodb_thread_concurrency',
    'innodb_validate_tablespace_paths',
  ])),
}
