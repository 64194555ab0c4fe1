// The committed files that come from the alerts, by their path in the repository.
// `overrides` changes `_config`: jsonnet --string --multi DIR --tla-code overrides='{...}' FILE
local defaults = import '../../lib/config.libsonnet';
local alerts = import 'alerts.libsonnet';

function(overrides={})
  local groups = alerts(defaults + overrides);
  local yaml(groups) =
    '# Generated from alerts/src by `make generate`.\n' + std.manifestYamlDoc({ groups: groups }, quote_keys=false);
  {
    'alerts/rules.yml': yaml(groups.rules),
    'alerts/advice.yml': yaml(groups.advice),
  }
