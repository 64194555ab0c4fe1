about: Many short reads of cold pages take the volume's IOPS, just after another user has begun a long SELECT on cached rows.
servers: [8.4.2, mariadb]
seconds: 50
write_through: true
options: [--innodb-buffer-pool-size=96M, --innodb-flush-method=O_DIRECT, --innodb-io-capacity=4000]
setup:
  - CREATE TABLE archive LIKE history
  - INSERT INTO archive (note) SELECT REPEAT(c, 15) FROM sbtest1
clients:
  - {load: autocommit, rate: 40}
  - {user: finance, from: 20, writes: false, loop: 'SELECT SUM(a.id ^ b.id ^ c.id) FROM stock a, stock b, stock c'}
  - {user: crawler, from: 24, sessions: 16, writes: false, loop: ["SET @id = 1 + FLOOR(RAND() * 100000)", SELECT CRC32(note) FROM archive WHERE id = @id]}
events:
  - {at: 12, limits: {iops: 400}}
expect: {kind: [slowdown, write_stall], any_length: true, cause: [log_sync, page_io], reason: iops_limit, from: 24, until: 50}
