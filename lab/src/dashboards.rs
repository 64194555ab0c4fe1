//! Runs the committed dashboards' queries against a live Prometheus, as Grafana would.

mod check;
mod query;
mod variables;
mod view;

pub use check::{Report, check_all};
pub use query::{Kind, Line, Period, Query};
pub use variables::Choice;
pub use view::View;

/// The dashboards, by their file names in `dashboards/`.
pub const NAMES: [&str; 6] = [
    "fleet",
    "overview",
    "checkpoint",
    "disk",
    "latency",
    "tuning",
];
