// Words for the labels of the "What is missing" panel. Others are shown as the exporter gives them.
{
  collectors: {
    mysql: 'MySQL connection',
    checkpoint: 'Checkpoint age',
    monitors: 'Flushing by type',
    purge: 'Purge lag',
    statements: 'Statement latency',
    tablespaces: 'Tablespace count',
    host: 'Host',
    interrupts: 'Interrupts',
    disks: "MySQL's disks",
    disk_latency: 'Disk percentiles',
  },
  causes: {
    not_scraped: 'Not scraped',
    no_match: 'None matches this server; choose one above',
    not_connected: 'Cannot reach MySQL',
    no_replica_status: 'Cannot read replica status: it lacks a grant, or is older than 0.16 on MySQL 8.4',

    refused: 'Nothing listens at its address',
    timeout: 'The server does not answer',
    access_denied: 'The user or password is wrong',
    too_many_connections: 'Too many connections',
    missing_grant: 'The account lacks a grant',

    disabled: 'Not switched on in the exporter',
    monitors_off: 'InnoDB monitors are off; alerts do not need them',
    no_source: 'The server has no histogram, or it is off',
    aurora: 'Aurora has no checkpoints',
    resizing: 'The redo log is shrinking',
    redo_disabled: 'The redo log is disabled',
    backing_off: 'The server answers slowly, so it is asked less often',

    remote: "The exporter is not on MySQL's host",
    no_server: 'The server has not been reached yet',
    no_process: "mysqld's process is hidden from the exporter",
    no_block_device: "No block device holds MySQL's files",
    no_device_interrupts: 'No disk or network card has an interrupt line',
    not_built: 'This build of the exporter has no eBPF',
    missing_capability: 'The exporter lacks CAP_BPF or CAP_PERFMON',
  },
}
