//! Computes a table from its description.

use std::collections::HashSet;

use indexmap::IndexSet;
use reprise_document::{Problem, unknown};
use reprise_frame::Cell;
use reprise_trial::Better;

use super::{Entry, Heading, Table, TableSpec};
use crate::measure::{Asked, Bold, ColumnSpec, Estimate, Estimates, Place, Scope, published_at};
use crate::number::Format;
use crate::source::{Data, Field, Key, Source, key_label, merge};
use crate::{defaults, notes};

const MAX_PIVOT_VALUES: usize = 200;

/// A table's rows and the pivot's values, in the order that they were met, and its columns so far.
struct Grid<'a> {
    spec: &'a TableSpec,
    rows: IndexSet<Key>,
    parts: IndexSet<Cell>,
    columns: Vec<(&'a ColumnSpec, Estimates)>,
}

impl TableSpec {
    pub(crate) fn build(&self, data: &Data) -> Result<Table, Problem> {
        let scope = Scope {
            data,
            from: self.from.as_deref(),
            filter: &self.filter,
            by: &self.by,
            pivot: self.pivot.as_ref(),
            has_total: self.total.is_some() && !self.by.is_empty(),
            between: self.between.as_ref(),
        };
        let (mut table, failed) = if self.significance.is_empty() {
            self.of_columns(scope)?
        } else {
            self.of_significance(scope)?
        };
        table.notes.extend(self.note.clone());
        table.notes.push(table.basis(data, &failed));
        Ok(table)
    }

    /// Says why a table has no values. It is `otherwise` if there are rows for it.
    pub(super) fn explain_empty(&self, table: &mut Table, source: Source, otherwise: &'static str) {
        let reason = notes::why_empty(source, &self.filter, otherwise);
        table.notes.push(format!("This table is empty: {reason}."));
        if source.data.frames.trials.height() > 0 && !self.is_default {
            table.warnings.push(reason.to_owned());
        }
    }

    /// With the headings of the `by` columns.
    pub(super) fn empty(&self) -> Table {
        let heading = |name: &String| Heading::plain(self.rename.get(name).unwrap_or(name));
        let title = self.title.as_ref().unwrap_or(&self.name);
        Table {
            shows_counts: self.counts,
            ..Table::new(&self.name, title, self.by.iter().map(heading).collect())
        }
    }

    /// The table, and the failed trials that it is about.
    fn of_columns(&self, scope: Scope) -> Result<(Table, Vec<usize>), Problem> {
        let misplaced = "this key is only for a table of `significance`";
        Problem::first([
            ("against", self.against.is_some(), misplaced),
            ("show", !self.show.is_empty(), misplaced),
            ("better", self.better.is_some(), misplaced),
        ])?;
        if let Some(name) = self.rename.keys().find(|name| !self.by.contains(name)) {
            return Err(Problem::new(
                &["rename", name],
                unknown("`by` column", name, self.by.iter()),
            ));
        }
        let (source, selection) = scope.rows()?;
        let keys = |names: &[String], key| {
            Ok(source
                .split(&selection, &source.fields(names, key)?)
                .into_iter()
                .map(|(key, _)| key))
        };
        let mut grid = Grid {
            spec: self,
            rows: keys(&self.by, "by")?.collect(),
            parts: keys(self.pivot.as_slice(), "pivot")?.flatten().collect(),
            columns: Vec::new(),
        };
        if grid.parts.len() > MAX_PIVOT_VALUES {
            let message = format!(
                "the pivot has {} values, over the limit of {MAX_PIVOT_VALUES}; move it to `by`",
                grid.parts.len()
            );
            return Err(Problem::new(&["pivot"], message));
        }
        let standard = defaults::columns(scope.data, scope.from);
        let columns = if self.columns.is_empty() {
            &standard
        } else {
            &self.columns
        };
        let here = |i: usize| move |problem: Problem| problem.under(&["columns", &i.to_string()]);
        let mut failed = Vec::new();
        for (i, column) in columns.iter().enumerate() {
            let scope = Scope {
                pivot: scope.pivot.filter(|_| grid.is_pivoted(column)),
                ..scope
            };
            let estimates = match column.asked().map_err(here(i))? {
                Asked::Published => Estimates::new(),
                _ => scope
                    .estimates(column, &|name, place| grid.earlier(name, place))
                    .map_err(here(i))?,
            };
            grid.rows
                .extend(estimates.keys().filter_map(|(row, _)| row.clone()));
            grid.columns.push((column, estimates));
            merge(&mut failed, &scope.failures(column)?);
        }
        grid.drop_vacated(
            &source.fields(&self.by, "by")?,
            &source.fields(self.pivot.as_slice(), "pivot")?,
        );
        let mut table = grid.start(scope.has_total);
        let mut computed = grid
            .columns
            .iter()
            .filter(|(column, _)| column.published.is_none())
            .peekable();
        let is_computed = computed.peek().is_some();
        let has_values =
            computed.any(|(_, estimates)| estimates.values().any(|one| one.value.is_some()));
        if selection.trials.is_empty() || (is_computed && !has_values) {
            self.explain_empty(
                &mut table,
                source,
                "no trial, or no pair of them, has the values that it needs",
            );
        }
        for (i, (column, estimates)) in grid.columns.iter().enumerate() {
            let declared = column.reads().first().and_then(|name| source.better(name));
            let best = match (column.bold, column.better.or(declared)) {
                (Some(Bold::Max), _) => Some(Better::Higher),
                (Some(Bold::Min), _) => Some(Better::Lower),
                (Some(Bold::Best), None) => {
                    return Err(here(i)(Problem::new(
                        &["bold"],
                        "it is not known which way is better; write bold = \"max\" or \"min\"",
                    )));
                }
                (bold, better) => bold.and(better),
            };
            grid.append(&mut table, column, estimates, best);
        }
        Ok((table, failed))
    }
}

impl Grid<'_> {
    /// Drops the row or the part of a baseline that lacks a parameter, if it stands at every value instead.
    fn drop_vacated(&mut self, by: &[Field], pivot: &[Field]) {
        let lacks = |fields: &[Field], key: &[Cell]| {
            fields
                .iter()
                .zip(key)
                .any(|(field, cell)| field.is_swept && cell.is_null())
        };
        let filled = self.columns.iter().flat_map(|(_, estimates)| estimates);
        let filled = filled.filter(|(_, one)| one.value.is_some() || !one.behind.failed.is_empty());
        let (rows, parts): (HashSet<_>, HashSet<_>) = filled
            .map(|((row, part), _)| (row.as_ref(), part.as_ref()))
            .unzip();
        self.rows
            .retain(|row| !lacks(by, row) || rows.contains(&Some(row)));
        self.parts.retain(|part| {
            !lacks(pivot, std::slice::from_ref(part)) || parts.contains(&Some(part))
        });
    }

    fn is_pivoted(&self, column: &ColumnSpec) -> bool {
        self.spec.pivot.is_some() && column.pivot.unwrap_or(column.published.is_none())
    }

    fn value(&self, column: &ColumnSpec, estimates: &Estimates, place: &Place) -> Cell {
        let Some(published) = &column.published else {
            return estimates
                .get(place)
                .and_then(|estimate| estimate.value)
                .into();
        };
        let row = place
            .0
            .clone()
            .unwrap_or_else(|| vec![self.spec.total.as_deref().into()]);
        published_at(
            published,
            &row.into_iter().chain(place.1.clone()).collect::<Key>(),
        )
    }

    /// For a formula: the column with the heading `name`, or `name (part)` for one part of a pivot.
    fn earlier(&self, name: &str, (row, part): &Place) -> Option<Option<f64>> {
        self.columns.iter().find_map(|(column, estimates)| {
            let part = match name.strip_prefix(&column.heading())? {
                "" => part.clone().filter(|_| self.is_pivoted(column)),
                rest => {
                    let label = rest
                        .strip_prefix(" (")?
                        .strip_suffix(')')
                        .filter(|_| self.is_pivoted(column))?;
                    Some(
                        self.parts
                            .iter()
                            .find(|part| part.to_string() == label)
                            .cloned()
                            .unwrap_or_default(),
                    )
                }
            };
            Some(self.value(column, estimates, &(row.clone(), part)).number())
        })
    }

    /// The table with only its `by` columns.
    fn start(&self, has_total: bool) -> Table {
        let mut table = Table {
            has_total,
            ..self.spec.empty()
        };
        table.rows.extend(
            self.rows
                .iter()
                .map(|key| key.iter().map(Entry::plain).collect()),
        );
        if let Some(label) = self.spec.total.as_deref().filter(|_| has_total) {
            let labels = [label].into_iter().chain(std::iter::repeat(""));
            table.rows.push(
                labels
                    .take(self.spec.by.len())
                    .map(|label| Entry::plain(&label.into()))
                    .collect(),
            );
        }
        table
    }

    fn append(
        &self,
        table: &mut Table,
        column: &ColumnSpec,
        estimates: &Estimates,
        best: Option<Better>,
    ) {
        let pivoted = self.is_pivoted(column) && !self.parts.is_empty();
        let parts: Vec<_> = if pivoted {
            self.parts.iter().map(Some).collect()
        } else {
            vec![None]
        };
        let rows = self
            .rows
            .iter()
            .map(Some)
            .chain(table.has_total.then_some(None));
        let places: Vec<Place> = rows
            .flat_map(|row| parts.iter().map(move |part| (row.cloned(), part.cloned())))
            .collect();
        let values: Vec<_> = places
            .iter()
            .map(|place| self.value(column, estimates, place))
            .collect();
        if column.published.is_some() && !values.is_empty() && values.iter().all(Cell::is_null) {
            table.warnings.push(format!(
                "no key of the published column `{}` names a row",
                column.heading()
            ));
        }
        let format = Format::of_column(column, &values);
        let entry = |(place, value): (&Place, Cell)| {
            let Estimate {
                interval, behind, ..
            } = estimates.get(place).cloned().unwrap_or_default();
            let range = interval.map(|ends| format.interval(ends));
            Entry {
                text: format.cell(&value),
                value,
                interval,
                range,
                behind,
                is_bold: false,
            }
        };
        let mut entries: Vec<_> = places.iter().zip(values).map(entry).collect();
        if let Some(better) = best {
            let rivals = if pivoted {
                parts.len()
            } else {
                self.rows.len().max(1)
            };
            entries
                .chunks_mut(rivals)
                .filter(|rivals| rivals.len() > 1)
                .for_each(|rivals| embolden(rivals, better));
        }
        for (row, entries) in table.rows.iter_mut().zip(entries.chunks(parts.len())) {
            row.extend_from_slice(entries);
        }
        table.headings.push(Heading {
            name: column.heading(),
            parts: parts
                .iter()
                .flatten()
                .map(|&part| key_label(std::slice::from_ref(part)))
                .collect(),
            has_intervals: column.interval,
        });
    }
}

/// Values that print like the best one are as good, for the reader.
fn embolden(rivals: &mut [Entry], better: Better) {
    let sign = if better == Better::Higher { 1.0 } else { -1.0 };
    let known = rivals
        .iter()
        .filter_map(|entry| Some((sign * entry.value.number()?, &entry.text)));
    let best = known
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, text)| text.clone());
    rivals
        .iter_mut()
        .for_each(|entry| entry.is_bold = Some(&entry.text) == best.as_ref());
}
