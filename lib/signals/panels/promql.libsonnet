// PromQL idioms that the panels' signals share.
{
  // Adds fixed labels to every series.
  labelled(expr, labels):: std.foldl(
    function(inner, name) 'label_replace(%s, "%s", %s, "", "")' % [inner, name, std.escapeStringJson(labels[name])],
    std.objectFields(labels),
    expr,
  ),

  // The series of all `exprs`, which must differ in their labels.
  union(exprs):: std.join('\nor ', ['(%s)' % expr for expr in exprs]),

  // The first of `exprs` that has any series.
  first(exprs):: std.join('\nor on () ', ['(%s)' % expr for expr in exprs]),

  // One number, the code of the first of the [code, condition] pairs whose condition has a series.
  verdict(cases):: self.first(['%d * group(%s)' % case for case in cases]),

  // The series that were there within about a day. A range of a day would read too much of a fleet.
  lately(series):: '(last_over_time(%s[1h]) or %s offset 6h or %s offset 1d)' % [series, series, series],

  // How far a counter rose since the graph's previous point. Unlike increase(), this neither
  // extrapolates nor counts an event at several points. It is negative after a reset.
  gain(series, step):: '(%s - %s offset %s)' % [series, series, step],

  // `expr` as it was `distance` before. It must read every series over `window`.
  earlier(expr, window, distance):: std.strReplace(expr, '[%s]' % window, '[%s] offset %s' % [window, distance]),

  // Rows for a table of facts, with the labels `name`, `of` and `value`; the number orders them.
  // A fact is { name, expr }, the label that holds its `text` unless it is a number, and
  // optionally the label that says what it is `of`.
  facts(list):: self.union(std.mapWithIndex(
    function(index, fact)
      local copy(expr, to, from) = 'label_replace(%s, "%s", "$1", "%s", "(.*)")' % [expr, to, from];
      local subject = if 'of' in fact then copy(fact.expr, 'of', fact.of) else fact.expr;
      local row =
        if 'text' in fact
        then 'group by (of, value) (%s)' % copy(subject, 'value', fact.text)
        else 'group by (of, value) (count_values by (of) ("value", %s))' % subject;
      '%d * %s' % [index, $.labelled(row, { name: fact.name })],
    list
  )),
  // To add to a fact whose number is 0 or 1.
  switch:: {
    expr: 'label_replace(%s, "value", "OFF", "value", "0")' % (
      'label_replace(count_values without () ("value", %s), "value", "ON", "value", "1")' % super.expr
    ),
    text: 'value',
  },
}
