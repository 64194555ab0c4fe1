#!/usr/bin/env bash
# The stand-in's entry point. Like the real one, it first runs the .sql files on a temporary server.
set -euo pipefail

if [[ ! -d /var/lib/mysql/mysql ]]; then
  "$@" --initialize-insecure
  "$@" --daemonize --skip-networking
  cat /docker-entrypoint-initdb.d/*.sql | mysql --user=root
  mysqladmin --user=root shutdown
fi
exec "$@"
