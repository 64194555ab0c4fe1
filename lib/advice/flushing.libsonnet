// Advice on redo, flushing, doublewrite and purge.
local duration = import '../duration.libsonnet';
local checkpoint = import '../signals/checkpoint.libsonnet';
local server = import '../signals/server.libsonnet';
local newTerms = import 'terms.libsonnet';

function(scope)
  local config = scope.config;
  local terms = newTerms(scope);
  local signals = checkpoint(scope);
  local setting = server(scope).setting;
  local cap = setting('innodb_io_capacity_max');
  local underPressure = signals.pagesWrittenUnderPressure;
  [
    {
      local demand = terms.lesser(
        '%g * %s' % [config.redoBurstFactor, terms.peak(checkpoint(terms.burst).redoRate.expr)],
        signals.highestRedoRate.expr
      ),
      local seconds = 'clamp_min(%g * %s / %s, %g)'
                      % [config.redoFlushFactor, signals.highestDirtyPages.expr, cap.expr, config.redoSeconds],
      name: 'InnoDBRedoLogTooSmall',
      group: 'redo',
      title: 'Redo log too small',
      setting: 'redo capacity',
      description: |||
        Set innodb_redo_log_capacity, or before MySQL 8.0.30 and on MariaDB innodb_log_file_size
        (times the number of files). A stalled server understates its demand, so look again after
        the change. More redo takes disk space and can lengthen crash recovery.
      |||,
      condition: 'Emergency flushing in the last %s, with less redo than the demand calls for.' % terms.window,
      current: signals.redoCapacity,
      suggested: self.current {
        expr: 'clamp_max(%s, %d)' % [terms.roundUp('%s * %s' % [demand, seconds], 256 * terms.mebibyte), config.redoMaxBytes],
      },
      evidence: signals.emergencySeconds { title: 'Time in emergency flushing in the last %s' % terms.window },
      when: terms.all([
        self.evidence.expr,
        signals.emergencyShare.expr + ' > 0',
        '%s > %s' % [self.suggested.expr, self.current.expr],
        terms.notRaised(self.current),
      ]),
    },
    {
      name: 'InnoDBIOCapacityMaxTooLow',
      title: 'Flushing capped too low',
      setting: cap.title,
      description: |||
        InnoDB flushed as fast as it may, or faster in emergencies, and still fell behind.
        Raise the cap with SET GLOBAL, and check that read latency holds.
      |||,
      condition: 'Emergency flushing in the last %s, and past the async limit pages were written at %g%% of the cap or more.'
                 % [terms.window, config.atCapShare * 100],
      current: cap,
      suggested: cap { expr: terms.roundUp('%g * %s' % [config.ioCapacityRaiseFactor, underPressure.expr], 100) },
      evidence: underPressure,
      when: terms.all([
        '%s >= %g * %s' % [underPressure.expr, config.atCapShare, cap.expr],
        signals.emergencyShare.expr + ' > 0',
        terms.notRaised(cap),
      ]),
    },
    {
      local long = scope.over(config.ioCapacityWindow),
      local words = duration.words(long.window),
      // Below the async limit the other states hold no pages, and need not be read.
      local calmPages = checkpoint(terms.burst.where('state="normal"')).pagesWritten.expr,
      name: 'InnoDBIOCapacityMaxTooHigh',
      group: 'long-term',
      title: 'Flushing capped needlessly high',
      setting: cap.title,
      description: |||
        The server flushes at this cap although redo has room, and so writes hot pages more often
        than it must. The best value is the lowest that keeps age under the limit. Lower it one
        step, innodb_io_capacity too if that is higher, and watch the age through the next peak.
      |||,
      condition: 'Over a full %s with one value of the cap, the server flushed at it and peak age stayed under %g%% of the sync limit.'
                 % [words, config.ioCapacityAgeShare * 100],
      current: cap,
      // The server takes no less than 100.
      suggested: cap { expr: 'clamp_min(ceil(%s * %g / 100), 100)' % [cap.expr, 100 - 100 * config.ioCapacityLowerShare] },
      evidence: checkpoint(long).highestShare { title: 'Peak age in %s, of the sync limit' % words },
      when: terms.all([
        '%s < %g' % [self.evidence.expr, config.ioCapacityAgeShare],
        // Well past the cap, the pages are those of LRU flushing, which it does not govern.
        '%s >= %g * (%s > 100) <= %g * %s'
        % [newTerms(long).peak(calmPages, 1), config.atCapShare, cap.expr, 2 - config.atCapShare, cap.expr],
        'ignoring (name) ' + scope.gauge(cap.series, offset=long.window),
        'ignoring (name) stddev_over_time(%s[%s]) < 0.001' % [scope.promql(cap.series), long.window],
        '%s > %d' % [checkpoint(long).normalSeconds.expr, 0.95 * duration.seconds(long.window)],
        checkpoint(long).episodeRate.expr + ' == 0',
      ]),
    },
    {
      name: 'InnoDBDoublewriteBatchTooSmall',
      group: 'doublewrite',
      title: 'Doublewrite batches hold flushing back',
      setting: 'innodb_doublewrite_pages',
      description: |||
        Each batch is full and waits for its own fsync, so flushing stays far below
        innodb_io_capacity_max while redo runs out. The setting needs a restart.
      |||,
      condition: 'MySQL 8.0.20 or later writes full batches of under %d pages, and past the async limit flushes at under %g%% of innodb_io_capacity_max.'
                 % [config.doublewritePages, config.doublewriteFlushShare * 100],
      current: setting(self.setting),
      suggested: self.current { expr: '0 * %s + %d' % [super.expr, config.doublewritePages] },
      evidence: underPressure,
      when: terms.all([
        '%s < %g * %s' % [underPressure.expr, config.doublewriteFlushShare, cap.expr],
        '%s >= %g * %s' % [signals.pagesPerDoublewrite.expr, config.atCapShare, signals.doublewriteBatchLimit.expr],
        '%s < %d' % [self.current.expr, config.doublewritePages],
        terms.notRaised(self.current),
      ]),
    },
    {
      name: 'InnoDBFlushSyncOff',
      title: 'Sync flushing switched off',
      setting: 'innodb_flush_sync',
      description: |||
        With it off, InnoDB keeps to its I/O capacity even when redo is full, and writers stop for
        longer. It can be changed with SET GLOBAL.
      |||,
      condition: 'innodb_flush_sync is off, and age passed the async limit in the last %s.' % terms.window,
      current: { text: 'OFF' },
      suggested: { text: 'ON' },
      evidence: signals.pressureShare,
      when: terms.all([self.evidence.expr + ' > 0', setting(self.setting).expr + ' == 0']),
    },
    {
      name: 'InnoDBDoublewriteOff',
      group: 'doublewrite',
      title: 'Doublewrite switched off',
      setting: 'innodb_doublewrite',
      description: |||
        A power cut or kernel crash can leave a page half written, and InnoDB could not repair it.
        Leave it off only on storage that writes a whole page atomically.
      |||,
      condition: 'innodb_doublewrite is off while pages are written, except on ZFS and Aurora.',
      current: { text: 'OFF' },
      suggested: { text: 'ON' },
      evidence: signals.pagesWritten {
        title: 'Pages written unprotected in the last %s' % terms.window,
        unit: 'short',
        expr: '%d * %s' % [duration.seconds(scope.window), super.expr],
      },
      when: terms.all(
        [self.evidence.expr + ' > 0', setting(self.setting).expr + ' == 0'],
        unless=[terms.dataIsOn('zfs'), server(scope).isFlavor('aurora')]
      ),
    },
    {
      local length = signals.historyListLength,
      name: 'InnoDBPurgeFallingBehind',
      title: 'Purge falling behind',
      setting: 'the history list length',
      description: |||
        Old row versions pile up, so reads slow down and undo grows. End the oldest transaction in
        information_schema.innodb_trx; if none is old, raise innodb_purge_threads.
      |||,
      condition: 'The history list was longer than %d throughout the last %s, and is growing.' % [config.historyListLength, terms.window],
      current: length,
      suggested: { text: 'under %d' % config.historyListLength },
      evidence: {
        title: 'Growth in the last %s' % terms.window,
        unit: 'short',
        expr: '%s - %s' % [length.expr, scope.gauge(length.series, offset=scope.window)],
      },
      when: terms.all([
        self.evidence.expr + ' > 0',
        'min_over_time(%s[%s]) > %d' % [scope.promql(length.series), scope.window, config.historyListLength],
      ]),
    },
  ]
