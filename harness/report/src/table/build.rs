//! Computes a table from its description.

use std::collections::HashMap;

use indexmap::IndexSet;
use reprise_document::{Problem, unknown};
use reprise_frame::Cell;

use super::{ColumnSpec, Entry, Heading, Table, TableSpec};
use crate::defaults;
use crate::number::UNKNOWN;
use crate::source::{Data, Key, Selection, key_label};

const MAX_PIVOT_VALUES: usize = 200;

/// A column's values by row (none for the total) and by the value of the pivot.
type Values = HashMap<(Option<Key>, Option<Cell>), Option<f64>>;

/// The rows and the pivot's values, in the order that they were met.
#[derive(Default)]
struct Grid {
    rows: IndexSet<Key>,
    parts: IndexSet<Cell>,
    left_out: usize,
}

impl TableSpec {
    pub(crate) fn build(&self, data: &Data) -> Result<Table, Problem> {
        let source = data.source(self.from.as_deref())?;
        let mut selection = source.everything();
        self.filter.apply(source, &mut selection)?;
        if let Some(name) = self.rename.keys().find(|name| !self.by.contains(name)) {
            return Err(Problem::new(
                &["rename", name],
                unknown("`by` column", name, &self.by),
            ));
        }
        let mut grid = Grid::default();
        grid.rows.extend(
            source
                .split(&selection, &source.fields(&self.by, "by")?)
                .into_iter()
                .map(|(key, _)| key),
        );
        if let Some(pivot) = &self.pivot {
            let parts = source.split(&selection, &[source.field(pivot, "pivot")?]);
            grid.parts
                .extend(parts.into_iter().flat_map(|(key, _)| key));
        }
        if grid.parts.len() > MAX_PIVOT_VALUES {
            let message = format!(
                "the pivot has {} values, over the limit of {MAX_PIVOT_VALUES}; move it to `by`",
                grid.parts.len()
            );
            return Err(Problem::new(&["pivot"], message));
        }
        let standard = defaults::columns(data, self.from.as_deref());
        let columns = if self.columns.is_empty() {
            &standard
        } else {
            &self.columns
        };
        let mut values = Vec::new();
        for (i, column) in columns.iter().enumerate() {
            let computed = self.compute(data, column, &mut grid);
            values.push(computed.map_err(|problem| problem.under(&["columns", &i.to_string()]))?);
        }
        Ok(self.lay_out(&grid, columns, &values))
    }

    fn is_pivoted(&self, column: &ColumnSpec) -> bool {
        self.pivot.is_some() && column.pivot.unwrap_or(column.published.is_none())
    }

    fn compute(
        &self,
        data: &Data,
        column: &ColumnSpec,
        grid: &mut Grid,
    ) -> Result<Values, Problem> {
        let source = data.source(column.from.as_deref().or(self.from.as_deref()))?;
        let mut values = Values::new();
        let Some(measure) = column.measure(source, self.between.as_ref())? else {
            return Ok(values);
        };
        let mut selection = source.everything();
        self.filter.known_to(source).apply(source, &mut selection)?;
        let grouped_by_status = self
            .by
            .iter()
            .chain(&self.pivot)
            .any(|name| name == "status" || name == "reason");
        let keeps_failed =
            grouped_by_status || self.filter.mentions("status") || column.filter.mentions("status");
        if !keeps_failed {
            grid.left_out = grid.left_out.max(source.retain_ok(&mut selection.clone()));
        }
        let pivot = source.fields(
            if self.is_pivoted(column) {
                self.pivot.as_slice()
            } else {
                &[]
            },
            "from",
        )?;
        // A group is narrowed after the split, so that one with nothing left still counts zero.
        let narrowed = |mut group: Selection| {
            if !keeps_failed {
                source.retain_ok(&mut group);
            }
            column.filter.apply(source, &mut group).map(|()| group)
        };
        // Its names are checked even when there is no group yet.
        narrowed(Selection::default())?;
        let rows = source.split(&selection, &source.fields(&self.by, "from")?);
        let rows = rows.into_iter().map(|(key, group)| (Some(key), group));
        for (row, group) in rows.chain(self.total.as_ref().map(|_| (None, selection.clone()))) {
            grid.rows.extend(row.clone());
            for (mut part, group) in source.split(&group, &pivot) {
                values.insert((row.clone(), part.pop()), measure.of(&narrowed(group)?));
            }
        }
        Ok(values)
    }

    fn lay_out(&self, grid: &Grid, columns: &[ColumnSpec], values: &[Values]) -> Table {
        let total = self.total.as_deref().filter(|_| !self.by.is_empty());
        let keys: Vec<_> = grid
            .rows
            .iter()
            .map(Some)
            .chain(total.map(|_| None))
            .collect();
        let entry = |value: &Cell| Entry {
            text: if value.is_null() {
                UNKNOWN.to_owned()
            } else {
                value.to_string()
            },
            value: value.clone(),
        };
        let start_row = |key: &Option<&Key>| match key {
            Some(key) => key.iter().map(entry).collect(),
            None => (0..self.by.len())
                .map(|i| entry(&total.filter(|_| i == 0).unwrap_or_default().into()))
                .collect(),
        };
        let mut rows: Vec<Vec<Entry>> = keys.iter().map(start_row).collect();
        let plain = |name: &String| Heading {
            name: self.rename.get(name).unwrap_or(name).clone(),
            parts: Vec::new(),
        };
        let mut headings: Vec<_> = self.by.iter().map(plain).collect();

        for (column, values) in columns.iter().zip(values) {
            let pivoted = self.is_pivoted(column) && !grid.parts.is_empty();
            let parts: Vec<_> = if pivoted {
                grid.parts.iter().map(Some).collect()
            } else {
                vec![None]
            };
            let value = |key: Option<&Key>, part: Option<&Cell>| match column.published {
                Some(_) => {
                    let row = key.cloned().unwrap_or_else(|| vec![total.into()]);
                    column.published_at(&row.into_iter().chain(part.cloned()).collect::<Key>())
                }
                None => values
                    .get(&(key.cloned(), part.cloned()))
                    .copied()
                    .flatten()
                    .into(),
            };
            let cells = keys
                .iter()
                .flat_map(|&key| parts.iter().map(move |&part| value(key, part)));
            for (row, entries) in rows
                .iter_mut()
                .zip(column.entries(cells.collect()).chunks(parts.len()))
            {
                row.extend_from_slice(entries);
            }
            let labels = parts
                .iter()
                .flatten()
                .map(|&part| key_label(std::slice::from_ref(part)));
            headings.push(Heading {
                name: column.heading(),
                parts: labels.collect(),
            });
        }
        Table {
            name: self.name.clone(),
            title: self.title.clone().unwrap_or_else(|| self.name.clone()),
            notes: self
                .note
                .iter()
                .cloned()
                .chain(crate::report::left_out_note(grid.left_out))
                .collect(),
            headings,
            rows,
            has_total: total.is_some(),
        }
    }
}
