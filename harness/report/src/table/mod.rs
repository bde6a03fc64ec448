//! Tables: what a config asks for, and the result in four formats.

mod build;
mod csv;
mod duel;
mod latex;
mod markdown;
mod significance;
mod text;

use indexmap::IndexMap;
use reprise_document::one_line;
use reprise_frame::Cell;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::duel::Duel;
pub(crate) use self::latex::escape as escape_latex;
pub(crate) use self::markdown::{escape as escape_markdown, grid as markdown_grid};
use crate::filter::Filter;
use crate::measure::{Behind, Between, ColumnSpec};
use crate::names::Names;
use crate::notes;
use crate::number::{Format, UNKNOWN};
use crate::source::Data;
use crate::verdict::Verdict;

/// A table.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Table")]
pub(crate) struct TableSpec {
    /// The name of its files.
    pub name: String,
    /// Its caption.
    pub title: Option<String>,
    /// Stands below it.
    pub note: Option<String>,
    /// `trials`, or a table of observations.
    pub from: Option<String>,
    /// Conditions that its rows must all meet.
    #[serde(rename = "where")]
    pub filter: Filter,
    /// It has a row for each combination of these columns.
    pub by: Names,
    /// A column whose values stand side by side.
    pub pivot: Option<String>,
    /// The label of a last row, over all the data.
    pub total: Option<String>,
    /// Headings for the `by` columns; in a table of `significance`, also new names for its
    /// columns, metrics and rivals.
    pub rename: IndexMap<String, String>,
    /// The rivals of its comparisons.
    pub between: Option<Between>,
    /// What to compute.
    pub columns: Vec<ColumnSpec>,
    /// In place of `columns`: metrics on which to test each pair of rivals.
    pub significance: Names,
    /// The columns that make a pair, for `significance`.
    pub pair_by: Names,
    /// For `significance`: the one rival to set against each of the others.
    pub against: Option<serde_json::Value>,
    /// For `significance`: the columns to show, in their order.
    pub show: Names,
    /// For `significance`: which way is better, in the metrics whose technique does not say.
    pub better: Option<reprise_trial::Better>,
    /// Shows in each cell how many trials stand behind it.
    pub counts: bool,
    /// Whether it stands in for the tables of a config that has none.
    #[serde(skip)]
    pub is_default: bool,
}

#[derive(Debug)]
pub(crate) struct Table {
    pub name: String,
    /// The path of its files without an ending, once they are written.
    pub stem: String,
    pub title: String,
    pub notes: Vec<String>,
    pub headings: Vec<Heading>,
    pub rows: Vec<Vec<Entry>>,
    /// How many of the first columns name a row.
    pub labels: usize,
    /// Whether the last row sums up the others.
    pub has_total: bool,
    pub shows_counts: bool,
    /// Signs of a mistake in its description.
    pub warnings: Vec<String>,
    /// What it finds, in words.
    pub verdicts: Vec<Verdict>,
}

/// The heading of one column, or of one for each value of the pivot.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Heading {
    pub name: String,
    /// Empty if it is not pivoted.
    pub parts: Vec<String>,
    pub has_intervals: bool,
}

impl Heading {
    pub(crate) fn plain(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Entry {
    /// Unrounded.
    pub value: Cell,
    pub text: String,
    pub interval: Option<[f64; 2]>,
    /// The interval as text.
    pub range: Option<String>,
    pub behind: Behind,
    pub is_bold: bool,
}

impl Entry {
    pub(crate) fn plain(value: &Cell) -> Self {
        let text = if value.is_null() {
            UNKNOWN.to_owned()
        } else {
            value.to_string()
        };
        Self {
            value: value.clone(),
            text,
            ..Self::default()
        }
    }

    pub(crate) fn number(format: Format, x: Option<f64>) -> Self {
        Self {
            text: format.cell(&x.into()),
            value: x.into(),
            ..Self::default()
        }
    }
}

impl Table {
    pub(crate) fn new(name: &str, title: &str, headings: Vec<Heading>) -> Self {
        Self {
            name: name.to_owned(),
            stem: String::new(),
            title: title.to_owned(),
            notes: Vec::new(),
            labels: headings.len(),
            headings,
            rows: Vec::new(),
            has_total: false,
            shows_counts: false,
            warnings: Vec::new(),
            verdicts: Vec::new(),
        }
    }

    /// What follows an entry's value: its interval, and its trials if they are asked for.
    pub(crate) fn suffix(&self, entry: &Entry) -> String {
        let range = entry.range.as_ref().map(|range| format!(" {range}"));
        let counts = match (entry.behind.used.len(), entry.behind.failed.len()) {
            (0, 0) => None,
            (trials, 0) => self.shows_counts.then(|| format!(" (n = {trials})")),
            (trials, failed) => self
                .shows_counts
                .then(|| format!(" (n = {trials}, {failed} failed)")),
        };
        range.into_iter().chain(counts).collect()
    }

    /// For each column, the longest suffix. The others are padded to it, so that values align.
    fn longest_suffixes(&self) -> Vec<String> {
        let longest = |i: usize| {
            self.rows
                .iter()
                .map(|row| self.suffix(&row[i]))
                .max_by_key(String::len)
        };
        (0..self.columns().len())
            .map(|i| longest(i).unwrap_or_default())
            .collect()
    }

    /// What the table rests on, in a few sentences. It is about the `failed` trials too.
    fn basis(&self, data: &Data, failed: &[usize]) -> String {
        let body = &self.rows[..self.rows.len() - usize::from(self.has_total)];
        let counts = body
            .iter()
            .flatten()
            .map(|entry| entry.behind.used.len())
            .filter(|&trials| trials > 0);
        let behind = match counts.clone().min().zip(counts.max()) {
            None => String::new(),
            Some((1, 1)) => " 1 trial behind each cell.".to_owned(),
            Some((least, most)) if least == most => format!(" {most} trials behind each cell."),
            Some((least, most)) => format!(" {least} to {most} trials behind a cell."),
        };
        let marked = |trials: fn(&Behind) -> &[usize]| {
            let mut marks = vec![false; data.frames.trials.height()];
            let entries = self.rows.iter().flatten();
            entries
                .flat_map(|entry| trials(&entry.behind))
                .for_each(|&trial| marks[trial] = true);
            marks
        };
        let (used, unpaired) = (
            marked(|behind| &behind.used),
            marked(|behind| &behind.unpaired),
        );
        let mut others = notes::failures(failed, |&trial| used[trial]);
        others.extend(failed.is_empty().then(|| "None failed.".to_owned()));
        others.extend(notes::unpaired(unpaired.iter().filter(|&&is| is).count()));
        format!("{}{behind} {}", notes::effort(data), others.join(" "))
    }

    /// For each column, the heading that it stands under.
    pub(crate) fn column_headings(&self) -> impl Iterator<Item = &Heading> {
        self.headings
            .iter()
            .flat_map(|heading| std::iter::repeat_n(heading, heading.parts.len().max(1)))
    }

    /// For each column, its heading and its value of the pivot.
    fn columns(&self) -> Vec<(&str, Option<&str>)> {
        let mut columns = Vec::new();
        for Heading { name, parts, .. } in &self.headings {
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
    pub(crate) fn flat_headings(&self) -> Vec<String> {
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
