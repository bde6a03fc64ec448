//! The rivals of a comparison, and their values in pairs or blocks.

use indexmap::IndexMap;
use reprise_document::Problem;
use reprise_frame::Cell;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::aggregate::Aggregate;
use crate::filter::matches;
use crate::source::{Field, SEED, Selection, Source, number};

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

impl Between {
    pub(crate) fn all(column: &str) -> Self {
        Self {
            column: column.to_owned(),
            rivals: Vec::new(),
        }
    }
}

impl TryFrom<Value> for Between {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        if let Some(column) = value.as_str() {
            return Ok(Self::all(column));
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

/// A column that tells trials apart.
#[derive(Clone)]
pub(super) struct Dimension<'a> {
    pub name: String,
    pub field: Field<'a>,
    /// The variants that have only one value of it, and so meet their rivals at every value.
    fixed: Vec<Cell>,
}

/// Where the rivals' values come from, and which of them belong together.
pub(crate) struct Rivalry<'a> {
    pub(super) source: Source<'a>,
    pub rivals: Vec<Cell>,
    /// A field for each rival, or one for all that `side` tells apart.
    pub(super) values: Vec<Field<'a>>,
    pub(super) side: Option<Field<'a>>,
    /// What makes a unit, of which a test takes one value for each rival: by default, the seed.
    pub(super) pair_by: Vec<Dimension<'a>>,
    is_by_seed: bool,
    /// What else tells configurations apart: the variant, and swept parameters.
    pub(super) settings: Vec<Dimension<'a>>,
    variant: Field<'a>,
}

/// For each rival, its mean over some rows.
pub(crate) type Group = Vec<Option<f64>>;

/// The groups in which every rival has a value.
pub(super) fn complete(groups: &[Group]) -> Vec<Vec<f64>> {
    groups
        .iter()
        .filter_map(|group| group.iter().copied().collect())
        .collect()
}

fn is_complete(group: &Group) -> bool {
    !group.contains(&None)
}

/// A unit's one value for each rival: its mean over the settings in which all have one, since a
/// rival that fails on the large inputs would otherwise look quick.
pub(super) fn average(settings: &[Group]) -> Group {
    let mean = |rival: usize, groups: &[&Group]| {
        Aggregate::Mean.of(groups.iter().filter_map(|group| group[rival]).collect())
    };
    let means =
        |groups: Vec<&Group>| Group::from_iter((0..settings[0].len()).map(|i| mean(i, &groups)));
    let shared = means(settings.iter().filter(|group| is_complete(group)).collect());
    let alone = || Some(means(settings.iter().collect())).filter(|all| !is_complete(all));
    if is_complete(&shared) {
        shared
    } else {
        alone().unwrap_or(shared)
    }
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
        let (side, plan) = (source.field(&between.column, "between")?, source.plan());
        let mut rivals = between.rivals.clone();
        if rivals.is_empty() {
            let groups = source.spreading(false).split(selection, &[side]);
            rivals.extend(groups.into_iter().flat_map(|(key, _)| key));
        }
        if rivals.len() > MAX_RIVALS {
            let message = format!(
                "{} rivals are over the limit of {MAX_RIVALS}; name some",
                rivals.len()
            );
            return Err(Problem::new(&["between"], message));
        }
        let mut rivalry = Self::of_columns(source, (&[name.to_owned()], key), pair_by)?;
        (rivalry.rivals, rivalry.side) = (rivals, Some(side));
        if rivalry.is_by_seed {
            rivalry.pair_by.retain(|unit| !unit.field.is(side));
        }
        let column = between.column.trim_start_matches("trial.");
        for name in plan.swept().iter().map(String::as_str).chain(["variant"]) {
            let field = source.field(&format!("trial.{name}"), "between")?;
            let is_taken =
                field.is(side) || rivalry.pair_by.iter().any(|unit| unit.field.is(field));
            if is_taken || plan.values(name).len() < 2 {
                continue;
            }
            let fixed = match name {
                "variant" if side.is_swept || column == "technique" => plan.variants_fixing(column),
                "variant" => Vec::new(),
                _ => plan.variants_fixing(name),
            };
            let name = name.to_owned();
            rivalry.settings.push(Dimension { name, field, fixed });
        }
        Ok(rivalry)
    }

    /// Several columns compete, row by row.
    pub(super) fn of_columns(
        source: Source<'a>,
        (names, key): (&[String], &str),
        pair_by: &[String],
    ) -> Result<Self, Problem> {
        let unit = |name: &str, column: &str| {
            Ok(Dimension {
                name: name.to_owned(),
                field: source.field(column, "pair_by")?,
                fixed: Vec::new(),
            })
        };
        let units: Result<_, Problem> = match pair_by {
            [] => SEED
                .iter()
                .map(|name| unit(name, &format!("trial.{name}")))
                .collect(),
            _ => pair_by.iter().map(|name| unit(name, name)).collect(),
        };
        Ok(Self {
            source,
            rivals: names.iter().map(|name| name.as_str().into()).collect(),
            values: names
                .iter()
                .map(|name| source.numeric_field(name, key))
                .collect::<Result<_, _>>()?,
            side: None,
            pair_by: units?,
            is_by_seed: pair_by.is_empty(),
            settings: Vec::new(),
            variant: source.field("trial.variant", key)?,
        })
    }

    /// What the trials of a pair share, for a note.
    pub(crate) fn unit(&self) -> String {
        if self.is_by_seed && self.pair_by.len() == SEED.len() {
            return "a seed".to_owned();
        }
        let names = self.pair_by.iter().map(|unit| unit.name.as_str());
        format!("their {}", Vec::from_iter(names).join(" and "))
    }

    /// The rival whose value of `between` this is.
    pub(crate) fn rival(&self, side: &Cell) -> Option<usize> {
        self.rivals.iter().position(|rival| matches(rival, side))
    }

    /// The rivals that a row has a value for.
    pub(crate) fn values_in(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let cell = move |field| self.source.cell(field, row);
        let values = self.values.iter().enumerate();
        values.filter_map(move |(column, &field)| {
            let rival = self
                .side
                .map_or(Some(column), |side| self.rival(cell(side)));
            rival.zip(number(cell(field)))
        })
    }

    /// Whether trials were repeated and never gave another value, so that pairs are mere copies.
    pub(crate) fn only_repeats_itself(&self, selection: &Selection) -> bool {
        let is_repetition = |unit: &Dimension| unit.name == "repetition";
        let others = self.pair_by.iter().chain(&self.settings);
        let others = Vec::from_iter(others.filter(|unit| !is_repetition(unit)));
        let (mut firsts, mut is_repeated) = (foldhash::HashMap::default(), false);
        for &row in &selection.rows {
            for (rival, value) in self.values_in(row) {
                let key =
                    Vec::from_iter(others.iter().map(|unit| self.source.cell(unit.field, row)));
                let trial = self.source.trial_of(row);
                let (first_trial, first) = *firsts.entry((rival, key)).or_insert((trial, value));
                if first != value {
                    return false;
                }
                is_repeated |= first_trial != trial;
            }
        }
        is_repeated && self.pair_by.iter().any(is_repetition)
    }

    /// A row's value of a dimension, unless it stands at every value.
    pub(super) fn place(&self, dimension: &Dimension<'a>, row: usize) -> Option<&'a Cell> {
        let cell = self.source.cell(dimension.field, row);
        let is_everywhere = (dimension.field.is_swept && cell.is_null())
            || dimension
                .fixed
                .contains(self.source.cell(self.variant, row));
        (!is_everywhere).then_some(cell)
    }

    /// Calls `visit` with the rows of each combination of `dimensions`.
    pub(super) fn divide(
        &self,
        rows: &[usize],
        dimensions: &[Dimension<'a>],
        visit: &mut dyn FnMut(&[usize]),
    ) {
        let Some((dimension, rest)) = dimensions.split_first().filter(|_| rows.len() > 1) else {
            if !rows.is_empty() {
                visit(rows);
            }
            return;
        };
        let mut parts = IndexMap::<_, Vec<_>, foldhash::fast::RandomState>::default();
        for &row in rows {
            parts
                .entry(self.place(dimension, row))
                .or_default()
                .push(row);
        }
        let everywhere = (parts.len() > 1)
            .then(|| parts.shift_remove(&None))
            .flatten();
        for mut part in parts.into_values() {
            part.extend(everywhere.iter().flatten());
            self.divide(&part, rest, visit);
        }
    }

    fn group(&self, rows: &[usize]) -> Group {
        let mut sums = vec![(0.0, 0.0); self.rivals.len()];
        for (rival, value) in rows.iter().flat_map(|&row| self.values_in(row)) {
            sums[rival] = (sums[rival].0 + value, sums[rival].1 + 1.0);
        }
        let mean = |(sum, count): (f64, f64)| (count > 0.0).then(|| sum / count);
        sums.into_iter().map(mean).collect()
    }

    /// For each unit, what `make` gives for the rows of each of its settings.
    fn walk<T>(&self, selection: &Selection, make: impl Fn(&[usize]) -> T) -> Vec<Vec<T>> {
        let has_value = |row: &usize| self.values_in(*row).next().is_some();
        let rows = Vec::from_iter(selection.rows.iter().copied().filter(has_value));
        let mut units = Vec::new();
        self.divide(&rows, &self.pair_by, &mut |rows| {
            let mut settings = Vec::new();
            match self.side {
                Some(_) => self.divide(rows, &self.settings, &mut |rows| settings.push(make(rows))),
                None if self.is_by_seed => settings.extend(rows.chunks(1).map(&make)),
                None => settings.push(make(rows)),
            }
            units.push(settings);
        });
        units
    }

    /// For each unit, its pairs. A seed has one for each setting, and a unit of `pair_by` has one.
    pub(super) fn units(&self, selection: &Selection) -> Vec<Vec<Group>> {
        let mut units = self.walk(selection, |rows| self.group(rows));
        if !self.is_by_seed {
            units
                .iter_mut()
                .for_each(|unit| *unit = vec![average(unit)]);
        } else if units.len() == 1 && self.side.is_none() && !self.source.is_trials() {
            // The observations of a single seed are a sample of their own, such as a paper's rows.
            return units.remove(0).into_iter().map(|row| vec![row]).collect();
        }
        units
    }

    /// The rows that are in a pair or a block with every rival.
    pub(super) fn paired_rows(&self, selection: &Selection) -> Vec<usize> {
        let paired = |rows: &[usize]| is_complete(&self.group(rows)).then(|| rows.to_vec());
        let settings = self.walk(selection, paired).into_iter().flatten();
        settings.flatten().flatten().collect()
    }
}
