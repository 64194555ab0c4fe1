//! A dashboard as a user has it open.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::variables::{Variable, Variables};
use super::{Choice, Kind, Line, Period, Query};
use crate::tools;

/// About what Grafana asks for on a wide screen, where the dashboard does not say.
const DEFAULT_POINTS: u64 = 1500;

/// A dashboard with a time range, and a choice for each variable.
#[derive(Debug, Clone)]
pub struct View {
    pub(super) name: String,
    pub(super) model: Value,
    pub(super) variables: Variables,
    url: String,
    period: Period,
}

impl View {
    /// Opens `dashboards/NAME.json` on the server at `url`. Variables take the options that
    /// `choices` name by text or value, and otherwise those that Grafana would.
    pub fn open(name: &str, url: &str, period: Period, choices: &[(&str, &str)]) -> Result<Self> {
        let file = tools::repository().join(format!("dashboards/{name}.json"));
        let json = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
        let model: Value = serde_json::from_slice(&json)?;
        let mut variables = Variables::new(period);
        for variable in list(&model["templating"]["list"]) {
            let wanted = choices.iter().find(|(name, _)| variable["name"] == *name);
            let wanted = wanted.map(|(_, choice)| *choice);
            variables.resolve(variable, wanted, |query| query.run(url, period))?;
        }
        Ok(Self {
            name: name.to_owned(),
            model,
            variables,
            url: url.to_owned(),
            period,
        })
    }

    /// Every query of its variables, panels and annotations, with the variables filled in.
    pub fn queries(&self) -> Result<Vec<Query>> {
        let variables = self.variables.0.values();
        let mut queries: Vec<_> = variables.filter_map(|each| each.query.clone()).collect();
        for panel in list(&self.model["panels"]) {
            queries.extend(self.panel_queries(panel)?);
        }
        queries.extend(self.annotation_queries()?);
        Ok(queries)
    }

    /// Runs a query over its time range.
    pub fn run(&self, query: &Query) -> Result<Vec<Line>> {
        query.run(&self.url, self.period)
    }

    /// The series of every query of the panel or annotation with this title.
    pub fn lines(&self, title: &str) -> Result<Vec<Line>> {
        let mut queries = self.queries()?;
        queries.retain(|query| query.title == title);
        ensure!(!queries.is_empty(), "{} has no {title}", self.name);
        let answers = queries.iter().map(|query| self.run(query));
        Ok(answers.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The words that a panel of one value shows: its value's mapping, or why it is empty.
    pub fn words(&self, title: &str) -> Result<&str> {
        let mut panels = list(&self.model["panels"]).iter();
        let panel = panels.find(|panel| panel["title"] == title);
        let field = &panel.context("no such panel")?["fieldConfig"]["defaults"];
        let lines = self.lines(title)?;
        let words = match lines.first().and_then(|line| line.values.last()) {
            Some(value) => &field["mappings"][0]["options"][value.to_string()]["text"],
            None => &field["noValue"],
        };
        words.as_str().context("the panel shows a number")
    }

    /// What a variable offers.
    pub fn options(&self, variable: &str) -> Result<&[Choice]> {
        Ok(&self.variable(variable)?.options)
    }

    /// What a variable holds.
    pub fn chosen(&self, variable: &str) -> Result<&Choice> {
        Ok(&self.variable(variable)?.chosen)
    }

    fn variable(&self, name: &str) -> Result<&Variable> {
        let variable = self.variables.0.get(name);
        variable.with_context(|| format!("{} has no ${name}", self.name))
    }

    pub(super) fn panel_queries(&self, panel: &Value) -> Result<Vec<Query>> {
        let step = self.step(&panel["interval"], &panel["maxDataPoints"])?;
        let targets = list(&panel["targets"]).iter();
        targets
            .map(|target| self.query(&panel["title"], target, step))
            .collect()
    }

    pub(super) fn annotation_queries(&self) -> Result<Vec<Query>> {
        let marks = list(&self.model["annotations"]["list"]).iter();
        marks
            .map(|mark| self.query(&mark["name"], mark, self.step(&mark["step"], &Value::Null)?))
            .collect()
    }

    fn query(&self, title: &Value, target: &Value, step: u64) -> Result<Query> {
        let variables = self.variables.clone();
        let variables = variables.with("__interval", format!("{step}s"));
        let instant = target["instant"] == true;
        Ok(Query {
            title: text(title).to_owned(),
            ref_id: text(&target["refId"]).to_owned(),
            expr: variables.fill(text(&target["expr"]))?,
            kind: if instant {
                Kind::Instant
            } else {
                Kind::Range(step)
            },
        })
    }

    /// With the data source's scrape interval left at 15 s.
    fn step(&self, least: &Value, points: &Value) -> Result<u64> {
        let least = self.variables.fill(least.as_str().unwrap_or("15s"))?;
        let least: u64 = least.trim_end_matches('s').parse()?;
        let points = points.as_u64().unwrap_or(DEFAULT_POINTS);
        Ok(least.max(self.period.seconds.div_ceil(points)))
    }
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
