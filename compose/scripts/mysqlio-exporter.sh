#!/bin/sh
# Starts our exporter. With the argument `check`, says what works instead.
# shellcheck source=compose/scripts/common.sh
. "$(dirname "$0")/common.sh"

options=$generated/mysqlio${1:-}.cnf
{
  echo '[client]'
  [ -z "$MYSQLD_SSL_CA" ] || printf 'ssl-mode=VERIFY_IDENTITY\nssl-ca=%s\n' "$compose/local/$MYSQLD_SSL_CA"
} >"$options"

export MYSQLIO_EXPORTER_PASSWORD="$MYSQLD_PASSWORD"
exec mysqlio_exporter "$@" --config.my-cnf="$options" \
  --mysqld.address="$(mysqld_address)" --mysqld.username="${MYSQLD_USERNAME:-mysqlio}" \
  --web.listen-address="127.0.0.1:$MYSQLIO_EXPORTER_PORT" \
  --path.rootfs=/host --path.procfs=/host/proc --path.sysfs=/host/sys
