//! Rejections that need not be tried again.
//!
//! A test that failed fails again as long as nothing that it ran has been removed since. A body that
//! did not compile does not compile again, whatever happens to other bodies.

use std::collections::{HashMap, HashSet};

use reprise_syntax::{Program, StatementId, Statements};

/// Why a variant was rejected.
#[derive(Debug, Clone)]
pub(super) enum Rejection {
    /// The body with this number does not compile.
    Body(usize),
    /// A test failed in a run that reached these statements.
    Reached(Statements),
    /// Nothing is known but that this very variant fails.
    Unexplained,
}

#[derive(Default)]
pub(super) struct Memory {
    /// Bodies that do not compile, each with what was removed from it.
    bodies: HashSet<(usize, Vec<StatementId>)>,
    /// Rejected variants and what their failing run reached, by the first statement of the step.
    failures: HashMap<StatementId, Vec<(Statements, Statements)>>,
    variants: HashSet<Statements>,
}

impl Memory {
    pub fn remember(
        &mut self,
        program: &Program,
        variant: Statements,
        step: &[StatementId],
        why: Rejection,
    ) {
        match why {
            Rejection::Body(body) => drop(self.bodies.insert(part(program, &variant, body))),
            Rejection::Reached(reach) => self
                .failures
                .entry(step[0])
                .or_default()
                .push((variant, reach)),
            Rejection::Unexplained => drop(self.variants.insert(variant)),
        }
    }

    /// Whether `variant`, which ends in `step`, is known to be rejected.
    pub fn rejects(&self, program: &Program, variant: &Statements, step: &[StatementId]) -> bool {
        let fails_again = |(rejected, reach): &(Statements, Statements)| {
            rejected.without(variant).is_empty()
                && !reach.meets(&felt(program, &variant.without(rejected)))
        };
        self.variants.contains(variant)
            || step.iter().any(|&id| {
                self.bodies
                    .contains(&part(program, variant, program[id].body))
            })
            || step
                .iter()
                .filter_map(|id| self.failures.get(id))
                .flatten()
                .any(fails_again)
    }
}

fn part(program: &Program, variant: &Statements, body: usize) -> (usize, Vec<StatementId>) {
    (
        body,
        program
            .body(body)
            .filter(|&id| variant.contains(id))
            .collect(),
    )
}

/// A run feels the removal of `changed` only if it reaches one of these statements.
pub(super) fn felt(program: &Program, changed: &Statements) -> Statements {
    let mut felt = changed.clone();
    felt.extend(
        changed
            .iter()
            .filter(|&id| program[id].acts_unreached)
            .flat_map(|id| program.body(program[id].body)),
    );
    felt
}
