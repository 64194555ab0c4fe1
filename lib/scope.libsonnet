// Where a signal runs: which series it reads, and over what range it takes rates.
function(config, selector=config.selector, window='5m') {
  local scope = self,

  config: config,
  selector: selector,
  window: window,

  // The same scope with another window.
  over(window):: self { window: window },

  // The same scope with further label matchers.
  where(matchers):: self {
    selector: std.join(', ', [part for part in [scope.selector, matchers] if part != '']),
  },

  // Fills in %(selector)s, %(window)s and `values`. The selector comes last between its braces,
  // so that an empty one leaves nothing behind.
  promql(template, values={})::
    local text = std.rstripChars(template, '\n');
    local tidy =
      if self.selector == ''
      then std.strReplace(std.strReplace(text, ', %(selector)s}', '}'), '{%(selector)s}', '')
      else text;
    local own = { selector: scope.selector, window: scope.window };
    tidy % (own + values),
}
