// Returns a user's changes to `_config`, or fails on one that would silently do nothing.
local defaults = import 'config.libsonnet';

function(overrides)
  local config = defaults + overrides;
  local groups = [name for name in std.objectFields(defaults) if std.isObject(defaults[name])];
  local names(config) =
    std.set(std.objectFields(config) + [group + '.' + name for group in groups for name in std.objectFields(config[group])]);
  local unknown = std.setDiff(names(config), names(defaults));
  local lost = std.setDiff(names(defaults), names(config));
  assert unknown == [] : 'lib/config.libsonnet has no setting %s.' % std.join(', ', unknown);
  assert lost == [] : 'Write "%s+:" with the plus, to keep its other settings.' % std.split(lost[0], '.')[0];
  overrides
