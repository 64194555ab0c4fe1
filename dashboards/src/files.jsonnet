// The generated files, by their path in the repository.
local config = import '../../lib/config.libsonnet';
local dashboards = (import 'dashboards.libsonnet')(config);
local reasons = (import 'lib/reasons.libsonnet')(config);

{ ['dashboards/' + name]: dashboards[name] for name in std.objectFields(dashboards) } + {
  'lab/src/dashboards/reasons.json': { [reason.text]: reason.when for reason in std.objectValues(reasons) },
}
