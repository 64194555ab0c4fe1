// The monitoring mixin; see docs/mixin.md. Only the dashboards need vendor/.
local alerts = import 'alerts/src/alerts.libsonnet';
local dashboards = import 'dashboards/src/dashboards.libsonnet';
local defaults = import 'lib/config.libsonnet';

{
  // Mixins that are added together share one `_config`, and later ones win.
  _config+:: defaults,

  grafanaDashboards+:: dashboards($._config),

  prometheusAlerts+:: {
    local groups = alerts($._config),
    groups+: groups.rules + groups.advice,
  },
}
