// Every piece of advice, for alerts/advice.yml and the Tuning dashboard. Each has:
//
//   name         The alert's name.
//   group        Its rule group.
//   title        A few words.
//   setting      What to change.
//   description  Why it matters, and what to do.
//   condition    `when`, in words.
//   when         PromQL with a series, whose value is the evidence, while the advice applies.
//   labels       The labels of `when` beside the target's, such as `device`.
//   evidence     { title, unit, expr }
//   current, suggested
//                { title, unit, expr }, or { text } where the value is no number.
//
// The three expressions have the labels of `when`, but are not filtered by it. Windows come from
// the configuration, not from the scope. Gauges are held, so that advice outlasts a restart.
local disks = import 'advice/disks.libsonnet';
local flushing = import 'advice/flushing.libsonnet';
local host = import 'advice/host.libsonnet';
local memory = import 'advice/memory.libsonnet';

function(scope)
  local weighing = scope.over(scope.config.adviceWindow).holding(scope.config.adviceBurstWindow);
  [
    { labels: [], group: topic.group } + advice
    + { description: std.strReplace(std.rstripChars(advice.description, '\n'), '\n', ' ') }
    for topic in [
      { group: 'flushing', list: flushing(weighing) },
      { group: 'memory', list: memory(weighing) },
      { group: 'disks', list: disks(weighing) },
      { group: 'host', list: host(weighing) },
    ]
    for advice in topic.list
  ]
