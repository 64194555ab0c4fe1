//! Which collectors work, and why the others do not.

use std::collections::BTreeMap;

/// Why a collector yields nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// A label value from a fixed set, such as `access_denied`.
    pub reason: &'static str,
    /// One line: what is wrong and what to do. Never holds a secret.
    pub message: String,
    /// The collector does not apply here or is switched off, as opposed to broken.
    pub expected: bool,
}

impl Problem {
    /// Something that should work does not.
    pub fn broken(reason: &'static str, message: impl Into<String>) -> Self {
        // Servers and hosts supply parts of the message; they must not forge log lines.
        let message = message.into().replace(char::is_control, " ");
        Self {
            reason,
            message,
            expected: false,
        }
    }

    /// There is nothing to collect on this server or host as it is set up.
    pub fn unavailable(reason: &'static str, message: impl Into<String>) -> Self {
        Self {
            expected: true,
            ..Self::broken(reason, message)
        }
    }
}

/// The latest outcome of each collector.
#[derive(Debug, Clone, Default)]
pub struct Health(BTreeMap<&'static str, Result<(), Problem>>);

impl Health {
    /// Records an outcome and returns its value. Logs when a problem starts and when it ends.
    pub fn record<T>(&mut self, collector: &'static str, outcome: Result<T, Problem>) -> Option<T> {
        let before = self.problem(collector).map(|problem| problem.reason);
        match &outcome {
            Ok(_) if before.is_some() => log::info!("{collector}: working again"),
            Err(problem) if before != Some(problem.reason) => {
                let level = if problem.expected {
                    log::Level::Info
                } else {
                    log::Level::Warn
                };
                log::log!(
                    level,
                    "{collector}: {}: {}",
                    problem.reason,
                    problem.message
                );
            }
            _ => {}
        }
        let status = outcome.as_ref().map(drop).map_err(Problem::clone);
        self.0.insert(collector, status);
        outcome.ok()
    }

    /// What keeps this collector from working, if anything.
    pub fn problem(&self, collector: &str) -> Option<&Problem> {
        self.0.get(collector)?.as_ref().err()
    }

    /// Each collector that has run, with its problem if it has one.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, Option<&Problem>)> {
        self.0
            .iter()
            .map(|(collector, status)| (*collector, status.as_ref().err()))
    }
}
