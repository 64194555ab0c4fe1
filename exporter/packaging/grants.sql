-- All that mysqlio_exporter needs. No grant opens a table of yours or allows a change.
-- First create the account: CREATE USER mysqlio@localhost IDENTIFIED BY '...';

-- InnoDB's monitors and status text.
GRANT PROCESS ON *.* TO mysqlio@localhost;

-- MySQL runs the rest from the version in each comment; MariaDB needs none of it, and skips it.
-- To find mysqld's process, and so its disks, by more than its age:
/*!50700 GRANT SELECT ON performance_schema.threads TO mysqlio@localhost */;
-- Statement latency:
/*!80011 GRANT SELECT ON performance_schema.events_statements_histogram_global TO mysqlio@localhost */;
/*!80011 GRANT SELECT ON performance_schema.events_statements_history TO mysqlio@localhost */;
