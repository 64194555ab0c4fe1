about: A count of a cold table takes the volume's IOPS. InnoDB reads it on threads of its own.
servers: [8.4.2]
seconds: 50
write_through: true
options: [--innodb-buffer-pool-size=96M, --innodb-flush-method=O_DIRECT, --innodb-io-capacity=4000]
setup:
  - CREATE TABLE archive LIKE history
  - INSERT INTO archive (note) SELECT REPEAT(c, 15) FROM sbtest1
clients:
  - {load: autocommit, rate: 40}
  - {user: analyst, from: 24, writes: false, loop: SELECT COUNT(*) FROM archive}
events:
  - {at: 12, limits: {iops: 320}}
expect: {kind: [slowdown, write_stall], any_length: true, cause: [log_sync, page_io], reason: iops_limit, user: analyst, from: 24, until: 50}
