//! One request to Prometheus.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use serde_json::Value;

use crate::scrape::agent;

/// A dashboard's time range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Period {
    /// Its end, in seconds since the Unix epoch.
    pub end: u64,
    /// Its length.
    pub seconds: u64,
}

impl Period {
    /// The range that ends now.
    pub fn last(seconds: u64) -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        let end = now.unwrap_or_default().as_secs();
        Self { end, seconds }
    }
}

/// How a query is asked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    /// At the end of the period.
    Instant,
    /// Over the period, with this many seconds between points.
    Range(u64),
    /// For the values of this label, among the series that the expression selects.
    LabelValues(String),
}

/// A query with its variables filled in.
#[derive(Debug, Clone)]
pub struct Query {
    /// The title of its panel, or the name of its annotation or its `$variable`.
    pub title: String,
    /// Tells the queries of a panel apart; empty elsewhere.
    pub ref_id: String,
    /// PromQL.
    pub expr: String,
    /// How it is asked.
    pub kind: Kind,
}

/// A series of an answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    /// Its labels.
    pub labels: BTreeMap<String, String>,
    /// Its values, oldest first. Those that are NaN are left out, as Grafana draws none.
    pub values: Vec<f64>,
}

impl Line {
    /// A label's value; empty if there is none.
    pub fn label(&self, name: &str) -> &str {
        self.labels.get(name).map_or("", String::as_str)
    }

    fn parse(series: &Value) -> Result<Self> {
        let instant = std::slice::from_ref(&series["value"]);
        let points = series["values"].as_array().map_or(instant, Vec::as_slice);
        let values = points
            .iter()
            .map(|point| Ok(point[1].as_str().context("no value")?.parse()?));
        let mut values = values.collect::<Result<Vec<f64>>>()?;
        values.retain(|value| !value.is_nan());
        let labels = serde_json::from_value(series["metric"].clone())?;
        Ok(Self { labels, values })
    }
}

impl Query {
    /// Asks the Prometheus-compatible server at `url`.
    pub fn run(&self, url: &str, period: Period) -> Result<Vec<Line>> {
        let lines = self.ask(url.trim_end_matches('/'), period);
        lines.with_context(|| format!("{} {}", self.title, self.ref_id))
    }

    /// The metrics of the three exporters that it names.
    pub fn metrics(&self) -> BTreeSet<&str> {
        static STRING_OR_METRIC: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#""(?:[^"\\]|\\.)*"|`[^`]*`|\b((?:mysqlio|mysql|node)_\w+)"#;
            Regex::new(pattern).expect("a valid pattern")
        });
        let found = STRING_OR_METRIC.captures_iter(&self.expr);
        found
            .filter_map(|found| Some(found.get(1)?.as_str()))
            .collect()
    }

    fn ask(&self, url: &str, Period { end, seconds }: Period) -> Result<Vec<Line>> {
        let (start, expr) = (end.saturating_sub(seconds), self.expr.clone());
        let post = |endpoint| agent().post(format!("{url}/api/v1/{endpoint}"));
        let response = match &self.kind {
            Kind::Instant => post("query").send_form([("query", expr), ("time", end.to_string())]),
            Kind::Range(step) => post("query_range").send_form([
                ("query", expr),
                ("start", (start - start % step).to_string()),
                ("end", (end - end % step).to_string()),
                ("step", step.to_string()),
            ]),
            Kind::LabelValues(label) => agent()
                .get(format!("{url}/api/v1/label/{label}/values"))
                .query("match[]", expr)
                .query("start", start.to_string())
                .query("end", end.to_string())
                .call(),
        };
        let response = response.with_context(|| format!("cannot reach {url}"))?;
        let status = response.status();
        let answer: Value = serde_json::from_reader(response.into_body().into_reader())
            .with_context(|| format!("{url} is not a Prometheus API: it answers {status}"))?;
        ensure!(answer["status"] == "success", "{}", answer["error"]);

        if let Kind::LabelValues(label) = &self.kind {
            let values: Vec<String> = serde_json::from_value(answer["data"].clone())?;
            let lines = values.into_iter().map(|value| Line {
                labels: [(label.clone(), value)].into(),
                values: Vec::new(),
            });
            return Ok(lines.collect());
        }
        let result = answer["data"]["result"].as_array().context("no result")?;
        result.iter().map(Line::parse).collect()
    }
}
