// What every dashboard has: identity, links, marks on the graphs, and a place for each panel.
local eventSignals = import '../../../lib/signals/panels/events.libsonnet';
local colors = import 'colors.libsonnet';
local g = import 'grafonnet.libsonnet';
local newScopes = import 'scopes.libsonnet';

local titles = [
  ['fleet', 'Fleet'],
  ['overview', 'Server overview'],
  ['checkpoint', 'Checkpoint and flushing'],
  ['disk', 'Disk and interrupts'],
  ['latency', 'Latency'],
  ['tuning', 'Tuning'],
];

// A line is a row's title, or { height, panels } with a [width, panel] pair for each.
local layOut(lines) =
  local addLine(page, line) =
    local addPanel(done, cell) = {
      x: done.x + cell[0],
      panels: done.panels + [cell[1] { gridPos: { x: done.x, y: page.y, w: cell[0], h: line.height } }],
    };
    if std.isString(line)
    then { y: page.y + 1, panels: page.panels + [g.panel.row.new(line) { collapsed: false, panels: [], gridPos: { x: 0, y: page.y, w: 24, h: 1 } }] }
    else { y: page.y + line.height, panels: std.foldl(addPanel, line.panels, { x: 0, panels: page.panels }).panels };
  std.foldl(addLine, lines, { y: 0, panels: [] }).panels;

function(config) {
  local scopes = newScopes(config),

  local link(name, title) =
    g.dashboard.link.link.new(title, '/d/' + config.dashboardUids[name])
    + { icon: 'dashboard', tooltip: '', tags: [], asDropdown: false, targetBlank: false, includeVars: true, keepTime: true },

  // Grafana 10 reads `step` without filling in variables, so it cannot be the scrape interval.
  local mark(name, color, expr, title) = {
    name: name,
    datasource: { type: 'prometheus', uid: '${datasource}' },
    enable: true,
    iconColor: color,
    expr: expr,
    step: '5s',
    titleFormat: title,
  },
  local events = eventSignals(scopes.server, [scopes.step, scopes.scrape]),

  new(name, description, variables, lines)::
    g.dashboard.new('MySQL I/O / ' + [each[1] for each in titles if each[0] == name][0])
    + g.dashboard.withUid(config.dashboardUids[name])
    + g.dashboard.withDescription(description)
    + g.dashboard.withTags(config.dashboardTags)
    + g.dashboard.withTimezone('')
    + g.dashboard.withRefresh('1m')
    + g.dashboard.time.withFrom('now-1h')
    + g.dashboard.graphTooltip.withSharedCrosshair()
    + g.dashboard.withLinks([link(each[0], each[1]) for each in titles if each[0] != name])
    + g.dashboard.withVariables(variables)
    + g.dashboard.withAnnotations([])
    + g.dashboard.withPanels(std.mapWithIndex(function(index, panel) panel { id: index + 1 }, layOut(lines)), setPanelIDs=false),

  // For a dashboard of one server, which needs the timing variables.
  ofServer:: {
    panels: [
      if panel.type == 'row' then panel else { interval: scopes.scrape, maxDataPoints: scopes.maxPoints } + panel
      for panel in super.panels
    ],
  } + g.dashboard.withAnnotations([
    mark('Emergencies', colors.emergency, events.emergency, 'Emergency flushing'),
    mark('Restarts', colors.unknown, events.restart, 'MySQL started') { useValueForTime: true },
    mark('Setting changes', colors.second, events.settingChange, '{{name}} set to {{value}}'),
  ]),
}
