#!/usr/bin/env bash
# Alternates calm and storm on the demo server.
set -euo pipefail
trap 'exit 0' TERM INT

# statements SECONDS PAUSE: changes to random rows, with a pause after each.
statements() {
  local end=$((SECONDS + $1))
  while ((SECONDS < end)); do
    local id=$(((RANDOM << 15 | RANDOM) % 100000))
    echo "UPDATE orders SET customer = $RANDOM + id, note = REPEAT(SHA2(RAND(), 256), 3)
      WHERE id BETWEEN $id AND $id + 4;"
    [[ $2 == 0 ]] || sleep "$2"
  done
}

# phase NAME SECONDS CLIENTS PAUSE
phase() {
  echo "$1 for $2 seconds"
  for ((client = 0; client < $3; client++)); do
    statements "$2" "$4" | mysql --socket=/var/run/mysqld/mysqld.sock --user=writer --force demo &
  done
  wait
  # The clients end at once while the server is down.
  sleep 1
}

phase Calm 15 1 0.05
while true; do
  phase Storm 45 4 0
  phase Calm 75 1 0.05
done
