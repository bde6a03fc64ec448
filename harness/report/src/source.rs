//! The rows that tables and figures draw on: trials, or observations joined to their trials.

use std::cell::OnceCell;
use std::rc::Rc;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use reprise_document::{Problem, unknown};
use reprise_experiment::{Frames, ObservationFrame, Plan};
use reprise_frame::{Cell, Column};
use reprise_trial::Better;

/// The values of the grouping columns in one group.
pub(crate) type Key = Vec<Cell>;

/// The columns that decide a trial's seed.
pub(crate) const SEED: [&str; 3] = ["subject", "case", "repetition"];

pub(crate) struct Data<'a> {
    pub frames: &'a Frames,
    pub plan: &'a Plan,
    /// Whether a name that is unknown now may still come from a trial, and so reads as empty.
    provisional: bool,
    /// The directions that the config gives.
    pub better: IndexMap<String, Better>,
    /// The trials of the plan that have not ended.
    pub pending: usize,
    /// The trials that failed or timed out.
    pub failed: Vec<usize>,
    /// For each trial, a number for its subject, case and repetition. Seeds themselves can collide.
    seeds: OnceCell<Vec<usize>>,
}

impl<'a> Data<'a> {
    pub(crate) fn new(frames: &'a Frames, plan: &'a Plan, provisional: bool) -> Self {
        let status = frames
            .trials
            .column("status")
            .map_or(&[][..], Column::cells);
        Self {
            frames,
            plan,
            provisional,
            better: IndexMap::new(),
            pending: plan.trial_count().saturating_sub(frames.trials.height()),
            failed: (0..status.len()).filter(|&i| !is_ok(&status[i])).collect(),
            seeds: OnceCell::new(),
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
        Ok(Source {
            data: self,
            rows,
            spreads: false,
        })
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
    pub data: &'a Data<'a>,
    rows: Rows<'a>,
    /// Whether a split puts the trials that lack a swept parameter at every value of it.
    spreads: bool,
}

/// A column of a source.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    cells: &'a [Cell],
    /// Whether the cells are one for each trial, rather than for each observation.
    pub of_trials: bool,
    /// If so, a trial with no value does not have the parameter.
    pub is_swept: bool,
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

    /// Only for groups whose variants are told apart, or a baseline would join another's mean.
    pub(crate) fn spreading(self, spreads: bool) -> Self {
        Self { spreads, ..self }
    }

    /// Which way a column is better, if that is known.
    pub(crate) fn better(self, column: &str) -> Option<Better> {
        let given = self.data.better.get(column).copied();
        given.or_else(|| better(self.data.plan, column))
    }

    pub(crate) fn is_trials(self) -> bool {
        matches!(self.rows, Rows::Trials)
    }

    /// The column `name`, which the config gave under `key`. An observation's own column hides
    /// its trial's, which is then `trial.NAME`.
    pub(crate) fn field(self, name: &str, key: &str) -> Result<Field<'a>, Problem> {
        let trials = &self.data.frames.trials;
        let own = self.observations().map(|observations| &observations.frame);
        let in_trials = match name.strip_prefix("trial.") {
            Some(rest) if trials.column(name).is_none() => rest,
            _ => name,
        };
        let field = |column: &'a Column, of_trials| Field {
            cells: column.cells(),
            of_trials,
            is_swept: of_trials && self.plan().swept().iter().any(|swept| swept == in_trials),
        };
        let of_trial = trials.column(in_trials);
        own.and_then(|own| own.column(name).filter(|_| name != "trial"))
            .map(|column| field(column, false))
            .or(of_trial.map(|column| field(column, true)))
            .or(self.data.provisional.then_some(Field {
                cells: &[],
                of_trials: true,
                is_swept: false,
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

    /// Folds each item into the total of its trial's seed. Trials that share a seed are not
    /// independent, so these totals are the units of every interval.
    pub(crate) fn by_seed<T, Total: Default>(
        self,
        items: impl Iterator<Item = (usize, T)>,
        add: impl Fn(&mut Total, T),
    ) -> Vec<Total> {
        let seeds = self.data.seeds.get_or_init(|| {
            let trials = &self.data.frames.trials;
            let columns = SEED.map(|name| trials.column(name));
            let mut seeds = IndexSet::<_, RandomState>::default();
            let key = |trial: usize| columns.map(|column| Some(&column?.cells()[trial]));
            Vec::from_iter((0..trials.height()).map(|trial| seeds.insert_full(key(trial)).0))
        });
        let mut totals = IndexMap::<_, Total, RandomState>::default();
        for (trial, item) in items {
            add(totals.entry(seeds[trial]).or_default(), item);
        }
        totals.into_values().collect()
    }

    /// The known values of a numeric field, each with its trial.
    pub(crate) fn numbers_of_trials(
        self,
        field: Field<'a>,
        selection: &Selection,
    ) -> impl Iterator<Item = (usize, f64)> {
        let known = move |&row: &usize| Some((self.trial_of(row), self.number(field, row)?));
        selection.rows.iter().filter_map(known)
    }

    /// For each seed, the sum of a field's known values and their count.
    pub(crate) fn sums_by_seed(self, field: Field<'a>, selection: &Selection) -> Vec<[f64; 2]> {
        let add =
            |[sum, count]: &mut [f64; 2], value| (*sum, *count) = (*sum + value, *count + 1.0);
        self.by_seed(self.numbers_of_trials(field, selection), add)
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
        if self.data.failed.is_empty() {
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
        let mut groups = IndexMap::<&Cell, Selection, RandomState>::default();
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
        if self.spreads && field.is_swept && groups.len() > 1 {
            let lacking = groups.shift_remove(&Cell::Null).unwrap_or_default();
            for group in groups.values_mut() {
                merge(Rc::make_mut(&mut group.trials), &lacking.trials);
                merge(&mut group.rows, &lacking.rows);
            }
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

/// Both ascend, and so does the result.
pub(crate) fn merge(rows: &mut Vec<usize>, more: &[usize]) {
    rows.extend(more);
    rows.sort();
    rows.dedup();
}

/// Whether grouping by a column keeps the variants that lack a parameter from those that have it.
pub(crate) fn parts_variants(column: &str) -> bool {
    ["variant", "technique"].contains(&column.trim_start_matches("trial."))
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
