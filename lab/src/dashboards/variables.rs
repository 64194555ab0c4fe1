//! A dashboard's variables: their options, the choice among them, and filling them in.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex_lite::Regex;
use serde_json::Value;

use super::view::text;
use super::{Kind, Line, Period, Query};

/// An option of a variable.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice {
    /// What the user sees.
    pub text: String,
    /// What queries get.
    pub value: String,
}

impl Choice {
    fn plain(value: impl ToString) -> Self {
        let (text, value) = (value.to_string(), value.to_string());
        Self { text, value }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Variable {
    pub query: Option<Query>,
    pub options: Vec<Choice>,
    pub chosen: Choice,
}

#[derive(Debug, Clone)]
pub(super) struct Variables(pub BTreeMap<String, Variable>);

impl Variables {
    pub fn new(period: Period) -> Self {
        Self(BTreeMap::new())
            .with("__range", format!("{}s", period.seconds))
            .with("__range_s", period.seconds)
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        let constant = Variable {
            query: None,
            options: Vec::new(),
            chosen: Choice::plain(value),
        };
        self.0.insert(name.to_owned(), constant);
        self
    }

    /// Adds the variable that `model` describes. It takes the `wanted` option, else its saved one,
    /// else its first, else nothing.
    pub fn resolve(
        &mut self,
        model: &Value,
        wanted: Option<&str>,
        run: impl Fn(&Query) -> Result<Vec<Line>>,
    ) -> Result<()> {
        let (name, source) = (text(&model["name"]), text(&model["query"]));
        let (query, mut options) = match text(&model["type"]) {
            "datasource" | "interval" => (None, source.split(',').map(Choice::plain).collect()),
            "query" => {
                let query = parse(name, &self.fill(source)?)?;
                let options = options(&query, &run(&query)?, text(&model["regex"]))?;
                (Some(query), options)
            }
            other => bail!("${name} is of the unknown type {other}"),
        };
        if model["includeAll"] == true {
            let (text, value) = ("All".to_owned(), text(&model["allValue"]).to_owned());
            options.insert(0, Choice { text, value });
        }
        let find = |wanted| {
            let mut options = options.iter();
            options.find(|option| option.text == wanted || option.value == wanted)
        };
        let chosen = match wanted {
            Some(wanted) => Some(find(wanted).with_context(|| format!("${name} lacks {wanted}"))?),
            None => find(text(&model["current"]["value"])).or(options.first()),
        };
        let variable = Variable {
            query,
            chosen: chosen.cloned().unwrap_or_default(),
            options,
        };
        self.0.insert(name.to_owned(), variable);
        Ok(())
    }

    /// Replaces `$name` and `${name:format}`. Groups of `label_replace`, such as `$1`, stay.
    pub fn fill(&self, template: &str) -> Result<String> {
        static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"\$([a-zA-Z_]\w*)|\$\{([a-zA-Z_]\w*)(?::(\w+))?\}";
            Regex::new(pattern).expect("a valid pattern")
        });
        let mut filled = String::new();
        let mut copied = 0;
        for found in REFERENCE.captures_iter(template) {
            let whole = found.get(0).context("no match")?;
            let name = found.get(1).or(found.get(2)).context("no name")?.as_str();
            let variable = self.0.get(name);
            let chosen = &variable.with_context(|| format!("no ${name}"))?.chosen;
            filled += &template[copied..whole.start()];
            filled += &match found.get(3).map(|format| format.as_str()) {
                None => chosen.value.replace('\\', r"\\"),
                Some("raw") => chosen.value.clone(),
                Some("text") => chosen.text.clone(),
                Some(other) => bail!("${name} has the unknown format {other}"),
            };
            copied = whole.end();
        }
        Ok(filled + &template[copied..])
    }
}

fn parse(name: &str, source: &str) -> Result<Query> {
    let call = source
        .strip_suffix(')')
        .and_then(|call| call.split_once('('));
    let (expr, kind) = match call {
        // Grafana recognises these only on one line.
        Some(("query_result", expr)) if !expr.contains('\n') => (expr, Kind::Instant),
        Some(("label_values", arguments)) if !arguments.contains('\n') => {
            let (expr, label) = arguments.rsplit_once(", ").context("no label")?;
            (expr, Kind::LabelValues(label.to_owned()))
        }
        _ => bail!("${name} has a query of an unknown form: {source}"),
    };
    Ok(Query {
        title: format!("${name}"),
        ref_id: String::new(),
        expr: expr.to_owned(),
        kind,
    })
}

/// Grafana writes each series out as text, and takes the option from that with `pattern`.
fn options(query: &Query, lines: &[Line], pattern: &str) -> Result<Vec<Choice>> {
    let pattern = Regex::new(pattern.trim_matches('/'))?;
    let option = |line: &Line| {
        if let Kind::LabelValues(label) = &query.kind {
            return Some(Choice::plain(line.label(label)));
        }
        let labels = line.labels.iter();
        let labels = labels.map(|(name, value)| format!("{name}=\"{value}\""));
        let written = labels.collect::<Vec<_>>().join(",");
        let found = pattern.captures(&written)?;
        let value = found.name("value").or(found.get(1))?;
        Some(Choice {
            text: found.name("text").unwrap_or(value).as_str().to_owned(),
            value: value.as_str().to_owned(),
        })
    };
    let mut options: Vec<_> = lines.iter().filter_map(option).collect();
    options.sort();
    Ok(options)
}
