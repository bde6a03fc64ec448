//! Rivals on the same seeds: wins, ties, losses, effect sizes and p-values.

use indexmap::IndexMap;
use reprise_document::Problem;
use reprise_frame::Cell;
use reprise_trial::Better;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{ColumnSpec, ratio_of};
use crate::aggregate::Aggregate;
use crate::filter::matches;
use crate::source::{Field, Selection, Source, number};
use crate::statistics::{Convention, Ranking, SignedRanks, a12, bootstrap, mann_whitney};

const MAX_RIVALS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    Wins,
    Ties,
    Losses,
    WinShare,
    Majority,
    Relative,
    Wilcoxon,
    WilcoxonV,
    MannWhitney,
    A12,
    Friedman,
}

impl Question {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Wins => "wins",
            Self::Ties => "ties",
            Self::Losses => "losses",
            Self::WinShare => "win_share",
            Self::Majority => "majority",
            Self::Relative => "relative",
            Self::Wilcoxon => "wilcoxon",
            Self::WilcoxonV => "wilcoxon_v",
            Self::MannWhitney => "mann_whitney",
            Self::A12 => "a12",
            Self::Friedman => "friedman",
        }
    }

    pub(super) fn is_test(self) -> bool {
        matches!(self, Self::Wilcoxon | Self::MannWhitney | Self::Friedman)
    }
}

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
    fn of_columns(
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

pub(super) struct Comparison<'a> {
    pub rivalry: Rivalry<'a>,
    question: Question,
    convention: Convention,
    /// 1 if more is better, and -1 if less is.
    sign: f64,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(
        spec: &ColumnSpec,
        (question, names): (Question, &[String]),
        between: Option<&Between>,
        source: Source<'a>,
        selection: &Selection,
    ) -> Result<Self, Problem> {
        let key = question.name();
        let refuse = |advice: &str| Problem::new(&[key], format!("`{key}` needs {advice}"));
        let rivalry = match (names, between) {
            ([name], Some(between)) => {
                Rivalry::new(source, selection, (name, key), between, &spec.pair_by)?
            }
            ([_], None) => {
                return Err(refuse(
                    "rivals, such as between = { variant = [\"ours\", \"theirs\"] }",
                ));
            }
            _ => Rivalry::of_columns(source, (names, key), &spec.pair_by)?,
        };
        if rivalry.rivals.len() > 2 && question != Question::Friedman {
            return Err(refuse("exactly two values in `between`"));
        }
        let has_direction = matches!(
            question,
            Question::Wins | Question::Losses | Question::WinShare | Question::Majority
        );
        let sign = match spec.better.or(source.better(&names[0])) {
            Some(Better::Lower) => -1.0,
            None if has_direction => return Err(refuse("better = \"lower\" or \"higher\"")),
            _ => 1.0,
        };
        Ok(Self {
            rivalry,
            question,
            convention: spec.as_in,
            sign,
        })
    }

    /// Unknown if a rival has no value, or if a paired question has no pair.
    pub(super) fn of(&self, selection: &Selection) -> Option<f64> {
        self.rivalry.rivals.get(1)?;
        let groups = self.rivalry.groups(selection);
        self.answer(&Vec::from_iter(&groups))
    }

    /// Resamples the groups, for the questions that ask for a size.
    pub(super) fn interval(&self, selection: &Selection) -> Option<[f64; 2]> {
        self.rivalry.rivals.get(1)?;
        let groups = self.rivalry.groups(selection);
        let is_count = matches!(
            self.question,
            Question::Wins | Question::Ties | Question::Losses
        );
        if is_count {
            let pairs: Vec<_> = groups
                .iter()
                .filter(|group| !group.contains(&None))
                .collect();
            let scaled = |drawn: Vec<_>| {
                Some(self.answer(&drawn)? * pairs.len() as f64 / drawn.len() as f64)
            };
            return bootstrap(&pairs, scaled);
        }
        matches!(
            self.question,
            Question::WinShare | Question::Relative | Question::A12
        )
        .then(|| bootstrap(&Vec::from_iter(&groups), |drawn| self.answer(&drawn)))?
    }

    fn answer(&self, groups: &[&Group]) -> Option<f64> {
        let side = |rival: usize| Vec::from_iter(groups.iter().filter_map(|group| group[rival]));
        let pairs: Vec<_> = groups
            .iter()
            .filter_map(|group| Some([group[0]?, group[1]?]))
            .collect();
        let differences = pairs.iter().map(|[first, second]| first - second);
        let count = |holds: fn(f64) -> bool| {
            differences
                .clone()
                .filter(|&x| holds(self.sign * x))
                .count() as f64
        };
        match self.question {
            Question::MannWhitney => mann_whitney(&side(0), &side(1)),
            Question::A12 => a12(&side(0), &side(1)),
            _ if pairs.is_empty() => None,
            Question::Wins => Some(count(|lead| lead > 0.0)),
            Question::Ties => Some(count(|lead| lead == 0.0)),
            Question::Losses => Some(count(|lead| lead < 0.0)),
            Question::WinShare => {
                Aggregate::Mean.of(differences.map(|x| (self.sign * x > 0.0).into()).collect())
            }
            Question::Majority => {
                Some((count(|lead| lead > 0.0) > count(|lead| lead < 0.0)).into())
            }
            Question::Relative => ratio_of(pairs),
            Question::Wilcoxon => Some(SignedRanks::new(differences).p(self.convention)),
            Question::WilcoxonV => Some(SignedRanks::new(differences).positive),
            Question::Friedman => {
                let groups: Vec<Group> = groups.iter().copied().cloned().collect();
                Some(Ranking::new(&complete(&groups))?.friedman())
            }
        }
    }
}
