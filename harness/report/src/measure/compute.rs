//! The value of one column in one group of rows, and its interval.

use std::sync::Arc;

use reprise_document::Problem;

use super::Between;
use super::behind::{Behind, Observed, trials};
use super::comparison::Comparison;
use super::spec::{Asked, ColumnSpec};
use crate::aggregate::{Aggregate, ratio_units};
use crate::source::{Field, Selection, Source, merge};
use crate::statistics::{bootstrap, bootstrap_clusters};

/// Of a seed with more values, evenly spaced ones stand for the rest in the interval of a median.
const MOST_OF_A_SEED: usize = 200;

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

    /// Resamples the groups of `per` if there are any, and otherwise the seeds.
    pub(crate) fn interval(&self, selection: &Selection) -> Option<[f64; 2]> {
        if !self.per.is_empty() {
            return interval_of(self.then, &self.first_stages(selection));
        }
        let source = self.source;
        match self.first {
            Stage::Comparison(ref comparison) => comparison.interval(selection),
            Stage::Ratio(fields) => {
                let add =
                    |sums: &mut [f64; 2], more: [f64; 2]| *sums = [0, 1].map(|i| sums[i] + more[i]);
                let trials = ratio_units(source, fields, selection);
                bootstrap(&source.by_seed(trials.into_iter(), add), ratio_of)
            }
            Stage::Aggregate(Aggregate::Mean, field) => {
                bootstrap(&source.sums_by_seed(field, selection), ratio_of)
            }
            Stage::Aggregate(how @ Aggregate::Sum, field) => {
                let seeds = source.sums_by_seed(field, selection);
                interval_of(how, &Vec::from_iter(seeds.iter().map(|[sum, _]| *sum)))
            }
            Stage::Aggregate(how @ (Aggregate::Median | Aggregate::Geomean), field) => {
                let mut seeds =
                    source.by_seed(source.numbers_of_trials(field, selection), Vec::push);
                let step = (seeds.iter().map(Vec::len).sum::<usize>())
                    .div_ceil(MOST_OF_A_SEED * seeds.len().max(1));
                for values in seeds.iter_mut().filter(|_| step > 1) {
                    values.sort_by(f64::total_cmp);
                    *values = values.chunks(step).map(|run| run[run.len() / 2]).collect();
                }
                bootstrap_clusters(&seeds, |drawn| how.of(drawn.concat()))
            }
            Stage::Aggregate(..) => None,
        }
    }

    /// The trials behind the value of a selection, from which `failed` have been dropped. `names`
    /// are those of the columns that it reads.
    pub(super) fn behind(
        &self,
        selection: &Selection,
        mut failed: Vec<usize>,
        names: &[String],
    ) -> Behind {
        let source = self.source;
        let known = |fields: &[Field<'a>]| {
            let is_known = |row: &usize| {
                fields
                    .iter()
                    .all(|&field| !source.cell(field, *row).is_null())
            };
            Vec::from_iter(selection.rows.iter().copied().filter(is_known))
        };
        let mut unpaired = Vec::new();
        let (how, fields, mut rows) = match &self.first {
            Stage::Aggregate(how, field) => (*how, vec![*field], known(&[*field])),
            Stage::Ratio(fields) => (Aggregate::Sum, fields.to_vec(), known(fields)),
            Stage::Comparison(comparison) => {
                let rivalry = &comparison.rivalry;
                if let Some(side) = rivalry.side.filter(|side| side.of_trials) {
                    failed.retain(|&trial| rivalry.rival(side.of_trial(trial)).is_some());
                }
                unpaired.extend(
                    comparison
                        .known_rows(selection)
                        .map(|row| source.trial_of(row)),
                );
                let groups = source.split(selection, &self.per);
                let used = groups
                    .iter()
                    .flat_map(|(_, group)| comparison.used_rows(group));
                (Aggregate::Mean, rivalry.values.clone(), used.collect())
            }
        };
        merge(&mut rows, &[]);
        let used = trials(rows.iter().map(|&row| source.trial_of(row)));
        unpaired.retain(|trial| used.binary_search(trial).is_err());
        let mut behind = Behind {
            used,
            failed: failed.into(),
            unpaired: trials(unpaired),
            ..Behind::default()
        };
        let used = Selection {
            rows,
            ..Selection::default()
        };
        for (name, field) in names.iter().zip(fields) {
            if source.is_trials() || (field.of_trials && !how.counts()) {
                behind.columns.push(name.clone());
                continue;
            }
            let value = |rows: &[usize]| {
                let own = Selection {
                    rows: rows.to_vec(),
                    trials: used.trials.clone(),
                };
                Some((source.trial_of(rows[0]), how.over(source, field, &own)?))
            };
            behind.observed.push(Arc::new(Observed {
                name: format!("{} {name}", how.name()),
                by_trial: source.rows_by_trial(&used).filter_map(value).collect(),
            }));
        }
        behind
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
            Stage::Ratio(fields) => {
                let trials = ratio_units(self.source, fields, selection);
                ratio_of(trials.into_iter().map(|(_, sums)| sums).collect())
            }
        }
    }
}
