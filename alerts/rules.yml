# Generated from alerts/src by `make generate`.
groups:
- name: "mysqlio-flushing"
  rules:
  - alert: "InnoDBEmergencyFlushing"
    annotations:
      dashboard_url: "/d/mysqlio-checkpoint?var-job={{ $labels.job | urlquery }}&var-instance={{ $labels.instance | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{ end }}"
      description: "{{ $server := printf \"job=%q, instance=%q, cluster=%q\" $labels.job $labels.instance $labels.cluster }}The redo log filled up, so writes slowed or stopped while InnoDB flushed pages. {{ $found := query (printf `max_over_time(mysqlio_checkpoint_age_peak_bytes{%[1]s}[10m]) / ignoring (limit) min_over_time(mysqlio_checkpoint_age_limit_bytes{limit=\"sync\", %[1]s}[10m])` $server) }}{{ if eq (len $found) 1 }}{{ range $found }}Checkpoint age peaked at {{ .Value | humanizePercentage }} of the sync limit. {{ end }}{{ end }}{{ $found := query (printf `mysqlio_redo_capacity_bytes{%[1]s}` $server) }}{{ if eq (len $found) 1 }}{{ range $found }}The redo log holds {{ .Value | humanize1024 }}B. {{ end }}{{ end }}Give the server more redo (innodb_redo_log_capacity, or innodb_log_file_size before MySQL 8.0.30 and on MariaDB), raise innodb_io_capacity_max if the disk has room, or slow down bulk writes."
      runbook_url: "alerts/runbooks/InnoDBEmergencyFlushing.md"
      summary: "InnoDB on {{ $labels.instance }}{{ with $labels.cluster }} in {{ . }}{{ end }} was in emergency flushing for {{ $value | humanizeDuration }} of the last 10 minutes."
    expr: |
      (
        sum without (state) (last_over_time(mysqlio_flush_state_seconds_total{state=~"sync|blocked"}[10m]))
        and last_over_time(mysqlio_emergency_flush_episodes_total[10m]) > 0
        and sum without (state) (last_over_time(mysqlio_flush_state_seconds_total[10m])) < 600
      ) or (
        sum without (state) (increase(mysqlio_flush_state_seconds_total{state=~"sync|blocked"}[10m]))
        and (sum without (state) (rate(mysqlio_flush_state_seconds_total{state=~"sync|blocked"}[10m])) > 0 or rate(mysqlio_emergency_flush_episodes_total[10m]) > 0)
      )
    labels:
      severity: "warning"
  - alert: "InnoDBEmergencyFlushingSustained"
    annotations:
      dashboard_url: "/d/mysqlio-checkpoint?var-job={{ $labels.job | urlquery }}&var-instance={{ $labels.instance | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{ end }}"
      description: "{{ $server := printf \"job=%q, instance=%q, cluster=%q\" $labels.job $labels.instance $labels.cluster }}Flushing cannot keep up with the writes. {{ $found := query (printf `sum without (state) (increase(mysqlio_flush_state_seconds_total{state=~\"blocked\", %[1]s}[10m])) > 0` $server) }}{{ if eq (len $found) 1 }}{{ range $found }}Writers were stopped for {{ .Value | humanizeDuration }}. {{ end }}{{ end }}{{ $found := query (printf `max_over_time(mysqlio_checkpoint_age_peak_bytes{%[1]s}[10m]) / ignoring (limit) min_over_time(mysqlio_checkpoint_age_limit_bytes{limit=\"sync\", %[1]s}[10m])` $server) }}{{ if eq (len $found) 1 }}{{ range $found }}Checkpoint age peaked at {{ .Value | humanizePercentage }} of the sync limit. {{ end }}{{ end }}{{ $found := query (printf `mysqlio_redo_capacity_bytes{%[1]s}` $server) }}{{ if eq (len $found) 1 }}{{ range $found }}The redo log holds {{ .Value | humanize1024 }}B. {{ end }}{{ end }}Give the server more redo (innodb_redo_log_capacity, or innodb_log_file_size before MySQL 8.0.30 and on MariaDB), raise innodb_io_capacity_max if the disk has room, or slow down bulk writes."
      runbook_url: "alerts/runbooks/InnoDBEmergencyFlushingSustained.md"
      summary: "InnoDB on {{ $labels.instance }}{{ with $labels.cluster }} in {{ . }}{{ end }} keeps stalling: {{ $value | humanizeDuration }} of the last 10 minutes in emergency flushing."
    expr: |
      sum without (state) (increase(mysqlio_flush_state_seconds_total{state=~"sync|blocked"}[10m])) > 60
      or (
        sum without (state) (increase(mysqlio_flush_state_seconds_total{state=~"sync|blocked"}[10m]))
        and sum without (state) (increase(mysqlio_flush_state_seconds_total{state=~"blocked"}[5m])) >= 30
      )
    labels:
      severity: "critical"
  - alert: "InnoDBCheckpointAgeNearLimit"
    annotations:
      dashboard_url: "/d/mysqlio-checkpoint?var-job={{ $labels.job | urlquery }}&var-instance={{ $labels.instance | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{ end }}"
      description: "It has been above 95% for the last 10 minutes. At 100% InnoDB flushes in an emergency and writes stall. Give the server more redo (innodb_redo_log_capacity, or innodb_log_file_size before MySQL 8.0.30 and on MariaDB), raise innodb_io_capacity_max if the disk has room, or slow down bulk writes."
      runbook_url: "alerts/runbooks/InnoDBCheckpointAgeNearLimit.md"
      summary: "Checkpoint age on {{ $labels.instance }}{{ with $labels.cluster }} in {{ . }}{{ end }} is at {{ $value | humanizePercentage }} of the sync limit."
    expr: |
      last_over_time(mysqlio_checkpoint_age_bytes[3m]) / ignoring (limit) last_over_time(mysqlio_checkpoint_age_limit_bytes{limit="sync"}[3m]) > 0.95
    for: "10m"
    labels:
      severity: "warning"
  - alert: "InnoDBMonitoringBlind"
    annotations:
      dashboard_url: "/d/mysqlio-overview?var-job={{ $labels.job | urlquery }}&var-instance={{ $labels.instance | urlquery }}{{ with $labels.cluster }}&var-cluster={{ . | urlquery }}{{ end }}"
      description: "{{ $server := printf \"job=%q, instance=%q, cluster=%q\" $labels.job $labels.instance $labels.cluster }}An emergency would go unnoticed. {{ $found := query (printf `up{%[1]s} == 0` $server) }}{{ if eq (len $found) 1 }}{{ range $found }}Prometheus cannot scrape the exporter. {{ end }}{{ end }}{{ range query (printf `mysqlio_collector_problem_info{collector=~\"mysql|checkpoint\", %[1]s}` $server) }}The {{ .Labels.collector }} collector reports: {{ .Labels.reason }}. {{ end }}Check that mysqld and the exporter run, then run \"mysqlio_exporter check\" with the flags of the exporter."
      runbook_url: "alerts/runbooks/InnoDBMonitoringBlind.md"
      summary: "Flushing on {{ $labels.instance }}{{ with $labels.cluster }} in {{ . }}{{ end }} is unobserved {{ $value | humanizePercentage }} of the time."
    expr: |
      1 - mysqlio_up == 1
      or (
        sum without (state) (rate(mysqlio_flush_state_seconds_total{state=~"unknown"}[10m])) > 0.25
        and sum without (state) (rate(mysqlio_flush_state_seconds_total{state=~"unknown"}[3m])) > 0
      ) or (
        1 - up == 1
        and ignoring (alertname, alertstate, alertgroup, severity)
        (last_over_time(mysqlio_up[1h]) or ALERTS{alertname="InnoDBMonitoringBlind"})
      )
    labels:
      severity: "warning"
