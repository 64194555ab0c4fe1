-- All that mysqlio_exporter needs. No grant opens a table of yours or allows a change.
-- Create the account first, as docs/connecting.md shows.
-- A server skips the lines whose version comment is not meant for it.
-- Written by `make generate` from the exporter's source.

-- For write stalls, waits, InnoDB's monitors and its status text.
GRANT PROCESS ON *.* TO mysqlio@localhost;

-- For the users of sessions, and a sure way to find mysqld's process.
/*!50700 GRANT SELECT ON performance_schema.threads TO mysqlio@localhost */;

-- For the rows that many small statements change.
/*!80011 GRANT SELECT (SCHEMA_NAME, DIGEST, DIGEST_TEXT, SUM_ROWS_AFFECTED, FIRST_SEEN, LAST_SEEN) ON performance_schema.events_statements_summary_by_digest TO mysqlio@localhost */;

-- For the holder of a row lock among several transactions.
/*!80011 GRANT SELECT ON performance_schema.data_lock_waits TO mysqlio@localhost */;

-- For the holder of a table or global lock.
/*!80011 GRANT SELECT ON performance_schema.metadata_locks TO mysqlio@localhost */;

-- For the session whose reads take the disk.
/*!80011 GRANT SELECT ON performance_schema.events_waits_summary_by_thread_by_event_name TO mysqlio@localhost */;

-- For statement latency.
/*!80011 GRANT SELECT ON performance_schema.events_statements_histogram_global TO mysqlio@localhost */;

-- For latency without the exporter's own statements.
/*!80011 GRANT SELECT (THREAD_ID, EVENT_ID, TIMER_WAIT, CURRENT_SCHEMA, DIGEST, ROWS_AFFECTED) ON performance_schema.events_statements_history TO mysqlio@localhost */;

-- For the count and time of file I/O.
GRANT SELECT ON performance_schema.file_summary_by_event_name TO mysqlio@localhost;

-- For replication lag on MySQL.
/*!50700 GRANT REPLICATION CLIENT ON *.* TO mysqlio@localhost */;

-- For replication lag on MariaDB.
/*M!100509 GRANT SLAVE MONITOR ON *.* TO mysqlio@localhost */;
