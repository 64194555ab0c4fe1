// What graphs of flushing need beyond the signals that rules use.
local checkpointSignals = import '../checkpoint.libsonnet';
local idioms = import 'promql.libsonnet';

function(scope) {
  local promql = scope.promql,
  local checkpoint = checkpointSignals(scope),
  local inState(state) = checkpointSignals(scope.where('state="%s"' % state)),
  local watched = 'sum without (state) (%s)' % checkpoint.stateShare.expr,

  // From best to worst; worstState yields a position in this list.
  states:: ['normal', 'unknown', 'async', 'sync', 'blocked'],

  // rate() counts the part of a window before the first scrape as idle. This takes the mean of a
  // `signal` of the target's labels over only the time that the exporter ran.
  whileWatched(signal):: signal { expr: '((%s) / (%s > 0) or %s)' % [signal.expr, watched, signal.expr] },

  // Each of these is for one state.
  stateShare(state):: checkpoint.stateShare { expr: '%s / ignoring (state) (%s > 0)' % [inState(state).stateShare.expr, watched] },
  pagesWritten(state):: inState(state).pagesWrittenByState,

  worstState(step):: worst(function(series) idioms.gain(series, step)),
  latestState:: worst(function(series) 'increase(%s[%s])' % [series, scope.window]) {
    title: 'Latest state',
    description: 'The worst state in the last few scrapes of the time range. Healthy is normal or async; sync and blocked are an emergency.',
  },
  local worst(rise) = {
    local seconds(state) = 'max(%s)' % rise(promql('mysqlio_flush_state_seconds_total{state="%(state)s", %(selector)s}', { state: state })),
    title: 'Flush state',
    unit: 'none',
    description: 'The worst state in each interval, however briefly it held. Healthy is normal or async; sync and blocked are an emergency.',
    expr: idioms.verdict([
      [4, seconds('blocked') + ' > 0'],
      [3, seconds('sync') + ' > 0'],
      [2, seconds('async') + ' > 0'],
      [1, '%s > %s' % [seconds('unknown'), seconds('normal')]],
      [0, seconds('normal') + ' > 0'],
    ]),
  },
  newEpisodes(step):: checkpoint.episodes {
    local count = promql('mysqlio_emergency_flush_episodes_total{%(selector)s}'),
    local gain = idioms.gain(count, step),
    expr: '%s >= 0 or %s and %s < 0' % [gain, count, gain],
  },
  // A graph with few points must not skip a spike.
  agePeak(step):: checkpoint.agePeak {
    expr: 'max_over_time(%s[%s]) or %s' % [super.expr, step, super.expr],
  },
  // `extreme` is min or max.
  redoRateExtreme(extreme):: {
    title: { min: 'Slowest second', max: 'Fastest second' }[extreme],
    unit: 'Bps',
    description: 'One-second redo rates over the trailing 65 seconds. A floor at zero under load is a stall.',
    expr: promql('mysqlio_redo_bytes_per_second{extreme="%(extreme)s", %(selector)s}', { extreme: extreme }),
  },
  flushedByType: {
    title: 'Pages flushed, by type',
    unit: 'wps',
    description: "The server's own count, which moves when a batch ends. Healthy is adaptive or background, no sync, and little LRU. MariaDB counts async flushing as background. Needs `innodb_monitor_enable = buffer_flush%,buffer_LRU_batch%`.",
    expr: promql('rate(mysqlio_flushed_pages_total{%(selector)s}[%(window)s])'),
  },
  redoSpaceWaits: {
    title: 'For redo space',
    unit: 'cps',
    description: 'Writers that waited for a checkpoint. Healthy is zero.',
    expr: promql('rate(mysqlio_redo_space_waits_total{%(selector)s}[%(window)s])'),
  },
  freePageWaits: {
    title: 'For a free page',
    unit: 'cps',
    description: 'Threads that waited for a page to be flushed and freed. Healthy is zero.',
    expr: promql('rate(mysqlio_buffer_pool_free_page_waits_total{%(selector)s}[%(window)s])'),
  },
}
