//! The candidates that stand so far, with one for each idea.

use crate::language::{Comparison, Key, Vocabulary};
use crate::program::{OpId, Operand, Program};

/// A class of static methods has countless ways to dress one idea. So many are kept where they
/// build an object, and one where they give a plain value.
const MOST_VARIATIONS: usize = 3;

/// An expression of more calls than this is not worth reading beside so many shorter results.
const PLAIN_CALLS: usize = 2;
const ENOUGH_SHORTER: usize = 3;

/// A candidate that no counterexample has refuted.
#[derive(Clone)]
pub(crate) struct Found {
    pub program: Program,
    pub seconds: f64,
    /// How it has fared under attack, once it has been attacked.
    pub attack: Option<Comparison>,
    pub idea: Option<String>,
    key: Key,
    effects: usize,
}

pub(crate) struct Results<'a> {
    vocabulary: &'a dyn Vocabulary,
    found: Vec<Found>,
}

impl<'a> Results<'a> {
    pub fn new(vocabulary: &'a dyn Vocabulary) -> Self {
        Self {
            vocabulary,
            found: Vec::new(),
        }
    }

    /// In the order of their finding.
    pub fn found(&self) -> &[Found] {
        &self.found
    }

    /// Those that neither pad another nor take a long way round.
    pub fn worth_reading(&self) -> Vec<Found> {
        let is_padding = |found: &&Found| {
            self.found
                .iter()
                .any(|other| self.pads(&found.program, &other.program))
        };
        let kept: Vec<_> = self
            .found
            .iter()
            .filter(|found| !is_padding(found))
            .collect();
        let is_roundabout = |found: &Found| {
            let calls = self.calls(&found.program).len();
            let shorter = kept
                .iter()
                .filter(|other| self.calls(&other.program).len() < calls);
            // To start from an empty builder is no detour.
            let steps = found.program.steps.iter();
            let starts =
                steps.filter(|step| self.vocabulary.is_call(step.op) && step.operands.is_empty());
            found.effects == 0
                && calls > PLAIN_CALLS + starts.count()
                && shorter.count() >= ENOUGH_SHORTER
        };
        kept.iter()
            .copied()
            .filter(|found| !is_roundabout(found))
            .cloned()
            .collect()
    }

    pub(super) fn note_attack(&mut self, program: &Program, attack: &Comparison) {
        self.found
            .iter_mut()
            .filter(|found| found.program == *program)
            .for_each(|found| found.attack = Some(attack.clone()));
    }

    /// Whether `long` makes all the calls of `short` and more, or sets an input against itself
    /// where `short` does without.
    fn pads(&self, long: &Program, short: &Program) -> bool {
        let (more, fewer) = (self.calls(long), self.calls(short));
        let is_longer = more.len() > fewer.len() && long.steps.len() > short.steps.len();
        let has_all = is_longer && !fewer.is_empty() && fewer.iter().all(|op| more.contains(op));
        let is_no_heavier = self.vocabulary.weight(short) <= self.vocabulary.weight(long);
        is_no_heavier && (has_all || self.doubles_an_input(long) && !self.doubles_an_input(short))
    }

    /// Whether one input is given twice to a call whose value is only a step on the way, as in
    /// `x - x`. To build an object from the same number twice is no such trick.
    fn doubles_an_input(&self, program: &Program) -> bool {
        let is_scalar = |operand| {
            self.vocabulary
                .traits(self.vocabulary.type_of(operand, program))
                .is_scalar
        };
        program.steps.iter().enumerate().any(|(index, step)| {
            let value = Operand::at(program.inputs + index);
            let is_twice = |input: Operand| {
                step.operands
                    .iter()
                    .filter(|operand| **operand == input)
                    .count()
                    > 1
                    && (!is_scalar(input) || is_scalar(value))
            };
            (0..program.inputs).map(Operand::at).any(is_twice)
                && program
                    .steps
                    .iter()
                    .any(|later| later.operands.contains(&value))
        })
    }

    fn calls(&self, program: &Program) -> Vec<OpId> {
        let ops = program.steps.iter().map(|step| step.op);
        ops.filter(|op| self.vocabulary.is_call(*op)).collect()
    }

    /// Adds a program that changes the state `effects` times.
    pub(super) fn add(&mut self, program: Program, effects: usize, seconds: f64) {
        self.found.push(Found {
            attack: None,
            idea: self.vocabulary.idea(&program),
            key: self.vocabulary.key(&program),
            program,
            seconds,
            effects,
        });
    }

    pub(super) fn remove(&mut self, program: &Program) {
        self.found.retain(|found| found.program != *program);
    }

    /// A sequence that adds methods and steps to a known one is only a roundabout form of it.
    pub(super) fn has_like(&self, program: &Program, effects: usize) -> bool {
        let key = self.vocabulary.key(program);
        let is_simpler = |found: &Found| {
            found.effects < effects || found.program.steps.len() < program.steps.len()
        };
        let idea = self
            .vocabulary
            .idea(program)
            .filter(|_| !self.vocabulary.signature().has_receiver);
        let result = self.vocabulary.type_of(program.result, program);
        let most = if self.vocabulary.traits(result).is_scalar {
            1
        } else {
            MOST_VARIATIONS
        };
        let variations = self
            .found
            .iter()
            .filter(|found| idea.is_some() && found.idea == idea);
        variations.count() >= most
            || self.found.iter().any(|found| {
                found.key == key
                    || is_simpler(found) && !found.key.is_empty() && found.key.is_subset(&key)
            })
    }
}
