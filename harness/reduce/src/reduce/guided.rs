//! Our search. It guesses the result from the failing line and the variables, falls back on delta
//! debugging one category at a time, and then makes sure that nothing more can go. The judge runs
//! no candidate of it that breaks the rules.

use std::cmp::Reverse;
use std::collections::HashSet;

use reprise_syntax::{Category, Kind, StatementId, Statements, TestBody, Tree, Variable};

use super::judge::Judge;
use super::parts::Parts;
use super::rules::Rules;
use super::slice::{Reach, end_of_run, slice};
use crate::search::{Halt, Search};

pub(super) struct Guided<'s, 'a, 'j, 'r> {
    pub search: &'s mut Search<'a, Judge<'j, 'r>, Parts>,
    pub test: &'s TestBody,
    pub rules: &'s Rules<'s>,
}

impl Guided<'_, '_, '_, '_> {
    pub fn run(&mut self) -> Result<(), Halt> {
        let (mut core, location) = (
            self.rules.core(),
            &self.search.oracle.baseline.signature.location,
        );
        core.extend(location.statements.iter().chain(&location.callers).copied());
        self.guess(&core)?;
        let order = self.likeliest_first();
        loop {
            let changed = self.unused_declarations(&core)?
                | self.unwrap_blocks()?
                | self.search.sweep(&order, 1)?;
            if !changed && !self.pairs()? {
                return Ok(());
            }
        }
    }

    /// Tries the failing statement with only its values, then with all that may affect them.
    fn guess(&mut self, core: &Statements) -> Result<(), Halt> {
        let test = self.test;
        let (values, effects) = (
            slice(test, core, Reach::Values),
            slice(test, core, Reach::Effects),
        );
        if self.search.attempt(&self.left(|id| !values.contains(id)))? {
            return Ok(());
        }
        if !self
            .search
            .attempt(&self.left(|id| !effects.contains(id)))?
        {
            let end = end_of_run(test, core);
            self.at_once_or_in_parts(&self.left(|id| end.is_some_and(|end| id > end)))?;
            let is_check = |id| test.category(id) == Category::Assertion || test.expects_error(id);
            self.at_once_or_in_parts(&self.left(|id| !effects.contains(id) && is_check(id)))?;
            self.search
                .ddmin(&self.undepended(|id| !effects.contains(id) && !is_check(id)))?;
        }
        self.search
            .ddmin(&self.undepended(|id| effects.contains(id) && !values.contains(id)))
            .map(drop)
    }

    fn at_once_or_in_parts(&mut self, statements: &[StatementId]) -> Result<bool, Halt> {
        Ok(self.search.attempt(statements)? || self.search.ddmin(statements)?)
    }

    /// The statements that are left and wanted, the later ones first.
    fn left(&self, wanted: impl Fn(StatementId) -> bool) -> Vec<StatementId> {
        let ids = self.test.program().ids().rev();
        ids.filter(|&id| !self.search.removed.contains(id) && wanted(id))
            .collect()
    }

    /// As [`Self::left`], without the declarations that others use.
    fn undepended(&self, wanted: impl Fn(StatementId) -> bool) -> Vec<StatementId> {
        let (mut needed, mut free) = (HashSet::<Variable>::new(), Vec::new());
        for id in self.left(|_| true) {
            let variables = self.test.variables(id);
            if wanted(id)
                && !variables
                    .binds
                    .iter()
                    .any(|variable| needed.contains(variable))
            {
                free.push(id);
            }
            needed.extend(&variables.needs);
        }
        free
    }

    /// By category, then outer statements before inner ones, and later ones before earlier ones.
    fn likeliest_first(&self) -> Vec<StatementId> {
        let mut order = self.left(|_| true);
        order.sort_by_cached_key(|&id| {
            let category = self.test.category(id);
            (
                category == Category::Declaration,
                self.test.program()[id].depth,
                category,
                Reverse(id),
            )
        });
        order
    }

    /// Removes together the declarations that only other such declarations use.
    fn unused_declarations(&mut self, core: &Statements) -> Result<bool, Halt> {
        let (test, mut needed, mut unused) = (self.test, HashSet::<Variable>::new(), Vec::new());
        for id in self.left(|_| true) {
            let variables = test.variables(id);
            let is_used = variables
                .binds
                .iter()
                .any(|variable| needed.contains(variable));
            let holds_core = || test.program().subtree(id).any(|inner| core.contains(inner));
            if !is_used && test.category(id) == Category::Declaration && !holds_core() {
                unused.push(id);
            } else {
                needed.extend(&variables.needs);
            }
        }
        self.at_once_or_in_parts(&unused)
    }

    /// Replaces blocks by what is left of their bodies.
    fn unwrap_blocks(&mut self) -> Result<bool, Halt> {
        let (program, mut changed) = (self.test.program(), false);
        for block in self.left(|id| program[id].height > 0 && program[id].kind != Kind::Declaration)
        {
            let mut variant = self.search.removed.clone();
            variant.insert(block);
            // Out of their `try`, handlers would run when nothing was thrown.
            let is_handler =
                |id: &StatementId| program[*id].in_handler && !program[block].in_handler;
            let handlers: Vec<_> = program.subtree(block).filter(is_handler).collect();
            let is_empty = program.subtree(block).all(|id| variant.contains(id));
            let mut variant = self.test.removing(&variant, &handlers);
            // Perhaps it can go with the blocks in it, as a loop with the `if` on its variable.
            if !self.rules.allow(&variant) {
                let is_block = |id: &StatementId| {
                    matches!(program[*id].kind, Kind::If | Kind::Switch | Kind::Loop)
                };
                variant.extend(program.subtree(block).filter(is_block));
            }
            if !is_empty && self.search.oracle.accepts(&variant)? {
                (self.search.removed, changed) = (variant, true);
            }
        }
        Ok(changed)
    }

    /// Statements may be needed only for each other, as a push is for a pop. So neighbours that
    /// share a variable are tried together.
    fn pairs(&mut self) -> Result<bool, Halt> {
        let (test, removed) = (self.test, &self.search.removed);
        let is_free = |id| self.rules.allow(&test.program().removing(removed, &[id]));
        let free = self.undepended(is_free);
        let shares = |pair: &&[StatementId]| {
            let reads = |number: usize| &test.variables(pair[number]).reads;
            reads(0).iter().any(|variable| reads(1).contains(variable))
        };
        let mut changed = false;
        for pair in free.windows(2).filter(shares) {
            changed |= self.search.attempt(pair)?;
        }
        Ok(changed)
    }
}
