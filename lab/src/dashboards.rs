//! Runs the dashboards' queries against a live Prometheus.
