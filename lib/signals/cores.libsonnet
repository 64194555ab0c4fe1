// Time and device interrupts of each CPU. Every signal keeps the target's labels and `cpu`.
function(scope) {
  local signals = self,
  local config = scope.config,
  local promql = scope.promql,

  // `modes` is a regular expression.
  local share(modes) = promql(
    'sum without (mode) (rate(mysqlio_cpu_seconds_total{mode=~"%(modes)s", %(selector)s}[%(window)s]))',
    { modes: modes }
  ),
  local interrupts(matcher) = promql(
    'sum without (class, routing) (rate(mysqlio_interrupts_total{%(matcher)s, %(selector)s}[%(window)s]))',
    { matcher: matcher }
  ),

  busyShare: {
    title: 'CPU busy',
    unit: 'percentunit',
    description: 'Share of time not idle, waiting for I/O or stolen. Healthy is about even across cores.',
    expr: share('user|system|interrupt'),
  },
  kernelShare: {
    title: 'CPU in the kernel',
    unit: 'percentunit',
    description: 'Share of time in system, irq and softirq mode. Some kernels book interrupts as system time.',
    expr: share('system|interrupt'),
  },
  interruptShare: {
    title: 'CPU in interrupts',
    unit: 'percentunit',
    description: 'Share of time in irq and softirq mode. Healthy is under %g%% on every core.'
                 % (config.hotCoreInterruptShare * 100),
    expr: share('interrupt'),
  },
  sharedInterrupts: {
    title: 'Shared interrupts',
    unit: 'ops',
    description: "Storage and network interrupts a second that land where the IRQ's affinity says.",
    expr: interrupts('routing="shared"'),
  },
  localInterrupts: {
    title: 'Local interrupts',
    unit: 'ops',
    description: 'Storage interrupts a second that return to the CPU that asked. They follow the load.',
    expr: interrupts('routing="local"'),
  },

  // Without `cpu`.
  count: {
    title: 'CPUs',
    unit: 'short',
    description: 'Online CPUs.',
    expr: 'count without (cpu, mode) (%s)' % scope.gauge('mysqlio_cpu_seconds_total{mode="idle", %(selector)s}'),
  },

  // The rules below are the costliest, with a series per CPU, so they read each as few times as
  // they can. One minus idle reads a third of what busyShare does; it is too high only in a
  // series' first window, which is shorter than `for`.
  local idle = share('idle'),

  // For each core that interrupt work may fill, the rate of interrupts that proves it. With time
  // in irq mode any rate does: a saturated NIC is polled and raises few.
  local provingRate = '(0 * (%s > %g) or %g + 0 * (%s > %g))' % [
    signals.interruptShare.expr,
    config.hotCoreInterruptShare,
    config.hotCoreInterruptsPerSecond,
    signals.kernelShare.expr,
    config.hotCoreKernelShare,
  ],

  // Without `cpu`, and absent unless interrupt work fills that core.
  networkCoreLoad: {
    title: 'Load of the core with the most network interrupts',
    unit: 'percentunit',
    description: 'Share of time it is busy, while that is largely interrupt work. Healthy is none.',
    expr: 'max without (cpu) (1 - %s and topk without (cpu) (1, %s) > %s)'
          % [idle, interrupts('class="network"'), provingRate],
  },

  // For a core with load B, "the others' mean load is under o" is B > o + sum(B - o).
  // The last part leaves out a core that only handles the completions of its own many requests.
  saturated: {
    title: 'Core saturated by interrupts',
    unit: 'percentunit',
    description: 'The load of a core that interrupt work fills while the others idle. Healthy is none.',
    expr: |||
      1 - %(idle)s > %(hot)g
        > ignoring (cpu) group_left () (%(others)g + sum without (cpu) (1 - %(others)g - %(idle)s))
      and %(shared)s
        > ignoring (cpu) group_left () (%(factor)g * avg without (cpu) (%(shared)s))
        > %(provingRate)s
        > (
          %(local)s - ignoring (cpu) group_left () avg without (cpu) (%(local)s)
          or 0 * %(network)s
        )
    ||| % {
      idle: idle,
      shared: signals.sharedInterrupts.expr,
      'local': signals.localInterrupts.expr,
      // Where disks have no interrupt lines, there are no local ones.
      network: promql('sum without (class, routing) (last_over_time(mysqlio_interrupts_total{class="network", %(selector)s}[2m]))'),
      provingRate: provingRate,
      hot: config.hotCoreBusyShare,
      others: config.otherCoresBusyShare,
      factor: config.hotCoreInterruptFactor,
    },
  },
}
