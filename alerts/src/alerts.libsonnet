// The rule groups: `rules` for alerts/rules.yml and `advice` for alerts/advice.yml.
local flushing = import 'flushing.libsonnet';
local newRule = import 'rule.libsonnet';

function(config)
  local group(name, alerts) = { name: name, rules: std.map(newRule(config).new, alerts) };
  {
    rules: [group('mysqlio-flushing', flushing(config))],
    advice: [],
  }
