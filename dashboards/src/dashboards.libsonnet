// Every dashboard, by file name. A page is { description, variables, lines }.
local newPage = import 'lib/page.libsonnet';
local newReasons = import 'lib/reasons.libsonnet';
local newScopes = import 'lib/scopes.libsonnet';
local newShared = import 'lib/shared.libsonnet';
local newVariables = import 'lib/variables.libsonnet';

local pages = {
  fleet: import 'pages/fleet.libsonnet',
  overview: import 'pages/overview.libsonnet',
  checkpoint: import 'pages/checkpoint.libsonnet',
  disk: import 'pages/disk.libsonnet',
  latency: import 'pages/latency.libsonnet',
  tuning: import 'pages/tuning.libsonnet',
};

function(config)
  local page = newPage(config);
  local kit = {
    scopes: newScopes(config),
    reasons: newReasons(config),
    shared: newShared(config),
    variables: newVariables(config),
  };
  {
    [name + '.json']:
      local content = pages[name](config, kit);
      page.new(name, content.description, [kit.variables.datasource] + content.variables, content.lines)
      + if name == 'fleet' then {} else page.ofServer
    for name in std.objectFields(pages)
  }
