about: Commits stop while a large UPDATE still runs, and then wait behind its commit. Record it on an overloaded machine.
servers: [8.4.2]
seconds: 24
redo: 256
limits: {mib: 60}
options: [--innodb-buffer-pool-size=512M, --binlog-format=ROW]
setup:
  - CREATE TABLE ledger LIKE orders
  - INSERT INTO ledger SELECT id, 0, RPAD(c, 2500, c) FROM sbtest1 WHERE id <= 50000
  - FLUSH TABLES ledger FOR EXPORT
  - UNLOCK TABLES
clients:
  - {load: autocommit, rate: 100}
events:
  - {at: 10, user: nightly, sql: UPDATE ledger SET k = k + 1}
expect: {kind: write_stall, cause: log_sync, reason: large_commit, user: nightly, rows: 50000, from: 10, until: 24}
