//! The candidates that stand so far, with one for each idea.

use crate::language::{Key, Vocabulary};
use crate::program::Program;

/// A candidate that no counterexample has refuted.
#[derive(Clone)]
pub(crate) struct Found {
    pub program: Program,
    pub seconds: f64,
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

    /// Adds a program that changes the state `effects` times.
    pub(super) fn add(&mut self, program: Program, effects: usize, seconds: f64) {
        self.found.push(Found {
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
        self.found.iter().any(|found| {
            found.key == key
                || is_simpler(found) && !found.key.is_empty() && found.key.is_subset(&key)
        })
    }
}
