//! Tables: what a config asks for, and the result in four formats.

mod build;
mod column;
mod comparison;
mod csv;
mod latex;
mod markdown;
mod text;

use indexmap::IndexMap;
use reprise_frame::Cell;
use serde::{Deserialize, Serialize};

pub(crate) use self::column::ColumnSpec;
use self::comparison::Between;
pub(crate) use self::markdown::{escape as escape_markdown, grid as markdown_grid};
use crate::filter::Filter;
use crate::layout::names;

/// A `[[table]]`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TableSpec {
    pub name: String,
    pub title: Option<String>,
    pub note: Option<String>,
    pub from: Option<String>,
    #[serde(rename = "where")]
    pub filter: Filter,
    #[serde(deserialize_with = "names")]
    pub by: Vec<String>,
    pub pivot: Option<String>,
    pub total: Option<String>,
    pub rename: IndexMap<String, String>,
    pub between: Option<Between>,
    pub columns: Vec<ColumnSpec>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Table {
    pub name: String,
    pub title: String,
    pub notes: Vec<String>,
    pub headings: Vec<Heading>,
    pub rows: Vec<Vec<Entry>>,
    /// Whether the last row sums up the others.
    pub has_total: bool,
}

/// The heading of one column, or of one for each value of the pivot.
#[derive(Debug, Serialize)]
pub(crate) struct Heading {
    pub name: String,
    /// Empty if it is not pivoted.
    pub parts: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Entry {
    /// Unrounded.
    #[serde(skip)]
    pub value: Cell,
    pub text: String,
}

impl Table {
    /// For each column, its heading and its value of the pivot.
    fn columns(&self) -> Vec<(&str, Option<&str>)> {
        let mut columns = Vec::new();
        for Heading { name, parts } in &self.headings {
            columns.extend(parts.is_empty().then_some((name.as_str(), None)));
            columns.extend(
                parts
                    .iter()
                    .map(|part| (name.as_str(), Some(part.as_str()))),
            );
        }
        columns
    }

    /// The headings for formats with one header row.
    fn flat_headings(&self) -> Vec<String> {
        let flat = |(name, part): (&str, Option<&str>)| {
            part.map_or(name.to_owned(), |part| format!("{name} ({part})"))
        };
        self.columns().into_iter().map(flat).collect()
    }

    pub(crate) fn is_pivoted(&self) -> bool {
        self.headings
            .iter()
            .any(|heading| !heading.parts.is_empty())
    }

    /// For each column, whether it holds numbers, which align to the right.
    pub(crate) fn numeric(&self) -> Vec<bool> {
        let body = &self.rows[..self.rows.len() - usize::from(self.has_total)];
        let numeric = |i: usize| {
            body.iter()
                .all(|row| !matches!(row[i].value, Cell::Text(_)))
        };
        (0..self.columns().len()).map(numeric).collect()
    }
}

/// Text with no line breaks or terminal codes.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
