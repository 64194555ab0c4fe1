local s = import 'series.libsonnet';

local silent(name, series) = { name: name, series: series, silent: [75] };
local pool = s.setting('buffer_pool_size');
local instances = s.setting('buffer_pool_instances');
local swapping = { mysqld_swap_bytes: 2 * s.GiB, host_swap_in_pages_total: s.perSecond(200) };

{
  local small = { [pool]: 4 * s.GiB, 'buffer_pool_pages{state="total"}': 262144 },
  local tooSmall(name, series, suggested) = {
    name: name,
    series: small + series,
    fires: [75],
    summary: 'Buffer pool too small on db1:10104 in eu-1: innodb_buffer_pool_size is 4GiB; suggested: %s.' % suggested,
    description: 'Pages read from disk: 500',
  },
  InnoDBBufferPoolTooSmall: [
    tooSmall('4 of 33 GiB, until it is raised', { [pool]: s.step(80, 4 * s.GiB, 8 * s.GiB) }, '24GiB') { silent: [80] },
    tooSmall('the cgroup limit is the lesser', { mysqld_memory_limit_bytes: 17 * s.GiB }, '12GiB'),
    tooSmall('RAM is the lesser', { mysqld_memory_limit_bytes: 64 * s.GiB }, '24GiB'),
    {
      name: 'the default pool, an eighth of which page cleaners keep free',
      series: { [pool]: 128 * s.MiB, [instances]: 1, 'buffer_pool_pages{state="total"}': 8192, 'buffer_pool_pages{state="free"}': 1024 },
      fires: [75],
    },
    silent('large for its cgroup', small { mysqld_memory_limit_bytes: 7 * s.GiB }),
    silent('a host too small to give more', small { [pool]: 128 * s.MiB, host_memory_bytes: s.GiB }),
    silent('reads hit the pool', small { buffer_pool_disk_reads_total: s.perSecond(90) }),
    silent('the pool is still warming up', small { 'buffer_pool_pages{state="free"}': 100000 }),
    silent('two mysqld on the host', small { host_mysqld_processes: 2 }),
    silent('an unknown number of mysqld', small { host_mysqld_processes: null }),
    silent('a remote server', small { host_mysqld_processes: null, host_memory_bytes: null }),
    silent('mysqld already swaps', small + swapping),
  ],

  InnoDBBufferPoolNearMemoryLimit: [
    {
      name: '24 of 25 GiB, until the limit is raised',
      series: { mysqld_memory_limit_bytes: s.step(20, 25 * s.GiB, 32 * s.GiB) },
      fires: [15],
      silent: [20],
      summary: 'Buffer pool near the cgroup memory limit on db1:10104 in eu-1: innodb_buffer_pool_size is 24GiB; suggested: 18GiB.',
      description: 'Pool size, of the limit: 96%',
    },
    silent('24 of 27 GiB', { mysqld_memory_limit_bytes: 27 * s.GiB }),
  ],

  local stalling = { [instances]: 1, [s.seconds('sync')]: s.perSecond(0.01) },
  InnoDBBufferPoolInstancesTooFew: [
    {
      name: 'one instance of 24 GiB that stalls, until there are eight',
      series: stalling { [instances]: s.step(20, 1, 8) },
      fires: [15],
      silent: [20],
      summary: 'Too few buffer pool instances on db1:10104 in eu-1: innodb_buffer_pool_instances is 1; suggested: 8.',
      description: 'Size of the pool that stalled: 24Gi',
    },
    { name: 'waits for free pages', series: { [instances]: 2, buffer_pool_free_page_waits_total: s.perSecond(1) }, fires: [15] },
    silent('no stalls', { [instances]: 1 }),
    silent('a pool of 7 GiB', stalling { [pool]: 7 * s.GiB }),
    silent('MariaDB 10.5 still lists the setting', stalling + s.flavor('mariadb', 100527)),
  ],

  MySQLSwapping: [
    {
      name: 'in swap and read back, until it is out',
      series: swapping { mysqld_swap_bytes: s.step(80, 2 * s.GiB, 0) },
      fires: [75],
      silent: [80],
      summary: "mysqld is swapping on db1:10104 in eu-1: mysqld's memory in swap is 2GiB; suggested: none.",
      description: 'Pages swapped in on the host: 200',
    },
    silent('cold pages that stay in swap', swapping { host_swap_in_pages_total: s.perSecond(9) }),
    silent('another program swaps', swapping { mysqld_swap_bytes: 60 * s.MiB }),
  ],

  local buffered = { direct_io_enabled: 0 },
  InnoDBDirectIOOff: [
    {
      name: 'buffered, until it is direct',
      series: { direct_io_enabled: s.step(80, 0, 1) },
      fires: [75],
      silent: [80],
      summary: 'Data files go through the page cache on db1:10104 in eu-1: innodb_flush_method is buffered; suggested: O_DIRECT.',
      description: 'Pages written: 1000',
    },
    silent('a remote server, whose memory is unknown', buffered { host_memory_bytes: null }),
    silent('little is written', buffered { [s.pages('normal')]: s.perSecond(90) }),
    silent('the page cache makes up for a small pool', buffered + small),
    silent('ZFS', buffered { 'mount_info{role="data", mountpoint="/db", fstype="zfs"}': 1 }),
    silent('Aurora', buffered + s.flavor('aurora', 80032)),
  ],
}
