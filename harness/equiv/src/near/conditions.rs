//! Short conditions over the inputs, each with the scenarios in which it holds. Braquehais and
//! Runciman, "Speculate: Discovering Conditional Equations and Inequalities about Black-Box
//! Functions by Reasoning from Test Results", Haskell 2017, order conditions in this way too.

use std::cmp::Ordering;

use indexmap::IndexMap;

use super::terms::{Term, terms};
use crate::error::Result;
use crate::language::{Language, Notation, Reading, ScenarioId, ScenarioSet};
use crate::program::Program;

/// A condition must hold in this share of the blindly drawn scenarios in which the target returns.
const LEAST_SHARE: f64 = 0.1;

/// Each unit of cost must buy this much more of them.
const COST_FACTOR: f64 = 1.04;

/// Only so many of the cheapest are joined in pairs, and so many terms are compared with each other.
const MOST_JOINED: usize = 150;
const MOST_COMPARED: usize = 24;

type Relation = (&'static str, fn(Ordering) -> bool);

const RELATIONS: [Relation; 6] = [
    ("==", Ordering::is_eq),
    (">", Ordering::is_gt),
    (">=", Ordering::is_ge),
    ("<", Ordering::is_lt),
    ("<=", Ordering::is_le),
    ("!=", Ordering::is_ne),
];

#[derive(Clone)]
pub(super) struct Condition {
    pub text: String,
    pub cost: usize,
    /// Where it throws, it does not hold.
    pub holds: ScenarioSet,
}

struct Column {
    term: Term,
    text: String,
    /// One for each of the scenarios.
    readings: Vec<Reading>,
}

pub(super) struct Conditions<'a> {
    language: Language<'a>,
    columns: Vec<Column>,
    scenarios: Vec<ScenarioId>,
    /// The cheapest first, and no two that hold in the same scenarios.
    pub all: Vec<Condition>,
    pub returning: ScenarioSet,
    pub drawn: ScenarioSet,
}

impl<'a> Conditions<'a> {
    /// In the executor's scenarios, and in these further ones.
    pub fn new(language: Language<'a>, counterexamples: &[ScenarioId]) -> Result<Self> {
        let column = |term: Term| {
            Some(Column {
                text: language.printer.expression(&term.program)?,
                readings: Vec::new(),
                term,
            })
        };
        let mut conditions = Self {
            language,
            columns: terms(language.vocabulary)
                .into_iter()
                .filter_map(column)
                .collect(),
            scenarios: Vec::new(),
            all: Vec::new(),
            returning: ScenarioSet::default(),
            drawn: language.executor.drawn().into(),
        };
        conditions.extend(&[&language.executor.usable(), counterexamples].concat())?;
        Ok(conditions)
    }

    pub fn scenarios(&self) -> &[ScenarioId] {
        &self.scenarios
    }

    /// Takes more scenarios into account.
    pub fn extend(&mut self, scenarios: &[ScenarioId]) -> Result<()> {
        let (executor, known) = (self.language.executor, self.scenarios.len());
        let mut seen = ScenarioSet::from(self.scenarios.clone());
        self.scenarios
            .extend(scenarios.iter().filter(|id| seen.insert(**id)));
        let new = &self.scenarios[known..];
        if new.is_empty() {
            return Ok(());
        }
        let programs = Vec::from_iter(self.columns.iter().map(|it| it.term.program.clone()));
        for (column, readings) in self.columns.iter_mut().zip(executor.read(&programs, new)?) {
            column.readings.extend(readings);
        }
        self.returning.add_all(
            &new.iter()
                .copied()
                .filter(|id| executor.returns(*id))
                .collect(),
        );
        self.columns
            .retain(|it| !it.readings.contains(&Reading::Changes));
        let mut all = self.enumerate(self.language.printer.notation());
        all.sort_by_key(|it| (it.cost, it.text.len()));
        let mut distinct = IndexMap::new();
        for condition in all.into_iter().filter(|it| it.holds.count() > 0) {
            distinct
                .entry(Vec::from_iter(condition.holds.ids()))
                .or_insert(condition);
        }
        self.all = distinct.into_values().collect();
        Ok(())
    }

    fn enumerate(&self, notation: &Notation) -> Vec<Condition> {
        let mut all = Vec::new();
        let mut add = |text: String, cost, holds: &dyn Fn(usize) -> bool| {
            let places = self.scenarios.iter().enumerate();
            let holds = places
                .filter(|(at, _)| holds(*at))
                .map(|(_, id)| *id)
                .collect();
            all.push(Condition { text, cost, holds });
        };
        let is_number = |column: &Column| {
            let mut readings = column.readings.iter();
            column.term.traits.is_index
                || readings.all(|it| matches!(it, Reading::Number(_) | Reading::Throws))
        };
        for column in &self.columns {
            let (text, readings) = (&column.text, &column.readings);
            // One that may throw is a trap for the reader.
            let mut places = readings.iter().zip(&self.scenarios);
            let may_throw =
                places.any(|(it, id)| *it == Reading::Throws && self.returning.contains(*id));
            let cost = column.term.cost + 2 * usize::from(may_throw);
            let is_truth = |it: &Reading| matches!(it, Reading::Truth(_) | Reading::Throws);
            if readings.iter().all(is_truth) {
                add(text.clone(), cost, &|at| {
                    readings[at] == Reading::Truth(true)
                });
                add((notation.not)(text), cost, &|at| {
                    readings[at] == Reading::Truth(false)
                });
            } else if is_number(column) {
                for (constant, (sign, test)) in (0..3).flat_map(|it| RELATIONS.map(|one| (it, one)))
                {
                    let holds = |at: usize| {
                        readings[at]
                            .number()
                            .is_some_and(|it| test(it.cmp(&constant)))
                    };
                    add(
                        format!("{text} {sign} {constant}"),
                        cost + 1 + constant as usize / 2,
                        &holds,
                    );
                }
            }
            if readings.contains(&Reading::Null) {
                add(format!("{text} {}", notation.is_null), cost + 1, &|at| {
                    readings[at] == Reading::Null
                });
                let holds = |at: usize| !matches!(readings[at], Reading::Null | Reading::Throws);
                add(format!("{text} {}", notation.is_not_null), cost + 1, &holds);
            }
        }
        let is_value = |it: &&Column| {
            !it.readings.iter().any(|it| matches!(it, Reading::Truth(_)))
                || !it.term.traits.is_scalar
                || it.readings.iter().any(|it| it.number().is_some())
        };
        let values = Vec::from_iter(self.columns.iter().filter(is_value).take(MOST_COMPARED));
        for (index, one) in values.iter().enumerate() {
            for other in &values[index + 1..] {
                let (cost, left, right) =
                    (one.term.cost + other.term.cost + 1, &one.text, &other.text);
                let pair = |at: usize| (one.readings[at], other.readings[at]);
                if one.term.traits.is_index && other.term.traits.is_index {
                    for (sign, test) in RELATIONS {
                        let holds = |at| {
                            pair(at)
                                .0
                                .number()
                                .zip(pair(at).1.number())
                                .is_some_and(|(a, b)| test(a.cmp(&b)))
                        };
                        add(format!("{left} {sign} {right}"), cost, &holds);
                    }
                } else if one.term.cost == 0
                    && one.term.traits.is_scalar == other.term.traits.is_scalar
                    && one.term.traits.is_index == other.term.traits.is_index
                {
                    let holds = |at| pair(at).0 == pair(at).1 && pair(at).0 != Reading::Throws;
                    add((notation.equal)(left, right), cost + 1, &holds);
                }
            }
        }
        all
    }

    /// The share of the drawn scenarios that are among these.
    pub fn share(&self, scenarios: &ScenarioSet) -> f64 {
        scenarios.shared(&self.drawn) as f64 / self.drawn.count().max(1) as f64
    }

    pub fn is_fair(&self, scenarios: &ScenarioSet) -> bool {
        self.share(scenarios) >= LEAST_SHARE
    }

    /// The condition, of one part or two, that holds most often for its cost and never where the
    /// target returns and a body `differs`.
    pub fn weakest(&self, differs: &ScenarioSet) -> Option<Condition> {
        let worth = |it: &Condition| self.share(&it.holds) / COST_FACTOR.powi(it.cost as i32);
        let fair = self.all.iter().filter(|it| self.is_fair(&it.holds));
        let (safe, wider): (Vec<_>, Vec<_>) = fair.partition(|it| it.holds.shared(differs) == 0);
        let mut best = safe
            .into_iter()
            .rev()
            .max_by(|a, b| worth(a).total_cmp(&worth(b)))
            .cloned();
        let wider = &wider[..wider.len().min(MOST_JOINED)];
        for (index, one) in wider.iter().enumerate() {
            let left = one.holds.and(differs);
            for other in wider[index + 1..]
                .iter()
                .filter(|it| it.holds.shared(&left) == 0)
            {
                let mut both = Condition {
                    text: String::new(),
                    // Among so many pairs, one fits by chance.
                    cost: one.cost + other.cost + 6,
                    holds: one.holds.and(&other.holds),
                };
                if self.is_fair(&both.holds)
                    && best.as_ref().is_none_or(|it| worth(&both) > worth(it))
                {
                    both.text =
                        [&*one.text, &other.text].join(self.language.printer.notation().and);
                    best = Some(both);
                }
            }
        }
        best
    }

    /// For each input, the scenarios in which its reading is of this sort.
    pub fn where_inputs(&self, is_such: fn(&Reading) -> bool) -> Vec<ScenarioSet> {
        let such = |column: &Column| {
            let places = column.readings.iter().zip(&self.scenarios);
            places
                .filter(|(it, _)| is_such(it))
                .map(|(_, id)| *id)
                .collect()
        };
        let inputs = self
            .columns
            .iter()
            .filter(|it| it.term.program.steps.is_empty());
        inputs.map(such).collect()
    }

    /// The scenarios in which the target returns, and a program does something else.
    pub fn differences(&self, program: &Program) -> Result<ScenarioSet> {
        let returning = Vec::from_iter(self.returning.ids());
        let agrees = self.language.executor.agreement(program, &returning)?;
        Ok(self.returning.without(&agrees))
    }
}
