//! The rivals of a comparison, and their values in pairs or blocks.

use indexmap::IndexMap;
use reprise_document::Problem;
use reprise_frame::Cell;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::filter::matches;
use crate::source::{Field, Selection, Source, number};

const MAX_RIVALS: usize = 100;

/// A column whose values are the rivals: `"variant"` for all, or `{ variant = ["ours", "theirs"] }`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "Value")]
pub(crate) struct Between {
    pub column: String,
    /// Empty for all its values.
    pub rivals: Vec<Cell>,
}

impl TryFrom<Value> for Between {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        if let Some(column) = value.as_str() {
            return Ok(Self {
                column: column.to_owned(),
                rivals: Vec::new(),
            });
        }
        let only = value
            .as_object()
            .filter(|table| table.len() == 1)
            .and_then(|table| table.iter().next());
        let only = only.and_then(|(column, rivals)| {
            Some((
                column,
                rivals.as_array().filter(|rivals| rivals.len() >= 2)?,
            ))
        });
        let (column, rivals) =
            only.ok_or("`between` names one column, alone or with at least two of its values")?;
        Ok(Self {
            column: column.clone(),
            rivals: rivals.iter().map(Cell::from).collect(),
        })
    }
}

/// Where the rivals' values come from, and which of them belong together.
pub(crate) struct Rivalry<'a> {
    source: Source<'a>,
    pub rivals: Vec<Cell>,
    /// A field for each rival, or one for all that `side` tells apart.
    values: Vec<Field<'a>>,
    side: Option<Field<'a>>,
    /// If there are none, each row stands alone.
    pair_by: Vec<Field<'a>>,
}

/// For each rival, its mean in one group of `pair_by`.
pub(crate) type Group = Vec<Option<f64>>;

/// The groups in which every rival has a value.
pub(crate) fn complete(groups: &[Group]) -> Vec<Vec<f64>> {
    groups
        .iter()
        .filter_map(|group| group.iter().copied().collect())
        .collect()
}

impl<'a> Rivalry<'a> {
    /// The values of `between` that `selection` has compete in the column `name`.
    pub(crate) fn new(
        source: Source<'a>,
        selection: &Selection,
        (name, key): (&str, &str),
        between: &Between,
        pair_by: &[String],
    ) -> Result<Self, Problem> {
        let side = source.field(&between.column, "between")?;
        let mut rivals = between.rivals.clone();
        if rivals.is_empty() {
            rivals.extend(
                source
                    .split(selection, &[side])
                    .into_iter()
                    .flat_map(|(key, _)| key),
            );
        }
        if rivals.len() > MAX_RIVALS {
            let message = format!(
                "{} rivals are over the limit of {MAX_RIVALS}; name some",
                rivals.len()
            );
            return Err(Problem::new(&["between"], message));
        }
        let alike = ["variant", "subject", "case", "repetition"].map(str::to_owned);
        let alike = alike.iter().chain(source.plan().swept());
        let alike: Vec<_> = alike
            .filter(|name| **name != between.column)
            .map(|name| format!("trial.{name}"))
            .collect();
        Ok(Self {
            source,
            rivals,
            values: vec![source.numeric_field(name, key)?],
            side: Some(side),
            pair_by: source.fields(if pair_by.is_empty() { &alike } else { pair_by }, "pair_by")?,
        })
    }

    /// Several columns compete, row by row.
    pub(super) fn of_columns(
        source: Source<'a>,
        (names, key): (&[String], &str),
        pair_by: &[String],
    ) -> Result<Self, Problem> {
        Ok(Self {
            source,
            rivals: names.iter().map(|name| name.as_str().into()).collect(),
            values: names
                .iter()
                .map(|name| source.numeric_field(name, key))
                .collect::<Result<_, _>>()?,
            side: None,
            pair_by: source.fields(pair_by, "pair_by")?,
        })
    }

    /// The rivals that a row has a value for.
    pub(crate) fn values_in(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let cell = move |field| self.source.cell(field, row);
        self.values
            .iter()
            .enumerate()
            .filter_map(move |(column, &field)| {
                let rival = self.side.map_or(Some(column), |side| {
                    self.rivals
                        .iter()
                        .position(|rival| matches(rival, cell(side)))
                });
                rival.zip(number(cell(field)))
            })
    }

    /// Whether trials were repeated and never gave another value, so that pairs are mere copies.
    pub(crate) fn only_repeats_itself(&self, selection: &Selection) -> bool {
        let repetition = self
            .source
            .field("trial.repetition", "")
            .expect("it is a fixed column");
        let others: Vec<_> = self
            .pair_by
            .iter()
            .copied()
            .filter(|field| !field.is(repetition))
            .collect();
        let (mut firsts, mut is_repeated) = (foldhash::HashMap::default(), false);
        for &row in &selection.rows {
            for (rival, value) in self.values_in(row) {
                let key: Vec<_> = others
                    .iter()
                    .map(|&field| self.source.cell(field, row))
                    .collect();
                let trial = self.source.trial_of(row);
                let (first_trial, first) = *firsts.entry((rival, key)).or_insert((trial, value));
                if first != value {
                    return false;
                }
                is_repeated |= first_trial != trial;
            }
        }
        is_repeated && others.len() < self.pair_by.len()
    }

    pub(crate) fn groups(&self, selection: &Selection) -> Vec<Group> {
        let mut groups = IndexMap::<_, Vec<(f64, f64)>, foldhash::fast::RandomState>::default();
        for &row in &selection.rows {
            for (rival, value) in self.values_in(row) {
                let key: Vec<&Cell> = self
                    .pair_by
                    .iter()
                    .map(|&field| self.source.cell(field, row))
                    .collect();
                let group = groups.entry((self.pair_by.is_empty().then_some(row), key));
                let (sum, count) =
                    &mut group.or_insert_with(|| vec![(0.0, 0.0); self.rivals.len()])[rival];
                (*sum, *count) = (*sum + value, *count + 1.0);
            }
        }
        let mean = |(sum, count): (f64, f64)| (count > 0.0).then(|| sum / count);
        groups
            .into_values()
            .map(|group| group.into_iter().map(mean).collect())
            .collect()
    }
}
