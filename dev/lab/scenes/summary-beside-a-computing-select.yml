about: A job that sums up a cold table with INSERT ... SELECT takes the volume's IOPS, among a few short reads and another user's long SELECT on cached rows.
servers: [8.0.21, 9.6.0]
seconds: 50
write_through: true
options: [--innodb-buffer-pool-size=96M, --innodb-flush-method=O_DIRECT, --innodb-io-capacity=4000]
setup:
  - CREATE TABLE archive LIKE history
  - INSERT INTO archive (note) SELECT REPEAT(c, 15) FROM sbtest1
clients:
  - {load: autocommit, rate: 40}
  - {user: web, sessions: 4, rate: 20, writes: false, loop: ["SET @id = 1 + FLOOR(RAND() * 100000)", SELECT CRC32(note) FROM archive WHERE id = @id]}
  - {user: finance, from: 20, writes: false, loop: 'SELECT SUM(a.id ^ b.id ^ c.id) FROM stock a, stock b, stock c'}
  - {user: nightly, sessions: 6, from: 24, writes: false, loop: "INSERT INTO jobs (note) SELECT SUM(CRC32(note)) FROM archive WHERE id > {session} * 14000"}
events:
  - {at: 12, limits: {iops: 400}}
expect: {kind: [slowdown, write_stall], any_length: true, cause: [log_sync, page_io], reason: iops_limit, user: nightly, from: 24, until: 50}
