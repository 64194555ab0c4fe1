// Advice on the buffer pool, swap and the page cache.
local checkpoint = import '../signals/checkpoint.libsonnet';
local server = import '../signals/server.libsonnet';
local newTerms = import 'terms.libsonnet';

function(scope)
  local config = scope.config;
  local promql = scope.promql;
  local gauge = scope.gauge;
  local terms = newTerms(scope);
  local signals = checkpoint(scope);
  local setting = server(scope).setting;
  local pool = setting('innodb_buffer_pool_size', 'bytes');
  local limit = gauge('mysqlio_mysqld_memory_limit_bytes{%(selector)s}');
  local memory = terms.lesser(limit, gauge('mysqlio_host_memory_bytes{%(selector)s}'));
  // Against the size below which it is small. Neither holds where the host's memory is unknown.
  local poolIs(comparison) = '%s %s %g * %s' % [pool.expr, comparison, config.smallPoolShare, memory];
  // InnoDB sizes the pool in chunks, of 128 MiB by default.
  local chunk = 128 * terms.mebibyte;
  local fittingPool = pool {
    expr: 'clamp_min(floor(%g * (%s - %d) / %d), 1) * %d' % [config.poolShare, memory, config.poolReserveBytes, chunk, chunk],
  };
  local pages(state) = 'sum without (state) (%s)' % gauge('mysqlio_buffer_pool_pages{state="%(state)s", %(selector)s}', { state: state });
  local swapped = gauge('mysqlio_mysqld_swap_bytes{%(selector)s}');
  local swapIns = promql('rate(mysqlio_host_swap_in_pages_total{%(selector)s}[%(window)s])');
  local swapping = ['%s > %g' % [swapIns, config.swapInPagesPerSecond], '%s > %d' % [swapped, config.swapBytes]];
  [
    {
      name: 'InnoDBBufferPoolTooSmall',
      group: 'buffer-pool',
      title: 'Buffer pool too small',
      setting: pool.title,
      description: |||
        The pool is full and reads go to disk, while most of the memory that mysqld may use is not
        the pool's. Take less if other programs share this host, or sessions need much memory.
      |||,
      condition: 'The pool is full, under %g%% of the lesser of RAM and the cgroup limit, and misses over %g times a second. Never with several mysqld on the host, or while swapping.'
                 % [config.smallPoolShare * 100, config.adviceMinIops],
      current: pool,
      suggested: fittingPool,
      evidence: { title: 'Pages read from disk', unit: 'rps', expr: terms.pageReads() },
      when: terms.all(
        [
          '%s > %g' % [self.evidence.expr, config.adviceMinIops],
          poolIs('<'),
          '%s > %s' % [fittingPool.expr, pool.expr],
          // Until the pool is full, reads only warm it up. Page cleaners keep some pages free.
          '(%s < 0.1 * %s or %s <= 1.1 * %s * %s)' % [
            pages('free'),
            pages('total'),
            pages('free'),
            setting('innodb_lru_scan_depth').expr,
            setting('innodb_buffer_pool_instances').expr,
          ],
          gauge('mysqlio_host_mysqld_processes{%(selector)s}') + ' == 1',
          terms.notRaised(pool),
        ],
        unless=['(%s)' % std.join(' and ', swapping)]
      ),
    },
    {
      name: 'InnoDBBufferPoolNearMemoryLimit',
      group: 'buffer-pool',
      title: 'Buffer pool near the cgroup memory limit',
      setting: pool.title,
      description: |||
        mysqld needs memory beyond the pool, and the kernel kills it at the limit.
        Shrink the pool, or raise the limit.
      |||,
      condition: "The pool is over %g%% of the memory limit of mysqld's cgroup." % (config.tightPoolShare * 100),
      current: pool,
      suggested: fittingPool,
      evidence: { title: 'Pool size, of the limit', unit: 'percentunit', expr: '%s / %s' % [pool.expr, limit] },
      when: '%s > %g' % [self.evidence.expr, config.tightPoolShare],
    },
    {
      local freePageWaits = promql('rate(mysqlio_buffer_pool_free_page_waits_total{%(selector)s}[%(window)s])'),
      name: 'InnoDBBufferPoolInstancesTooFew',
      group: 'buffer-pool',
      title: 'Too few buffer pool instances',
      setting: 'innodb_buffer_pool_instances',
      description: |||
        One page cleaner at a time flushes an instance, so a large pool in few instances cannot
        flush in parallel. Give innodb_page_cleaners the same value. Both need a restart.
      |||,
      condition: 'A pool of %g GiB or more has under %d instances, and saw emergency flushing or waits for a free page in the last %s. Not on MariaDB, which has one instance.'
                 % [config.largePoolBytes / 1024 / terms.mebibyte, config.largePoolInstances, terms.window],
      current: setting(self.setting),
      suggested: self.current { expr: '0 * %s + %d' % [super.expr, config.largePoolInstances] },
      evidence: pool { title: 'Size of the pool that stalled' },
      when: terms.all(
        [
          '%s >= %d' % [pool.expr, config.largePoolBytes],
          '%s < %d' % [self.current.expr, config.largePoolInstances],
          '(%s > 0 or %s > 0)' % [signals.emergencyShare.expr, freePageWaits],
        ],
        unless=[server(scope).isFlavor('mariadb|aurora')]
      ),
    },
    {
      name: 'MySQLSwapping',
      title: 'mysqld is swapping',
      setting: "mysqld's memory in swap",
      description: |||
        A thread that touches a swapped page waits for the disk, often while it holds a latch.
        Shrink innodb_buffer_pool_size or move other programs away, and set vm.swappiness to 1.
      |||,
      condition: 'Over %g MiB of mysqld is in swap, and the host swaps in over %g pages a second.'
                 % [config.swapBytes / terms.mebibyte, config.swapInPagesPerSecond],
      current: { title: 'mysqld in swap', unit: 'bytes', expr: swapped },
      suggested: { text: 'none' },
      evidence: { title: 'Pages swapped in on the host', unit: 'rps', expr: swapIns },
      when: terms.all(swapping),
    },
    {
      name: 'InnoDBDirectIOOff',
      title: 'Data files go through the page cache',
      setting: 'innodb_flush_method',
      description: |||
        Pages are cached twice, and the kernel writes them back in bursts. The setting needs a
        restart; on MariaDB 11 set innodb_data_file_buffering=OFF instead. Size the buffer pool
        first, because the page cache stops helping.
      |||,
      condition: 'Data files are buffered while over %g pages a second are written. Not on ZFS or Aurora, nor where the pool may be so small that the page cache does its work.'
                 % config.adviceMinIops,
      current: { text: 'buffered' },
      suggested: { text: 'O_DIRECT' },
      evidence: signals.pagesWritten,
      when: terms.all(
        ['%s > %g' % [self.evidence.expr, config.adviceMinIops], terms.directIo + ' == 0', poolIs('>=')],
        unless=[terms.dataIsOn('zfs'), server(scope).isFlavor('aurora')]
      ),
    },
  ]
