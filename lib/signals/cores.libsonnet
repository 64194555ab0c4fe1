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

  // Summed, not one minus idle: a rate over a young series is too low, which would read as busy.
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
    expr: promql('count without (cpu, mode) (mysqlio_cpu_seconds_total{mode="idle", %(selector)s})'),
  },

  // The rate of network interrupts on the core that takes most of them.
  topNetworkCore:: 'topk without (cpu) (1, %s > 0)' % interrupts('class="network"'),

  // Of the cores in `rates`, which are interrupts a second, those that interrupt work fills.
  // The first branch has no floor on the rate: a saturated NIC is polled and raises few.
  interruptBound(rates):: '(%s and (%s > %g or %s > %g and %s > %g))' % [
    rates,
    signals.interruptShare.expr,
    config.hotCoreInterruptShare,
    signals.kernelShare.expr,
    config.hotCoreKernelShare,
    rates,
    config.hotCoreInterruptsPerSecond,
  ],

  // "x > f * mean of the others" is written "x * (N - 1 + f) > f * sum of all", and likewise for
  // the others' load, so that each side reads the per-CPU series once.
  saturated: {
    title: 'Core saturated by interrupts',
    unit: 'percentunit',
    description: 'The load of a core that interrupt work fills while the others idle. Healthy is none.',
    expr: |||
      (
        %(busy)s > %(hot)g
      ) > ignoring (cpu) group_left () (
        sum without (cpu) (%(busy)s)
        - %(others)g * ((%(count)s > 2) - 1)
      )
      and %(shared)s > ignoring (cpu) group_left () (
        %(factor)g * sum without (cpu) (%(shared)s)
        / (%(count)s - 1 + %(factor)g)
      )
      and (
        %(interrupt)s > %(interruptLimit)g
        or (%(kernel)s > %(kernelLimit)g and %(shared)s > %(rateLimit)g)
      )
      unless (
        %(local)s > %(shared)s
      ) > ignoring (cpu) group_left () (
        2 * avg without (cpu) (%(local)s)
      )
    ||| % {
      busy: signals.busyShare.expr,
      kernel: signals.kernelShare.expr,
      interrupt: signals.interruptShare.expr,
      shared: signals.sharedInterrupts.expr,
      'local': signals.localInterrupts.expr,
      count: signals.count.expr,
      hot: config.hotCoreBusyShare,
      others: config.otherCoresBusyShare,
      factor: config.hotCoreInterruptFactor,
      interruptLimit: config.hotCoreInterruptShare,
      kernelLimit: config.hotCoreKernelShare,
      rateLimit: config.hotCoreInterruptsPerSecond,
    },
  },
}
