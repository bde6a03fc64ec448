//! The rows that tables and figures draw on: trials, or observations joined to their trials.

use std::rc::Rc;

use indexmap::IndexMap;
use reprise_document::{Problem, unknown};
use reprise_experiment::{Frames, ObservationFrame, Plan};
use reprise_frame::{Cell, Column};
use reprise_trial::Better;

/// The values of the grouping columns in one group.
pub(crate) type Key = Vec<Cell>;

pub(crate) struct Data<'a> {
    pub frames: &'a Frames,
    pub plan: &'a Plan,
    /// Whether a name that is unknown now may still come from a trial, and so reads as empty.
    provisional: bool,
    /// The scale, the repetitions and the budgets, for the notes of tables.
    pub effort: String,
    has_failures: bool,
}

impl<'a> Data<'a> {
    pub(crate) fn new(frames: &'a Frames, plan: &'a Plan, provisional: bool) -> Self {
        Self {
            frames,
            plan,
            provisional,
            effort: plan.effort(),
            has_failures: frames
                .trials
                .column("status")
                .is_some_and(|status| !status.cells().iter().all(is_ok)),
        }
    }

    /// The trials, or the observations that `from` names.
    pub(crate) fn source(&'a self, from: Option<&str>) -> Result<Source<'a>, Problem> {
        let tables = &self.frames.observations;
        let rows = match from {
            None | Some("trials") => Rows::Trials,
            Some(name) if tables.contains_key(name) => Rows::Observations(&tables[name]),
            Some(_) if self.provisional => Rows::NotYetObserved,
            Some(name) => {
                let names = ["trials"]
                    .into_iter()
                    .chain(tables.keys().map(String::as_str));
                return Err(Problem::new(&["from"], unknown("table", name, names)));
            }
        };
        Ok(Source { data: self, rows })
    }

    /// An axis title: the column's name, with its unit if it has one.
    pub(crate) fn label(&self, column: &str) -> String {
        let metric = self
            .plan
            .metrics()
            .find(|metric| metric.name == column && !metric.unit.is_empty());
        metric.map_or(column.to_owned(), |metric| {
            format!("{column} ({})", metric.unit)
        })
    }
}

#[derive(Clone, Copy)]
enum Rows<'a> {
    Trials,
    Observations(&'a ObservationFrame),
    NotYetObserved,
}

#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    data: &'a Data<'a>,
    rows: Rows<'a>,
}

/// A column of a source.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    cells: &'a [Cell],
    /// Whether the cells are one for each trial, rather than for each observation.
    pub of_trials: bool,
}

/// Some rows of a source, and the trials that could have given such a row. The second tells a
/// trial that observed nothing from one that does not belong.
#[derive(Clone, Default)]
pub(crate) struct Selection {
    pub trials: Rc<Vec<usize>>,
    pub rows: Vec<usize>,
}

impl<'a> Field<'a> {
    pub(crate) fn is(self, other: Self) -> bool {
        std::ptr::eq(self.cells, other.cells)
    }

    /// The value for a trial, of a field that is `of_trials`.
    pub(crate) fn of_trial(self, trial: usize) -> &'a Cell {
        self.cells.get(trial).unwrap_or(&Cell::Null)
    }
}

impl<'a> Source<'a> {
    fn observations(self) -> Option<&'a ObservationFrame> {
        match self.rows {
            Rows::Observations(observations) => Some(observations),
            Rows::Trials | Rows::NotYetObserved => None,
        }
    }

    pub(crate) fn plan(self) -> &'a Plan {
        self.data.plan
    }

    /// Which way a column is better, if that is known.
    pub(crate) fn better(self, column: &str) -> Option<Better> {
        better(self.data.plan, column)
    }

    pub(crate) fn is_trials(self) -> bool {
        matches!(self.rows, Rows::Trials)
    }

    /// The column `name`, which the config gave under `key`. An observation's own column hides
    /// its trial's, which is then `trial.NAME`.
    pub(crate) fn field(self, name: &str, key: &str) -> Result<Field<'a>, Problem> {
        let trials = &self.data.frames.trials;
        let own = self.observations().map(|observations| &observations.frame);
        let field = |column: &'a Column, of_trials| Field {
            cells: column.cells(),
            of_trials,
        };
        let of_trial = trials
            .column(name)
            .or_else(|| trials.column(name.strip_prefix("trial.")?));
        own.and_then(|own| own.column(name).filter(|_| name != "trial"))
            .map(|column| field(column, false))
            .or(of_trial.map(|column| field(column, true)))
            .or(self.data.provisional.then_some(Field {
                cells: &[],
                of_trials: true,
            }))
            .ok_or_else(|| {
                let columns = own
                    .into_iter()
                    .flat_map(|own| own.columns().skip(1))
                    .chain(trials.columns());
                Problem::new(
                    &[key],
                    unknown("column", name, columns.map(|(name, _)| name)),
                )
            })
    }

    pub(crate) fn fields(self, names: &[String], key: &str) -> Result<Vec<Field<'a>>, Problem> {
        names.iter().map(|name| self.field(name, key)).collect()
    }

    /// As [`Self::field`], for a column to compute with.
    pub(crate) fn numeric_field(self, name: &str, key: &str) -> Result<Field<'a>, Problem> {
        let field = self.field(name, key)?;
        let is_word =
            |cell: &&Cell| matches!(cell, Cell::Text(text) if text.parse::<f64>().is_err());
        match field.cells.iter().find(is_word) {
            Some(text) => Err(Problem::new(
                &[key],
                format!("the column `{name}` holds text, such as `{text}`, and not numbers"),
            )),
            None => Ok(field),
        }
    }

    pub(crate) fn trial_of(self, row: usize) -> usize {
        self.observations()
            .map_or(row, |observations| observations.trial_rows[row])
    }

    pub(crate) fn cell(self, field: Field<'a>, row: usize) -> &'a Cell {
        field.of_trial(if field.of_trials {
            self.trial_of(row)
        } else {
            row
        })
    }

    pub(crate) fn number(self, field: Field<'a>, row: usize) -> Option<f64> {
        number(self.cell(field, row))
    }

    /// The rows of each trial that has any.
    pub(crate) fn rows_by_trial(self, selection: &Selection) -> impl Iterator<Item = &[usize]> {
        selection
            .rows
            .chunk_by(move |&a, &b| self.trial_of(a) == self.trial_of(b))
    }

    /// The known values of a numeric field.
    pub(crate) fn numbers(
        self,
        field: Field<'a>,
        selection: &Selection,
    ) -> impl Iterator<Item = f64> {
        selection
            .rows
            .iter()
            .filter_map(move |&row| number(self.cell(field, row)))
    }

    pub(crate) fn everything(self) -> Selection {
        let trials = self.data.frames.trials.height();
        let rows = self
            .observations()
            .map_or(trials, |observations| observations.trial_rows.len());
        Selection {
            trials: Rc::new((0..trials).collect()),
            rows: (0..rows).collect(),
        }
    }

    pub(crate) fn retain(
        self,
        selection: &mut Selection,
        field: Field<'a>,
        keep: impl Fn(&Cell) -> bool,
    ) {
        selection.rows.retain(|&row| keep(self.cell(field, row)));
        if field.of_trials {
            Rc::make_mut(&mut selection.trials).retain(|&trial| keep(field.of_trial(trial)));
        }
    }

    /// Drops the trials that failed or timed out, and returns them.
    pub(crate) fn retain_ok(self, selection: &mut Selection) -> Vec<usize> {
        if !self.data.has_failures {
            return Vec::new();
        }
        let status = self
            .field("trial.status", "")
            .expect("it is a fixed column");
        let failed = selection
            .trials
            .iter()
            .copied()
            .filter(|&trial| !is_ok(status.of_trial(trial)))
            .collect();
        self.retain(selection, status, is_ok);
        failed
    }

    /// Splits a selection by the values of some fields, in the order of the plan; observed
    /// numbers ascend. Splitting by a trial's column also gives the groups with no observation.
    pub(crate) fn split(
        self,
        selection: &Selection,
        fields: &[Field<'a>],
    ) -> Vec<(Key, Selection)> {
        let Some((&field, rest)) = fields.split_first() else {
            return vec![(Key::new(), selection.clone())];
        };
        let mut groups = IndexMap::<&Cell, Selection, foldhash::fast::RandomState>::default();
        if field.of_trials {
            for &trial in selection.trials.iter() {
                Rc::make_mut(&mut groups.entry(field.of_trial(trial)).or_default().trials)
                    .push(trial);
            }
        }
        for &row in &selection.rows {
            let new_group = || Selection {
                trials: selection.trials.clone(),
                rows: Vec::new(),
            };
            groups
                .entry(self.cell(field, row))
                .or_insert_with(new_group)
                .rows
                .push(row);
        }
        if !field.of_trials {
            let rank = |cell: &Cell| cell.number().unwrap_or(f64::INFINITY);
            groups.sort_by(|a, _, b, _| rank(a).total_cmp(&rank(b)));
        }
        let subgroups = groups.into_iter().flat_map(|(value, group)| {
            self.split(&group, rest)
                .into_iter()
                .map(|(mut key, subgroup)| {
                    key.insert(0, value.clone());
                    (key, subgroup)
                })
        });
        subgroups.collect()
    }
}

pub(crate) fn is_ok(status: &Cell) -> bool {
    matches!(status, Cell::Text(text) if &**text == "ok")
}

/// Which way a column of the trials is better, if that is known.
pub(crate) fn better(plan: &Plan, column: &str) -> Option<Better> {
    let declared = plan
        .metrics()
        .find(|metric| metric.name == column)
        .and_then(|metric| metric.better);
    declared.or(["seconds", "cpu_seconds", "peak_bytes"]
        .contains(&column)
        .then_some(Better::Lower))
}

/// A cell's number, also where a tool has printed it in quotes.
pub(crate) fn number(cell: &Cell) -> Option<f64> {
    match cell {
        Cell::Text(text) => text.parse().ok().filter(|x: &f64| x.is_finite()),
        _ => cell.number(),
    }
}

/// A group's name.
pub(crate) fn key_label(key: &[Cell]) -> String {
    let known: Vec<_> = key
        .iter()
        .filter(|cell| !cell.is_null())
        .map(Cell::to_string)
        .collect();
    if known.is_empty() && !key.is_empty() {
        crate::number::UNKNOWN.to_owned()
    } else {
        known.join(", ")
    }
}
