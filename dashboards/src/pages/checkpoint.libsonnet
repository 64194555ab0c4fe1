local checkpointSignals = import '../../../lib/signals/checkpoint.libsonnet';
local flushingSignals = import '../../../lib/signals/panels/flushing.libsonnet';
local serverSignals = import '../../../lib/signals/server.libsonnet';
local colors = import '../lib/colors.libsonnet';
local panels = import '../lib/panels.libsonnet';

local line = panels.line;
local style = panels.style;

function(config, kit)
  local scopes = kit.scopes;
  local reasons = kit.reasons;
  local checkpoint = checkpointSignals(scopes.server);
  local inRange = checkpointSignals(scopes.server.over(scopes.range));
  local flushing = flushingSignals(scopes.server);
  local setting = serverSignals(scopes.server).setting;
  local stateWords = std.foldl(function(words, word) words + word, std.mapWithIndex(
    function(code, state) { [std.toString(code)]: [state, colors.state[state]] }, flushing.states
  ), {});
  local byState(signal) = [line(signal(state), style.color(colors.state[state]), state) for state in flushing.states];
  local unknown = panels.ifEmpty(reasons.unknownCheckpoint);
  local noCheckpoint = panels.ifEmpty(reasons.noCheckpoint);
  local whole = panels.defaults({ decimals: 0 });

  local state = panels.verdict(flushing.latestState, stateWords) + unknown;
  local episodes = inRange.episodes {
    description: 'Episodes of emergency flushing that began in the time range. Healthy is zero.',
    expr: 'round(%s)' % super.expr,
  };

  local pagesWritten = panels.graph(
    checkpoint.pagesWrittenByState {
      description: 'Pages a second, stacked; the split by state is an estimate. Healthy is none in sync or blocked. An emergency at innodb_io_capacity_max wants a higher cap or more redo; one far below it points at the disk or at doublewrite.',
    },
    byState(flushing.pagesWritten) + [
      line(setting('innodb_io_capacity'), style.dashed(colors.reference)),
      line(setting('innodb_io_capacity_max'), style.dashed(colors.faint)),
    ]
  ) + panels.stacked + noCheckpoint;
  local byType = panels.graph(flushing.flushedByType, [line(flushing.flushedByType, legend='{{type}}')])
                 + panels.colored({ adaptive: colors.main, background: colors.reference, lru: colors.second, sync: colors.state.sync })
                 + panels.ifEmpty(reasons.noMonitors);
  local doublewrite = panels.graph(checkpoint.pagesPerDoublewrite, [
    line(checkpoint.pagesPerDoublewrite, style.area(colors.main), 'Pages per write'),
    line(checkpoint.doublewriteBatchLimit, style.dashed(colors.reference), 'Batch limit'),
  ]) + panels.ifEmpty(reasons.noDoublewrite);
  local waits = panels.graph(
    {
      title: 'Waits for flushing',
      unit: flushing.freePageWaits.unit,
      description: 'Threads that waited for a checkpoint (counted only with InnoDB monitors on) or for a free page. Healthy is zero.',
    },
    [line(flushing.redoSpaceWaits, style.color(colors.stopped)), line(flushing.freePageWaits, style.color(colors.main))]
  ) + panels.softMax(1) + panels.ifEmpty(reasons.noSample);

  {
    description: 'Does flushing keep up with the redo that is written?',
    variables: kit.variables.target + kit.variables.timing,
    lines: [
      { height: 3, panels: [
        [4, state],
        [4, panels.stat(episodes, kit.shared.aboveZero(colors.emergency)) + whole + unknown],
        [4, panels.stat(inRange.emergencySeconds { title: 'Time in emergency' }, kit.shared.aboveZero(colors.emergency)) + unknown],
        [4, panels.stat(inRange.highestShare { title: 'Peak age, of sync limit' }, kit.shared.ageThresholds) + whole + unknown],
        [4, panels.stat(checkpoint.timeToFill { title: 'Time to fill redo' }) + panels.ifEmpty(reasons.noRedo)],
        [4, panels.stat(checkpoint.redoCapacity { description+: ' Good holds over two minutes of redo at the busiest time.' }) + unknown],
      ] },
      { height: 9, panels: [[24, kit.shared.checkpointAge]] },
      { height: 4, panels: [[24, panels.timeline(flushing.worstState(scopes.step), stateWords) + noCheckpoint]] },
      { height: 7, panels: [
        [8, panels.graph(checkpoint.stateShare, byState(flushing.stateShare))
            + panels.stacked + panels.defaults({ max: 1 }) + noCheckpoint],
        [8, panels.graph(checkpoint.episodes { title: 'Emergencies begun' }, [line(flushing.newEpisodes(scopes.step), style.color(colors.emergency))])
            + panels.bars + noCheckpoint],
        [8, waits],
      ] },
      'Demand and flushing',
      { height: 8, panels: [
        [12, panels.graph(
          checkpoint.redoRate {
            description: 'The mean, between the slowest and the fastest second of the trailing 65. Healthy is a narrow band. A stalled server writes less than its clients ask for.',
          },
          panels.band(checkpoint.redoRate, flushing.redoRateExtreme('min'), flushing.redoRateExtreme('max'))
        ) + noCheckpoint],
        [12, pagesWritten],
      ] },
      { height: 7, panels: [
        [8, panels.graph(checkpoint.timeToFill, [line(checkpoint.timeToFill, style.bold(colors.main))]) + panels.logarithmic + panels.ifEmpty(reasons.noRedo)],
        [8, byType],
        [8, doublewrite],
      ] },
      'Backlog',
      { height: 7, panels: [
        [8, panels.graph(checkpoint.dirtyPages) + panels.ifEmpty(reasons.noSample)],
        [8, panels.graph(checkpoint.historyListLength { title: 'Purge lag' }, [line(checkpoint.historyListLength, style.area(colors.main))]) + panels.ifEmpty(reasons.noPurge)],
        [8, kit.shared.missing('mysql|checkpoint|monitors|purge')],
      ] },
    ],
  }
