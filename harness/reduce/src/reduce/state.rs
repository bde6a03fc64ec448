//! The statements that make the state which a failing statement reads.
//!
//! A faulty getter that returns nothing fails alike on an empty object, and a faulty setter that
//! does nothing is not missed. So the failure says little of what the correct code needs, and all
//! that acts on those objects stays.

use std::collections::{HashMap, HashSet};

use reprise_syntax::{Category, Kind, StatementId, Statements, TestBody, Variable};
use reprise_testbed::{Effect, Effects};

use super::callbacks::triggers;
use super::conduct::Conduct;
use super::ending::{is_deferred, plans};
use super::slice::{Reach, end_of_run, slice};

/// A variable, and the outermost statement that last gave it a new value.
type Object = (Variable, Option<StatementId>);

#[derive(Default)]
pub(super) struct State {
    pub needed: Statements,
    /// Others that may change the state, for all that is known.
    pub doubtful: Statements,
}

impl State {
    /// `effects` are those of a watched run, if the language has one.
    pub fn read_by(test: &TestBody, failing: &Statements, effects: Option<&Effects>) -> Self {
        // If the test runs nothing of a project, no fix can change what it needs.
        if failing.is_empty() || effects.is_some_and(|effects| !effects.calls_code()) {
            return Self::default();
        }
        let tracer = Tracer::new(test, failing, effects);
        let mut needed = failing.clone();
        if effects.is_none() {
            needed.add_all(&triggers(&tracer.conduct, failing, &tracer.earlier));
        }
        loop {
            let kept = tracer.with_blocks(slice(test, &needed, Reach::Values));
            let related = tracer.related(&kept);
            let others = || {
                tracer
                    .earlier
                    .iter()
                    .copied()
                    .filter(|&id| !kept.contains(id))
            };
            let before = std::mem::replace(&mut needed, kept.clone());
            needed.extend(others().filter(|&id| tracer.is_needed(id, &kept, &related)));
            if needed == before {
                let is_doubtful = |&id: &StatementId| {
                    tracer
                        .touched(id, &related)
                        .any(|variable| tracer.conduct.may_change(id, variable))
                };
                let doubtful = others().filter(is_doubtful).collect();
                let needed = needed.without(&plans(test));
                return Self { needed, doubtful };
            }
        }
    }
}

struct Tracer<'a> {
    test: &'a TestBody,
    conduct: Conduct<'a>,
    failing: &'a Statements,
    /// The statements that can run before the failure, but none in a function of the test's own.
    /// With no watched run, the function that the failure is in counts as the test, as a subtest is.
    earlier: Vec<StatementId>,
    /// For each statement, the objects that it reads, and those that it gives to variables.
    objects: Vec<[Vec<Object>; 2]>,
}

impl<'a> Tracer<'a> {
    fn new(test: &'a TestBody, failing: &'a Statements, effects: Option<&'a Effects>) -> Self {
        let (program, mut origins, plans) = (test.program(), HashMap::new(), plans(test));
        let end = match failing.iter().any(|id| is_deferred(test, id)) {
            true => program.ids().next_back(),
            false => end_of_run(test, failing),
        };
        let objects = program.ids().map(|id| {
            let variables = test.variables(id);
            let objects = |variables: &[Variable], origins: &HashMap<_, _>| {
                Vec::from_iter(
                    variables
                        .iter()
                        .map(|variable| (*variable, origins.get(variable).copied())),
                )
            };
            let read = objects(&variables.reads, &origins);
            if program[id].depth == 0
                && matches!(program[id].kind, Kind::Expression | Kind::Declaration)
            {
                // `a += b` may change the object that `a` had.
                let new = variables
                    .writes
                    .iter()
                    .filter(|variable| !variables.reads.contains(variable));
                origins.extend(new.map(|&variable| (variable, id)));
            }
            [read, objects(&variables.writes, &origins)]
        });
        let around_failure: Statements = failing.iter().flat_map(|id| test.ancestors(id)).collect();
        let runs_in_line = |id: StatementId| {
            let function = test.holders(id).next();
            function.is_none_or(|function| effects.is_none() && around_failure.contains(function))
        };
        Self {
            test,
            conduct: Conduct { test, effects },
            failing,
            objects: objects.collect(),
            earlier: program
                .ids()
                .filter(|&id| Some(id) <= end && runs_in_line(id) && !plans.contains(id))
                .collect(),
        }
    }

    /// A function stays whole. So does a block that expects an error, or a `try` that catches one.
    fn with_blocks(&self, mut kept: Statements) -> Statements {
        let (test, program) = (self.test, self.test.program());
        let is_whole = |&id: &StatementId| {
            let is_guard = program[id].kind == Kind::Try || test.expects_error(id);
            let is_function = matches!(program[id].kind, Kind::Expression | Kind::Declaration);
            (is_guard || is_function)
                && !program
                    .subtree(id)
                    .skip(1)
                    .any(|inner| self.failing.contains(inner))
        };
        let whole = Vec::from_iter(kept.iter().filter(is_whole));
        kept.extend(whole.into_iter().flat_map(|id| program.subtree(id)));
        kept
    }

    /// The objects that the kept statements read, and those through which these may change: their
    /// parts, and whatever wraps one that the failing statement reads.
    fn related(&self, kept: &Statements) -> HashSet<Object> {
        let read_by = |statements: &Statements| {
            HashSet::<Object>::from_iter(
                statements
                    .iter()
                    .flat_map(|id| &self.objects[id.index()][0])
                    .copied(),
            )
        };
        let (mut related, mut wrapped) = (read_by(kept), read_by(self.failing));
        for &id in &self.earlier {
            let [read, written] = &self.objects[id.index()];
            // A text leads to an object when it names a file.
            let opens = matches!(self.test.program()[id].kind, Kind::Other | Kind::Try)
                || self
                    .conduct
                    .calls(id)
                    .iter()
                    .any(|call| call.contains("File") || call == "open");
            let leads_on = |(variable, _): &&Object| {
                self.conduct.is_object(id, *variable) || (opens && self.test.is_local(*variable))
            };
            for object in read.iter().filter(leads_on) {
                if wrapped.contains(object) {
                    wrapped.extend(written);
                    related.extend(written);
                } else if related.contains(object)
                    && (opens || self.conduct.takes_part(id, object.0))
                {
                    related.extend(written);
                }
            }
        }
        related
    }

    /// The related objects that a statement names. Fixtures and fields may all be tied together.
    fn touched(
        &self,
        id: StatementId,
        related: &HashSet<Object>,
    ) -> impl Iterator<Item = Variable> {
        let is_related = |object: &&Object| {
            related.contains(object) || (!self.test.is_local(object.0) && object.1.is_none())
        };
        let read = self.objects[id.index()][0]
            .iter()
            .filter(is_related)
            .map(|object| object.0);
        read.filter(move |&variable| self.conduct.is_object(id, variable))
    }

    fn is_needed(&self, id: StatementId, kept: &Statements, related: &HashSet<Object>) -> bool {
        let (test, conduct) = (self.test, &self.conduct);
        let may_change_fixture = |variable| {
            let is_read = |failing| test.variables(failing).reads.contains(&variable);
            conduct.effects.is_none()
                && self.failing.iter().any(is_read)
                && conduct.may_change(id, variable)
        };
        if self.touched(id, related).any(|variable| {
            conduct.effect(id, variable) == Some(Effect::Changed)
                || conduct.may_fill(id, variable)
                || may_change_fixture(variable)
        }) {
            return true;
        }
        if test.program()[id].kind == Kind::Jump {
            let mut around = test
                .ancestors(id)
                .filter(|&id| matches!(test.program()[id].kind, Kind::Loop | Kind::Switch));
            return around.next().is_some_and(|block| kept.contains(block));
        }
        // No statement reads this field, so a helper or the project does.
        let is_for_others = |variable: &Variable| {
            !test.is_local(*variable)
                && test
                    .program()
                    .ids()
                    .all(|other| !test.variables(other).reads.contains(variable))
        };
        let is_check =
            test.expects_error(id) || test.ancestors(id).any(|around| test.expects_error(around));
        let acts = || self.touched(id, related).next().is_some() || conduct.acts_elsewhere(id);
        test.variables(id).writes.iter().any(is_for_others)
            || (!is_check && !self.repeats_failing_helper(id) && conduct.is_act(id) && acts())
    }

    /// A helper from which the failure comes is one that checks.
    fn repeats_failing_helper(&self, id: StatementId) -> bool {
        let helper = |id| {
            let head = self.test.head(id);
            let found = regex::regex!(r"^(?:self\.|this\.)?(\w+)\(").captures(&head)?;
            let has_objects = self
                .test
                .variables(id)
                .reads
                .iter()
                .any(|&variable| self.conduct.is_object(id, variable));
            (self.test.category(id) == Category::Call && !has_objects).then(|| found[1].to_owned())
        };
        let is_failing = |name: String| {
            self.failing
                .iter()
                .any(|other| self.conduct.calls(other).first() == Some(&name))
        };
        helper(id).is_some_and(is_failing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The last statement fails, and `stays` marks the others that it needs.
    #[track_caller]
    fn check(body: &str) {
        let text = format!("test('a', async () => {{\n{body}\n}});\n");
        let test = TestBody::find("a.test.js", text.clone().into(), "a").unwrap();
        let last = test.children(None).last().unwrap();
        let needed = State::read_by(&test, &[last].into_iter().collect(), None).needed;
        for id in test.children(None).filter(|&id| id != last) {
            let line = text.lines().nth(test.program()[id].lines[0] - 1).unwrap();
            assert_eq!(needed.contains(id), line.ends_with("stays"), "{line}");
        }
    }

    #[test]
    fn a_getter_stays_if_it_may_run_a_callback_that_counts() {
        check(
            "let n = 0; // stays
            const lazy = new Lazy(() => n++); // stays
            const other = new Lazy(() => 1);
            expect(other.get()).toBe(1);
            expect(lazy.get()).toBe(0); // stays
            expect(n).toBe(1);
            lazy.reset(); // stays
            assert.equal(lazy.get(), 1); // stays
            expect(n).toBe(2);",
        );
    }

    #[test]
    fn a_spy_from_outside_may_be_run_by_any_object() {
        check(
            "const cell = new Cell(1); // stays
            const stop = watch(() => { cell.get(); }); // stays
            expect(spy).not.toHaveBeenCalled();
            assert.ok(stop);
            cell.set(2); // stays
            expect(spy).toHaveBeenCalledTimes(1);",
        );
    }

    #[test]
    fn a_fixture_may_change_in_a_declaration() {
        check(
            "const order = await shop.order(1); // stays
            const price = shop.getPrice();
            assert.ok(order);
            assert.equal(shop.count(), 1);",
        );
    }
}
