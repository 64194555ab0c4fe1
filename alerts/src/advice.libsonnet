// Turns each piece of advice into an alert of severity info.
local advice = import '../../lib/advice.libsonnet';
local newScope = import '../../lib/scope.libsonnet';
local newRule = import 'rule.libsonnet';

function(config)
  local rule = newRule(config);
  local show(value) =
    if 'text' in value then value.text
    else rule.one(value.expr, rule.number('.Value', value.unit), otherwise='(see the dashboard)');
  local alert(piece, own) = {
    local place = std.join(', ', ['{{ $labels.%s }}' % label for label in piece.labels]),
    name: piece.name,
    group: piece.group,
    severity: 'info',
    dashboard: 'tuning',
    labels: piece.labels,
    setting: piece.setting,
    when: piece.condition,
    expr: piece.when,
    [if piece.group != 'long-term' then 'for']: config.adviceFor,
    summary: '%s on %s%s: %s is %s; suggested: %s.' % [
      piece.title,
      rule.server,
      if place == '' then '' else ' (%s)' % place,
      piece.setting,
      show(own.current),
      show(own.suggested),
    ],
    description: '%s: %s. %s' % [piece.evidence.title, rule.number('$value', piece.evidence.unit), piece.description],
  };
  local pieces = advice(newScope(config));
  local owns = advice(rule.scope);
  std.mapWithIndex(function(index, piece) alert(piece, owns[index]), pieces)
