//! Each configuration as a rival of its own, with one value for each seed.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use reprise_document::Problem;
use reprise_frame::Cell;

use super::behind::{Behind, Observed, trials};
use super::rivalry::Rivalry;
use crate::source::Selection;

const MAX_CONFIGURATIONS: usize = 2000;

/// A value of `between` in one setting.
pub(crate) struct Contender {
    /// Its position among the values of `between`.
    pub rival: usize,
    /// That value, or its variant if it has none.
    pub name: Cell,
    /// The parameters that tell it from the others.
    pub parameters: Vec<(String, Cell)>,
    /// For each unit, its mean.
    pub values: Vec<Option<f64>>,
    /// Its place in each dimension of the settings; none if it stands at every value.
    places: Vec<Option<Cell>>,
    /// Each unit and trial that gave a value.
    sources: Vec<(usize, usize)>,
    failed: Vec<usize>,
    is_observed: bool,
}

impl Contender {
    /// Whether they are different rivals in the same setting.
    pub(crate) fn meets(&self, other: &Self) -> bool {
        let agree = |(a, b): (&Option<Cell>, &Option<Cell>)| a.is_none() || b.is_none() || a == b;
        self.rival != other.rival && self.places.iter().zip(&other.places).all(agree)
    }

    pub(crate) fn has_values(&self) -> bool {
        !self.sources.is_empty()
    }

    /// With `rename` applied to its own name, and to those of its parameters.
    pub(crate) fn label(&self, rename: impl Fn(&Cell) -> String) -> String {
        let parameter =
            |(name, value): &(String, Cell)| format!("{}={value}", rename(&name.as_str().into()));
        match Vec::from_iter(self.parameters.iter().map(parameter)).join(", ") {
            parameters if parameters.is_empty() => rename(&self.name),
            parameters => format!("{} ({parameters})", rename(&self.name)),
        }
    }

    /// Its trials in the column `metric`. With a `partner`, those count that have one.
    pub(crate) fn behind(&self, metric: &str, partner: Option<&Self>) -> Behind {
        let counts = |unit: usize| partner.is_none_or(|partner| partner.values[unit].is_some());
        let of = |wanted: bool| {
            let sources = self
                .sources
                .iter()
                .filter(|(unit, _)| counts(*unit) == wanted);
            trials(sources.map(|(_, trial)| *trial))
        };
        let observed = self.is_observed.then(|| {
            let value = |&(unit, trial): &(usize, usize)| Some((trial, self.values[unit]?));
            let mut by_trial = Vec::from_iter(self.sources.iter().filter_map(value));
            by_trial.dedup();
            let name = format!("mean {metric}");
            Arc::new(Observed { name, by_trial })
        });
        Behind {
            used: of(true),
            failed: self.failed.as_slice().into(),
            unpaired: of(false),
            columns: Vec::from_iter(observed.is_none().then(|| metric.to_owned())),
            observed: Vec::from_iter(observed),
        }
    }
}

impl Rivalry<'_> {
    /// The configurations of `all`, with the values of the rows that are `kept`. A parameter that
    /// the reader `knows` is named only where it differs within a rival.
    pub(crate) fn lineup(
        &self,
        all: &Selection,
        kept: &Selection,
        knows: impl Fn(&str) -> bool,
    ) -> Result<Vec<Contender>, Problem> {
        let (source, side) = (self.source, self.side.expect("it has `between`"));
        let setting =
            |trial: usize| Vec::from_iter(self.settings.iter().map(|d| d.field.of_trial(trial)));
        let key = |row: usize| {
            Some((
                self.rival(source.cell(side, row))?,
                setting(source.trial_of(row)),
            ))
        };
        let mut firsts = IndexMap::<_, usize, RandomState>::default();
        for (key, row) in all.rows.iter().filter_map(|&row| Some((key(row)?, row))) {
            firsts.entry(key).or_insert(row);
            if firsts.len() > MAX_CONFIGURATIONS {
                let message = format!(
                    "over {MAX_CONFIGURATIONS} configurations are too many to compare; narrow them with `where`"
                );
                return Err(Problem::new(&[], message));
            }
        }
        firsts.sort_by(|a, _, b, _| a.0.cmp(&b.0));
        let contender = |((rival, cells), &row): (&(usize, Vec<&Cell>), &usize)| {
            let places = Vec::from_iter(self.settings.iter().map(|d| self.place(d, row).cloned()));
            let differs = |i: usize| {
                firsts
                    .keys()
                    .any(|(other, its)| other == rival && its[i] != cells[i])
            };
            let (mut name, mut parameters) = (self.rivals[*rival].clone(), Vec::new());
            for (i, dimension) in self
                .settings
                .iter()
                .enumerate()
                .filter(|(i, _)| !cells[*i].is_null())
            {
                if name.is_null() && dimension.name == "variant" {
                    name = cells[i].clone();
                } else if (places[i].is_some() && !knows(&dimension.name)) || differs(i) {
                    parameters.push((dimension.name.clone(), cells[i].clone()));
                }
            }
            Contender {
                rival: *rival,
                name,
                parameters,
                values: Vec::new(),
                places,
                sources: Vec::new(),
                failed: Vec::new(),
                is_observed: !self.values[0].of_trials,
            }
        };
        let mut lineup = Vec::from_iter(firsts.iter().map(contender));
        for &trial in all
            .trials
            .iter()
            .filter(|trial| kept.trials.binary_search(trial).is_err())
        {
            let is_its =
                |rival: &usize| !side.of_trials || self.rival(side.of_trial(trial)) == Some(*rival);
            for rival in (0..self.rivals.len()).filter(is_its) {
                if let Some(i) = firsts.get_index_of(&(rival, setting(trial))) {
                    lineup[i].failed.push(trial);
                }
            }
        }
        self.divide(&kept.rows, &self.pair_by, &mut |rows| {
            let mut sums = vec![(0.0, 0.0); lineup.len()];
            for &row in rows {
                let i = key(row).and_then(|key| firsts.get_index_of(&key));
                if let Some((i, value)) = i.zip(source.number(self.values[0], row)) {
                    sums[i] = (sums[i].0 + value, sums[i].1 + 1.0);
                    let unit = lineup[i].values.len();
                    lineup[i].sources.push((unit, source.trial_of(row)));
                }
            }
            for (contender, (sum, count)) in lineup.iter_mut().zip(sums) {
                contender.values.push((count > 0.0).then(|| sum / count));
            }
        });
        Ok(lineup)
    }
}

/// The units in which all the contenders have a value.
pub(crate) fn blocks(contenders: &[&Contender]) -> Vec<Vec<f64>> {
    let units = contenders.first().map_or(0, |first| first.values.len());
    let block = |unit: usize| contenders.iter().map(|one| one.values[unit]).collect();
    (0..units).filter_map(block).collect()
}
