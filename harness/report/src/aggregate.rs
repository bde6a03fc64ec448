//! From many values to one.

use std::collections::HashSet;

use serde::Deserialize;

use crate::source::{Field, Selection, Source, number};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Aggregate {
    Sum,
    #[default]
    Mean,
    Geomean,
    Median,
    Min,
    Max,
    Count,
    CountDistinct,
}

impl Aggregate {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Mean => "mean",
            Self::Geomean => "geomean",
            Self::Median => "median",
            Self::Min => "min",
            Self::Max => "max",
            Self::Count => "count",
            Self::CountDistinct => "count_distinct",
        }
    }

    pub(crate) fn counts(self) -> bool {
        matches!(self, Self::Count | Self::CountDistinct)
    }

    /// Over the known values of a field. A sum of no observations is zero, but a sum of unknown
    /// values is unknown.
    pub(crate) fn over<'a>(
        self,
        source: Source<'a>,
        field: Field<'a>,
        selection: &Selection,
    ) -> Option<f64> {
        let cells = selection.rows.iter().map(|&row| source.cell(field, row));
        let known = cells.filter(|cell| !cell.is_null());
        match self {
            Self::Count => Some(known.count() as f64),
            Self::CountDistinct => Some(known.collect::<HashSet<_>>().len() as f64),
            Self::Sum if selection.rows.is_empty() => Some(0.0),
            _ => self.of(source.numbers(field, selection).collect()),
        }
    }

    pub(crate) fn of(self, mut values: Vec<f64>) -> Option<f64> {
        if !matches!(self, Self::Sum | Self::Mean | Self::Count) {
            values.sort_unstable_by(f64::total_cmp);
        }
        let count = values.len() as f64;
        match self {
            Self::Count => Some(count),
            Self::CountDistinct => Some(values.chunk_by(|a, b| a == b).count() as f64),
            _ if values.is_empty() => None,
            Self::Sum => Some(values.iter().sum()),
            Self::Mean => Some(values.iter().sum::<f64>() / count),
            Self::Geomean => (values[0] >= 0.0)
                .then(|| (values.iter().map(|x| x.ln()).sum::<f64>() / count).exp()),
            Self::Median => Some(quantile(&values, 0.5)),
            Self::Min => values.first().copied(),
            Self::Max => values.last().copied(),
        }
    }
}

/// For each trial, what it adds to two sums. A trial's column counts once, however many
/// observations it has, and a pair of values with one unknown is left out.
pub(crate) fn ratio_units<'a>(
    source: Source<'a>,
    fields @ [top, bottom]: [Field<'a>; 2],
    selection: &Selection,
) -> Vec<(usize, [f64; 2])> {
    let mut complete = selection.clone();
    for (field, other) in [(top, bottom), (bottom, top)] {
        if field.of_trials || !other.of_trials {
            source.retain(&mut complete, field, |cell| !cell.is_null());
        }
    }
    let mut observed = source.rows_by_trial(&complete).peekable();
    let unit = |&trial: &usize| {
        let rows = observed
            .next_if(|rows| source.trial_of(rows[0]) == trial)
            .unwrap_or_default();
        let sums = fields.map(|field| match field.of_trials {
            true => number(field.of_trial(trial)).unwrap_or(0.0),
            false => rows
                .iter()
                .filter_map(|&row| source.number(field, row))
                .sum(),
        });
        (trial, sums)
    };
    complete.trials.iter().map(unit).collect()
}

pub(crate) fn sum_over_trials(field: Field, selection: &Selection) -> f64 {
    selection
        .trials
        .iter()
        .filter_map(|&trial| number(field.of_trial(trial)))
        .sum()
}

/// Interpolated between neighbours, as is the default in R (type 7) and NumPy.
pub(crate) fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (low, high) = (
        sorted[position.floor() as usize],
        sorted[position.ceil() as usize],
    );
    low + (high - low) * position.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_interpolate() {
        let values = [1.0, 2.0, 4.0, 10.0];
        let quartiles = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&values, share));
        assert_eq!(quartiles, [1.0, 1.75, 3.0, 5.5, 10.0]);
    }

    #[test]
    fn a_geometric_mean_needs_values_that_are_not_negative() {
        assert!((Aggregate::Geomean.of(vec![2.0, 8.0]).unwrap() - 4.0).abs() < 1e-12);
        assert_eq!(Aggregate::Geomean.of(vec![2.0, 0.0]), Some(0.0));
        assert_eq!(Aggregate::Geomean.of(vec![2.0, -1.0]), None);
    }

    #[test]
    fn only_counts_exist_for_no_values() {
        assert_eq!(Aggregate::Mean.of(Vec::new()), None);
        assert_eq!(Aggregate::Count.of(Vec::new()), Some(0.0));
        assert_eq!(Aggregate::CountDistinct.of(vec![2.0, 1.0, 2.0]), Some(2.0));
    }
}
