//! Everything that is said to the server. Nothing here changes it.

pub mod client;
pub mod engine_status;
pub mod locate;
pub mod monitors;
pub mod session;
pub mod settings;
pub mod statements;
pub mod status;
pub mod tablespaces;

use client::Row;

/// Column `index` of `row`, unless it is missing or NULL.
fn text(row: &Row, index: usize) -> Option<&str> {
    row.get(index)?.as_deref()
}

/// Column `index` of `row`, if it holds a `T`.
fn number<T: std::str::FromStr>(row: &Row, index: usize) -> Option<T> {
    text(row, index)?.trim().parse().ok()
}

/// The first row whose first column is `name`. Servers differ in the case of names.
fn named<'a>(rows: &'a [Row], name: &str) -> Option<&'a Row> {
    let has_name = |row: &&Row| text(row, 0).is_some_and(|it| it.eq_ignore_ascii_case(name));
    rows.iter().find(has_name)
}

/// Our own constant names as the inside of `IN (...)`.
fn quoted(names: &[&str]) -> String {
    format!("'{}'", names.join("','"))
}
