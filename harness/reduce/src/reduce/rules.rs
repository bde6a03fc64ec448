//! What no reduced test may do, though it would fail in the same way. It would also fail once the
//! fault is fixed.
//!
//! - It may not use a variable whose definition has gone. In Python the failure can come first.
//! - It may not lose what gives its failure a meaning: `fail()` fails as well without the `if`
//!   around it, or without the call before it that should have thrown.
//! - It may not lose the act between two checks of one value, though the fault is that it does nothing.
//! - It may not lose a condition in a loop. The failure has kept the later rounds from running.
//! - If the failure is a hang, it may not lose a part of a loop, which could make that endless.
//! - It may not lose its `done()`, or keep a count of assertions that no longer holds.

use std::collections::HashSet;

use regex::{Regex, regex};
use reprise_syntax::{Kind, StatementId, Statements, TestBody, Variable};

use super::Aspect;
use super::ending::{continuations, plans};
use super::meaning::{acts, meaning};
use super::signature::Signature;
use super::slice::{Reach, slice};

/// How frameworks say that an expected error did not come.
fn nothing_thrown_pattern() -> &'static Regex {
    regex!(
        r"(?i)did not (raise|throw|warn|panic)|not (raised|thrown|triggered)|nothing was thrown|no exception|but was:\s+null|exception was expected|expected exception|expected test to throw|expecting code to raise|missing expected"
    )
}

pub(super) struct Rules<'a> {
    test: &'a TestBody,
    /// The statements of which one is the failing one, each with those that must stay with it.
    failing: Vec<(StatementId, Statements)>,
    /// What must stay in any case.
    pinned: Statements,
    /// Loops, each with a statement in it that stays if it does.
    guards: Vec<[StatementId; 2]>,
    /// One of these must stay, if there are any.
    acts: Statements,
    /// These go if anything does.
    plans: Statements,
}

impl<'a> Rules<'a> {
    pub fn new(test: &'a TestBody, signature: &Signature) -> Self {
        let mut rules = Self::of_variables(test);
        if signature.ignores(Aspect::Statement) {
            return rules;
        }
        let program = test.program();
        for around in program
            .ids()
            .filter(|&id| signature.is_hang() && program[id].kind == Kind::Loop)
        {
            rules
                .guards
                .extend(program.subtree(around).map(|inner| [around, inner]));
        }
        let nothing_thrown = nothing_thrown_pattern().is_match(&signature.text);
        let statements = signature.location.statements.iter();
        rules.failing = statements
            .map(|&id| (id, meaning(test, id, nothing_thrown)))
            .collect();
        if let [id] = signature.location.statements[..] {
            rules.acts = acts(test, id);
            let kind = |id: StatementId| test.program()[id].kind;
            for branch in test
                .ancestors(id)
                .filter(|&id| matches!(kind(id), Kind::If | Kind::Switch))
            {
                let loops = test.ancestors(branch).filter(|&id| kind(id) == Kind::Loop);
                rules.guards.extend(loops.map(|around| [around, branch]));
            }
        }
        // An annotation expects the error, which the last statement should have thrown.
        if let Some(last) = test
            .children(None)
            .last()
            .filter(|_| nothing_thrown && rules.failing.is_empty())
        {
            rules.pinned = slice(
                test,
                &test.program().subtree(last).collect(),
                Reach::Effects,
            );
        }
        rules.pin(&continuations(test, &signature.location.statements));
        rules.plans = plans(test);
        rules
    }

    /// Has these statements stay in any case.
    pub fn pin(&mut self, statements: &Statements) {
        self.pinned.add_all(statements);
    }

    /// Only the rule on variables.
    pub fn of_variables(test: &'a TestBody) -> Self {
        Self {
            test,
            failing: Vec::new(),
            pinned: Statements::default(),
            guards: Vec::new(),
            acts: Statements::default(),
            plans: Statements::default(),
        }
    }

    /// The statements that the failure may come from, and all that must stay with them.
    pub fn core(&self) -> Statements {
        let mut core = self.pinned.clone();
        core.extend(self.acts.iter().filter(|_| self.acts.len() == 1));
        for (id, meaning) in &self.failing {
            core.insert(*id);
            core.add_all(meaning);
        }
        core
    }

    pub fn allow(&self, removed: &Statements) -> bool {
        let mut left = self
            .failing
            .iter()
            .filter(|(id, _)| !removed.contains(*id))
            .peekable();
        (self.failing.is_empty() || left.peek().is_some())
            && left.all(|(_, meaning)| !removed.meets(meaning))
            && !removed.meets(&self.pinned)
            && (removed.is_empty() || self.plans.without(removed).is_empty())
            && (self.acts.is_empty() || !self.acts.without(removed).is_empty())
            && self
                .guards
                .iter()
                .all(|&[around, branch]| removed.contains(around) || !removed.contains(branch))
            && self.keeps_definitions(removed)
    }

    /// Whether each variable that is used is still defined.
    fn keeps_definitions(&self, removed: &Statements) -> bool {
        let mut bound = HashSet::<Variable>::new();
        let mut left = self
            .test
            .program()
            .ids()
            .filter(|&id| !removed.contains(id));
        left.all(|id| {
            let variables = self.test.variables(id);
            let is_defined = variables.needs.iter().all(|needed| bound.contains(needed));
            bound.extend(&variables.binds);
            is_defined
        })
    }
}
