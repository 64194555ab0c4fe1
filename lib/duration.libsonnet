// Prometheus durations of one unit, such as '90s' or '7d'.
local units = {
  s: { seconds: 1, word: 'second' },
  m: { seconds: 60, word: 'minute' },
  h: { seconds: 3600, word: 'hour' },
  d: { seconds: 86400, word: 'day' },
  w: { seconds: 604800, word: 'week' },
};

local parse(duration) =
  local count = std.rstripChars(duration, 'smhdw');
  local unit = std.substr(duration, std.length(count), std.length(duration));
  assert count != '' && std.stripChars(count, '0123456789') == '' && unit in units :
         'Write the duration "%s" as a whole number and one of s, m, h, d, w, such as "90m".' % duration;
  units[unit] { count: std.parseInt(count) };

{
  seconds(duration):: local parsed = parse(duration); parsed.count * parsed.seconds,

  // To follow "the last": '10 minutes', or 'hour'.
  words(duration)::
    local parsed = parse(duration);
    if parsed.count == 1 then parsed.word else '%d %ss' % [parsed.count, parsed.word],
}
