//! The value of one column in one group of rows, and its interval.

use reprise_document::Problem;

use super::Between;
use super::comparison::Comparison;
use super::spec::{Asked, ColumnSpec};
use crate::aggregate::{Aggregate, ratio_units};
use crate::source::{Field, Selection, Source};
use crate::statistics::bootstrap;

/// A column's computation, with its names looked up.
pub(crate) struct Measure<'a> {
    source: Source<'a>,
    first: Stage<'a>,
    per: Vec<Field<'a>>,
    then: Aggregate,
}

enum Stage<'a> {
    Aggregate(Aggregate, Field<'a>),
    Ratio([Field<'a>; 2]),
    Comparison(Comparison<'a>),
}

/// The sum of the first values over that of the second.
pub(super) fn ratio_of(pairs: Vec<[f64; 2]>) -> Option<f64> {
    let sum = |side: usize| pairs.iter().map(|pair| pair[side]).sum::<f64>();
    Some(sum(0) / sum(1) + 0.0).filter(|ratio| ratio.is_finite())
}

fn interval_of(how: Aggregate, values: &[f64]) -> Option<[f64; 2]> {
    match how {
        Aggregate::Sum => bootstrap(values, |drawn| {
            Some(Aggregate::Mean.of(drawn)? * values.len() as f64)
        }),
        Aggregate::Mean | Aggregate::Geomean | Aggregate::Median => {
            bootstrap(values, |drawn| how.of(drawn))
        }
        Aggregate::Min | Aggregate::Max | Aggregate::Count | Aggregate::CountDistinct => None,
    }
}

impl<'a> Measure<'a> {
    /// One aggregate of the column `name`, which the config gave under `key`.
    pub(crate) fn aggregate(
        source: Source<'a>,
        how: Aggregate,
        name: &str,
        key: &str,
    ) -> Result<Self, Problem> {
        let field = if how.counts() {
            source.field(name, key)
        } else {
            source.numeric_field(name, key)
        };
        Ok(Self {
            source,
            first: Stage::Aggregate(how, field?),
            per: Vec::new(),
            then: how,
        })
    }

    /// `between` is the table's, and `selection` has all its rows.
    pub(super) fn new(
        spec: &ColumnSpec,
        source: Source<'a>,
        selection: &Selection,
        between: Option<&Between>,
    ) -> Result<Self, Problem> {
        let first = match spec.asked()? {
            Asked::Aggregate(how, name) => Self::aggregate(source, how, name, how.name())?.first,
            Asked::Ratio([top, bottom]) => Stage::Ratio([
                source.numeric_field(top, "ratio")?,
                source.numeric_field(bottom, "ratio")?,
            ]),
            Asked::Comparison(question, names) => {
                let between = spec.between.as_ref().or(between);
                Stage::Comparison(Comparison::new(
                    spec,
                    (question, names),
                    between,
                    source,
                    selection,
                )?)
            }
            Asked::Formula(_) | Asked::Published => {
                return Err(Problem::new(
                    &["published"],
                    "this value must be computed from trials",
                ));
            }
        };
        Ok(Self {
            source,
            first,
            per: source.fields(&spec.per, "per")?,
            then: spec.then.unwrap_or_default(),
        })
    }

    pub(crate) fn of(&self, selection: &Selection) -> Option<f64> {
        if self.per.is_empty() {
            return self.first_stage(selection);
        }
        self.then.of(self.first_stages(selection))
    }

    /// Resamples the groups of `per` if there are any, and otherwise the trials. A median or a
    /// geometric mean of observations takes them as independent.
    pub(crate) fn interval(&self, selection: &Selection) -> Option<[f64; 2]> {
        if !self.per.is_empty() {
            return interval_of(self.then, &self.first_stages(selection));
        }
        match self.first {
            Stage::Comparison(ref comparison) => comparison.interval(selection),
            Stage::Ratio(fields) => {
                bootstrap(&ratio_units(self.source, fields, selection), ratio_of)
            }
            Stage::Aggregate(how @ (Aggregate::Mean | Aggregate::Sum), field) => {
                let trials = self.source.rows_by_trial(selection).map(|rows| {
                    let values = rows
                        .iter()
                        .filter_map(|&row| self.source.number(field, row));
                    values.fold([0.0, 0.0], |[sum, count], value| [sum + value, count + 1.0])
                });
                let trials: Vec<_> = trials.filter(|[_, count]| *count > 0.0).collect();
                match how {
                    Aggregate::Mean => bootstrap(&trials, ratio_of),
                    _ => interval_of(how, &Vec::from_iter(trials.iter().map(|[sum, _]| *sum))),
                }
            }
            Stage::Aggregate(how, field) => {
                interval_of(how, &Vec::from_iter(self.source.numbers(field, selection)))
            }
        }
    }

    /// Whether a row has a value that enters the result.
    pub(super) fn uses(&self, row: usize) -> bool {
        let is_known = |field| !self.source.cell(field, row).is_null();
        match self.first {
            Stage::Aggregate(_, field) => is_known(field),
            Stage::Ratio(fields) => fields.into_iter().all(is_known),
            Stage::Comparison(ref comparison) => comparison.rivalry.values_in(row).next().is_some(),
        }
    }

    fn first_stages(&self, selection: &Selection) -> Vec<f64> {
        let groups = self.source.split(selection, &self.per);
        groups
            .iter()
            .filter_map(|(_, group)| self.first_stage(group))
            .collect()
    }

    fn first_stage(&self, selection: &Selection) -> Option<f64> {
        match self.first {
            Stage::Comparison(ref comparison) => comparison.of(selection),
            Stage::Aggregate(how, _) if selection.trials.is_empty() => {
                (how.counts() && self.source.is_trials()).then_some(0.0)
            }
            Stage::Aggregate(how, field) => how.over(self.source, field, selection),
            Stage::Ratio(fields) => ratio_of(ratio_units(self.source, fields, selection)),
        }
    }
}
