// The committed files that come from the alerts, by their path in the repository.
// `overrides` changes `_config`: jsonnet --string --multi DIR --tla-code overrides='{...}' FILE
local defaults = import '../../lib/config.libsonnet';
local checked = import '../../lib/overrides.libsonnet';
local alerts = import 'alerts.libsonnet';
local reference = import 'reference.libsonnet';

function(overrides={})
  local config = defaults + checked(overrides);
  local groups = alerts(config);
  local yaml(groups) =
    '# Generated from alerts/src by `make generate`.\n' + std.manifestYamlDoc({ groups: groups }, quote_keys=false);
  {
    'alerts/rules.yml': yaml(groups.rules),
    'alerts/advice.yml': yaml(groups.advice),
    'docs/alerts.md': std.rstripChars(reference(config, groups.sources), '\n'),
  }
