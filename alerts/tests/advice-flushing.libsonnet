local s = import 'series.libsonnet';

local silent(name, series) = { name: name, series: series, silent: [75] };
// An eighth of the time in emergency, flushing this many pages a second then.
local stalling(pagesPerSecond=2000) = {
  [s.seconds('sync')]: s.perSecond(0.125),
  [s.pages('sync')]: s.perSecond(0.125 * pagesPerSecond),
};
local cap = s.setting('io_capacity_max');

{
  local small = { redo_capacity_bytes: 256 * s.MiB },
  local redo(name, series, suggested) = {
    name: name,
    series: stalling() + small + series,
    fires: [75],
    summary: 'Redo log too small on db1:10104 in eu-1: redo capacity is 256MiB; suggested: %s.' % suggested,
    description: 'Time in emergency flushing in the last hour: 7m 30s',
  },
  InnoDBRedoLogTooSmall: [
    redo('130 s at 5 MiB/s, rounded up', {}, '768MiB') { neighbour: { redo_capacity_bytes: 8 * s.GiB } },
    redo('15 times the 50 s that flushing the dirty pages takes', { [cap]: 200 }, '3.75GiB'),
    redo('one wild second counts for four times the busiest minutes', { 'redo_bytes_per_second{extreme="max"}': s.GiB }, '2.25GiB'),
    redo('no more than the server takes', { [cap]: 100, 'buffer_pool_pages{state="dirty"}': 1e6 }, '128GiB'),
    {
      name: 'stalls from before a resize say nothing about the new size',
      series: stalling() { redo_capacity_bytes: s.step(30, 96 * s.MiB, 512 * s.MiB) },
      fires: [29, 105],
      silent: [30, 75],
    },
    { name: 'an hour after the last stall', series: small { [s.seconds('sync')]: s.step(10, 0, 5) }, fires: [25], silent: [71] },
    silent('a small log that never fills', small),
    silent('stalls with 2 GiB in force, whatever innodb_log_file_size says', stalling() { redo_capacity_bytes: 2 * s.GiB }),
    silent('stalls long past', small { [s.seconds('sync')]: 5 }) { silent: [15] },
  ],

  InnoDBIOCapacityMaxTooLow: [
    {
      name: 'flushing outruns the cap in emergencies, until the cap is raised',
      series: stalling(1000) { [cap]: s.step(80, 200, 400) },
      fires: [75],
      silent: [80],
      summary: 'Flushing capped too low on db1:10104 in eu-1: innodb_io_capacity_max is 200; suggested: 1300.',
      description: 'Pages written past the async limit: 1000',
    },
    { name: 'flushing at the cap', series: stalling(3700), fires: [75] },
    silent('flushing does not reach the cap', stalling(3400)),
    silent('at the cap, and keeping up', { [s.seconds('async')]: s.perSecond(0.5), [s.pages('async')]: s.perSecond(2000) }),
    silent('too short a stall to judge', { [s.seconds('sync')]: s.step(30, 0, 2), [s.pages('sync')]: s.step(30, 0, 20000) }),
  ],

  local day = 24 * 60,
  local atCap = { [s.pages('normal')]: s.perSecond(3800) },
  local week(name, series) = { name: name, series: atCap + series, silent: [8 * day] },
  InnoDBIOCapacityMaxTooHigh: [
    {
      name: 'seven days at the cap with age at 60%, and not again right after it is lowered',
      series: atCap { [cap]: s.step(8 * day, 4000, 3200) },
      fires: [7 * day],
      silent: [6 * day, 8 * day],
      summary: 'Flushing capped needlessly high on db1:10104 in eu-1: innodb_io_capacity_max is 4000; suggested: 3200.',
      description: 'Peak age in 7 days, of the sync limit: 60%',
    },
    week('the cap is never reached', { [s.pages('normal')]: s.perSecond(3400) }),
    week('writes far past the cap, for want of free pages', { [s.pages('normal')]: s.perSecond(9000) }),
    week('one peak at 72%', { checkpoint_age_peak_bytes: s.step(3 * day, 0, s.step(3 * day + 2, 576 * s.MiB, 0)) }),
    week('an emergency that no scrape saw', { emergency_flush_episodes_total: s.step(3 * day, 0, 1) }),
    week('the server was unseen a tenth of the time', { [s.seconds('normal')]: s.perSecond(0.9) }),
  ],

  local pages = s.setting('doublewrite_pages'),
  local batches(size) = { [pages]: 4, doublewrite_batch_limit_pages: 4, doublewrite_writes_total: s.perSecond(1000 / size) },
  InnoDBDoublewriteBatchTooSmall: [
    {
      name: 'full batches of 4 and slow flushing under pressure, until the setting is raised',
      series: stalling(312) + batches(3.9) + { [pages]: s.step(80, 4, 64) },
      fires: [75],
      silent: [80],
      summary: 'Doublewrite batches hold flushing back on db1:10104 in eu-1: innodb_doublewrite_pages is 4; suggested: 128.',
      description: 'Pages written past the async limit: 312',
    },
    silent('a healthy 8.0 has full batches too', batches(4)),
    silent('flushing is fast', stalling(1100) + batches(4)),
    silent('batches are not full', stalling(312) + batches(3.5)),
    silent('full batches of 128', stalling(312) { doublewrite_writes_total: s.perSecond(8) }),
    silent('a server without the setting', stalling(312) + batches(4) + { [pages]: null }),
  ],

  local flushSync = s.setting('flush_sync'),
  InnoDBFlushSyncOff: [
    {
      name: 'off on a server that stalls, until it is on',
      series: stalling() { [flushSync]: s.step(80, 0, 1) },
      fires: [75],
      silent: [80],
      summary: 'Sync flushing switched off on db1:10104 in eu-1: innodb_flush_sync is OFF; suggested: ON.',
      description: 'Time past the async limit: 12.5%',
    },
    silent('off, with redo to spare', { [flushSync]: 0 }),
  ],

  local doublewrite = s.setting('doublewrite'),
  InnoDBDoublewriteOff: [
    {
      name: 'off, until it is on',
      series: { [doublewrite]: s.step(80, 0, 1) },
      fires: [75],
      silent: [80],
      summary: 'Doublewrite switched off on db1:10104 in eu-1: innodb_doublewrite is OFF; suggested: ON.',
      description: 'Pages written unprotected in the last hour: 3600000',
    },
    { name: 'Aurora in another cluster', series: { [doublewrite]: 0 }, neighbour: s.flavor('aurora', 80032), fires: [75] },
    silent('nothing is written', { [doublewrite]: 0, [s.pages('normal')]: 0 }),
    silent('ZFS', { [doublewrite]: 0, 'mount_info{role="data", mountpoint="/db", fstype="zfs"}': 1 }),
    silent('Aurora', s.flavor('aurora', 80032) { [doublewrite]: 0 }),
  ],

  InnoDBPurgeFallingBehind: [
    {
      name: 'long and growing, until purge catches up',
      series: { history_list_length: function(now) if now < 80 then 2e6 + 1e4 * now else 300 },
      fires: [75],
      silent: [80],
      summary: 'Purge falling behind on db1:10104 in eu-1: the history list length is 2750000; suggested: under 1000000.',
      description: 'Growth in the last hour: 600000',
    },
    silent('long, but shrinking', { history_list_length: function(now) 5e6 - 1e4 * now }),
    silent('growing, but short', { history_list_length: function(now) 1e4 * now }),
    silent('long for the half hour of a backup', { history_list_length: s.step(45, 300, 3e6) }),
  ],
}
