//! The table of trials, as the page's script reads it: by column, with each text once.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use reprise_experiment::Trial;
use reprise_frame::{Cell, Column, Kind};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::source::Data;

/// The page holds so many trials. The files hold the rest.
const MAX_TRIALS: usize = 200_000;

/// The rows that the page holds: the failed ones first, and the others evenly spaced.
pub(super) fn held(data: &Data) -> Vec<usize> {
    let spaced = |rows: &[usize], room: usize| {
        let count = rows.len().min(room);
        Vec::from_iter((0..count).map(|i| rows[i * rows.len() / count]))
    };
    let is_ok = |row: &usize| data.failed.binary_search(row).is_err();
    let others = Vec::from_iter((0..data.frames.trials.height()).filter(is_ok));
    let mut rows = spaced(&data.failed, MAX_TRIALS - others.len().min(MAX_TRIALS / 2));
    rows.extend(spaced(&others, MAX_TRIALS - rows.len()));
    rows.sort();
    rows
}

/// A cell as JSON.
pub(super) struct Exact<'a>(pub &'a Cell);

impl Serialize for Exact<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Cell::Null => to.serialize_none(),
            Cell::Int(n) if n.unsigned_abs() <= 1 << 53 => n.serialize(to),
            Cell::Float(x) => x.serialize(to),
            // JavaScript would round a larger whole number.
            cell => to.collect_str(cell),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Values<'a> {
    Numbers {
        values: Vec<Exact<'a>>,
    },
    Words {
        words: Vec<Exact<'a>>,
        codes: Vec<usize>,
    },
}

impl<'a> Values<'a> {
    fn of(column: &'a Column, rows: &[usize]) -> Self {
        let cells = rows.iter().map(|&row| &column.cells()[row]);
        if matches!(column.kind(), Kind::Int | Kind::Float) {
            return Self::Numbers {
                values: cells.map(Exact).collect(),
            };
        }
        let mut words = IndexSet::<_, RandomState>::default();
        let codes = cells.map(|cell| words.insert_full(cell).0).collect();
        Self::Words {
            words: words.into_iter().map(Exact).collect(),
            codes,
        }
    }
}

#[derive(Serialize)]
pub(super) struct Trials<'a> {
    /// A list, since JavaScript would reorder an object's keys.
    columns: Vec<(&'a str, Values<'a>)>,
    swept: &'a [String],
    /// The parameters of each configuration, and each trial's position among them.
    params: Vec<&'a Value>,
    configurations: Vec<usize>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        data: &Data<'a>,
        rows: &[usize],
        trials: impl Iterator<Item = &'a Trial<'a>>,
    ) -> Self {
        let mut params = IndexMap::<_, _, RandomState>::default();
        let position = |trial: &Trial<'a>| {
            params
                .insert_full(std::ptr::from_ref(trial.params()), trial.params())
                .0
        };
        let configurations = trials.map(position).collect();
        let columns = data.frames.trials.columns();
        Self {
            columns: columns
                .map(|(name, column)| (name, Values::of(column, rows)))
                .collect(),
            swept: data.plan.swept(),
            params: params.into_values().collect(),
            configurations,
        }
    }
}
