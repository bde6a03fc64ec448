//! The oracle of a reduction: a variant is acceptable if it keeps the rules, fails in the same way,
//! and passes on the good code if that is known.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use reprise_syntax::{StatementId, Statements, Tree};
use reprise_testbed::{Failure, Way};

use super::Algorithm;
use super::baseline::Baseline;
use super::rules::Rules;
use super::runner::Runner;
use super::signature::Location;
use crate::Progress;
use crate::search::{Deadline, Halt, Oracle};

pub(super) struct Judge<'a, 'r> {
    /// The candidates that were run, or that a compiler refused.
    pub evaluations: usize,
    pub baseline: &'a Baseline,
    pub rules: Option<&'a Rules<'a>>,
    runner: &'a mut Runner<'r>,
    /// For the hash of each text that has run, its frames if its type and message were the right ones.
    /// Variants that drop different ones of several equal statements have one text.
    seen: HashMap<u64, Option<Failure>>,
    hasher: RandomState,
    deadline: Deadline,
    progress: &'a dyn Fn(Progress),
}

impl<'a, 'r> Judge<'a, 'r> {
    pub fn new(
        runner: &'a mut Runner<'r>,
        baseline: &'a Baseline,
        rules: Option<&'a Rules<'a>>,
        deadline: Deadline,
        progress: &'a dyn Fn(Progress),
    ) -> Self {
        Self {
            evaluations: 0,
            seen: HashMap::new(),
            hasher: RandomState::new(),
            baseline,
            rules,
            runner,
            deadline,
            progress,
        }
    }

    pub fn accepts(&mut self, variant: &Statements) -> Result<bool, Halt> {
        self.deadline.check()?;
        // The classic searches know nothing of a test but its outcome, so they run every candidate.
        let is_allowed = self.rules.is_none_or(|rules| rules.allow(variant));
        if !is_allowed && self.runner.request.search == Algorithm::Guided {
            return Ok(false);
        }
        let Baseline { way, signature, .. } = self.baseline;
        let text = self.runner.text(*way, variant);
        let key = self.hasher.hash_one(text.bytes());
        if !self.seen.contains_key(&key) {
            let failure = self.runner.failure(self.baseline, text.bytes())?;
            let failure = failure.map(|mut failure| {
                failure.message = String::new();
                failure
            });
            self.seen.insert(key, failure);
            self.evaluations += 1;
        }
        let is_there = |failure| signature.is_at(&Location::of(failure, self.runner.target, &text));
        let fails_alike = is_allowed && self.seen[&key].as_ref().is_some_and(is_there);
        if fails_alike
            && let Some(good) = &mut self.runner.good
            && !good.passes(text.bytes())?
        {
            self.seen.insert(key, None);
            return Ok(false);
        } else if fails_alike {
            let text = self.runner.text(Way::Fresh, variant);
            self.runner.best.keep(text.bytes())?;
        }
        Ok(fails_alike)
    }
}

impl Oracle for Judge<'_, '_> {
    fn first_accepted(
        &mut self,
        base: &Statements,
        candidates: &[&[StatementId]],
    ) -> Result<Option<usize>, Halt> {
        for (number, more) in candidates.iter().enumerate() {
            (self.progress)(Progress::Searching {
                evaluations: self.evaluations,
                removed: base.len(),
            });
            if self.accepts(&self.runner.target.parts.removing(base, more))? {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }
}
