#!/bin/sh
# Starts mysqld_exporter, with the same login and the same demands on TLS as our exporter.
# shellcheck source=compose/scripts/common.sh
. "$(dirname "$0")/common.sh"

address=$(mysqld_address)
{
  echo '[client]'
  if [ -z "$MYSQLD_ADDRESS" ]; then
    echo "socket=${address#unix://}"
  elif [ -n "$MYSQLD_SSL_CA" ]; then
    echo "ssl-ca=$compose/local/$MYSQLD_SSL_CA"
  else
    echo tls=preferred
  fi
} >"$generated/mysqld.cnf"

export MYSQLD_EXPORTER_PASSWORD="$MYSQLD_PASSWORD"
exec mysqld_exporter --config.my-cnf="$generated/mysqld.cnf" \
  ${MYSQLD_ADDRESS:+"--mysqld.address=$address"} --mysqld.username="${MYSQLD_USERNAME:-mysqlio}" \
  --web.listen-address="127.0.0.1:$MYSQLD_EXPORTER_PORT" --web.config.file="$secret/web.yml"
