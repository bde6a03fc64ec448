//! The oracle of an adaptation: a variant is acceptable if it builds and the retained tests pass.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use reprise_syntax::{StatementId, Statements};
use reprise_testbed::{Run, Standing, TestId, Testbed, Until};

use super::Options;
use super::candidate::Candidate;
use super::memory::{Memory, Rejection, felt};
use crate::Progress;
use crate::search::{Deadline, Halt, Oracle};

/// A search that has lasted this long is worth the start of more workers.
const WORTH_MORE_LANES: Duration = Duration::from_secs(5);

/// What a failed confirmation has taught: checks that every candidate gets from then on.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Distrust {
    /// Tests to run warm, whatever they seem to reach.
    pub always: BTreeSet<TestId>,
    /// If present, a plain build and these tests follow each warm acceptance.
    pub plainly: Option<BTreeSet<TestId>>,
}

pub(super) struct Judge<'a> {
    testbed: &'a Testbed,
    progress: &'a dyn Fn(Progress),
    is_plain: bool,
    started: Instant,
    pub deadline: Deadline,
    pub retained: Vec<TestId>,
    pub distrust: Distrust,
    memory: Memory,
    /// Candidates judged, from memory too.
    pub evaluations: usize,
    /// Candidates that were compiled or run.
    pub executions: usize,
    /// For each test, all that it has reached in any accepted variant.
    reach: Vec<Statements>,
    /// For each body, the test that last rejected a change to it.
    last_failure: HashMap<usize, TestId>,
    failures: Vec<usize>,
}

impl<'a> Judge<'a> {
    pub fn new(
        testbed: &'a Testbed,
        retained: &[TestId],
        options: &Options,
        progress: &'a dyn Fn(Progress),
    ) -> Self {
        let (suite, started) = (testbed.suite(), Instant::now());
        Self {
            testbed,
            progress,
            is_plain: options.plain || !testbed.is_warm(),
            started,
            deadline: Deadline::after(options.time_limit),
            retained: retained.to_vec(),
            distrust: Distrust::default(),
            memory: Memory::default(),
            evaluations: 0,
            executions: 0,
            reach: suite.ids().map(|id| suite[id].reach.clone()).collect(),
            last_failure: HashMap::new(),
            failures: vec![0; suite.ids().count()],
        }
    }

    /// Those of `tests` that do not pass on `variant`. They are expected to pass on `base`.
    pub fn failing(
        &mut self,
        tests: &[TestId],
        base: &Statements,
        variant: &Statements,
    ) -> Result<Vec<TestId>, Halt> {
        self.deadline.check()?;
        let felt = felt(self.testbed.program(), &variant.without(base));
        let may_fail = |test: &TestId| {
            self.is_plain || !self.is_warm(*test) || self.reach[test.index()].meets(&felt)
        };
        let tests: Vec<_> = tests.iter().copied().filter(may_fail).collect();
        if tests.is_empty() {
            return Ok(tests);
        }
        let run = if self.is_plain || !tests.iter().all(|&test| self.is_warm(test)) {
            self.testbed.run_plain(0, variant, &tests)?
        } else {
            self.testbed.run_warm(0, variant, &tests, Until::End)?
        };
        self.learn_reach(&run);
        Ok(run.failed().unwrap_or(tests))
    }

    /// No longer asks these tests, and forgets what was rejected for their sake.
    pub fn set_aside(&mut self, tests: &[TestId]) {
        self.retained.retain(|test| !tests.contains(test));
        if let Some(plainly) = &mut self.distrust.plainly {
            plainly.retain(|test| !tests.contains(test));
        }
        self.memory = Memory::default();
    }

    fn is_warm(&self, test: TestId) -> bool {
        self.testbed.suite()[test].standing == Standing::Passes
    }

    /// The retained tests that can feel a change, the likeliest to fail first.
    fn selection(&self, changed: &Statements) -> Vec<TestId> {
        let program = self.testbed.program();
        let felt = felt(program, changed);
        let can_feel = |test: &TestId| {
            self.reach[test.index()].meets(&felt) || self.distrust.always.contains(test)
        };
        let mut tests: Vec<_> = self
            .retained
            .iter()
            .copied()
            .filter(|test| self.is_warm(*test) && can_feel(test))
            .collect();
        let recent: BTreeSet<_> = changed
            .iter()
            .filter_map(|id| self.last_failure.get(&program[id].body))
            .collect();
        tests.sort_by_key(|test| {
            std::cmp::Reverse((recent.contains(test), self.failures[test.index()]))
        });
        tests
    }

    fn learn_reach(&mut self, run: &Run) {
        if let Run::Ran(results) = run {
            results
                .iter()
                .for_each(|(test, result)| self.reach[test.index()].add_all(&result.reach));
        }
    }

    fn learn_rejection(&mut self, variant: Statements, step: &[StatementId], run: &Run) {
        let (program, suite) = (self.testbed.program(), self.testbed.suite());
        let why = match run {
            Run::Unbuildable { body, .. } => body.map_or(Rejection::Unexplained, Rejection::Body),
            Run::Ran(results) => {
                let Some((test, failure)) = results.iter().find(|(_, result)| !result.passed())
                else {
                    return;
                };
                self.failures[test.index()] += 1;
                self.last_failure
                    .extend(step.iter().map(|&id| (program[id].body, *test)));
                // Earlier tests of the group may have left the state that made this one fail.
                let group = results
                    .iter()
                    .filter(|(other, _)| suite[*other].group() == suite[*test].group());
                let mut reach = self.reach[test.index()].clone();
                group.for_each(|(_, result)| reach.add_all(&result.reach));
                // A plain run, or one that was cut off, does not say what it reached.
                let is_known = !failure.reach.is_empty() && !self.distrust.always.contains(test);
                if is_known {
                    Rejection::Reached(reach)
                } else {
                    Rejection::Unexplained
                }
            }
        };
        self.memory.remember(program, variant, step, why);
    }

    /// Tries the candidates side by side, a lane for each.
    fn execute(
        &self,
        base: &Statements,
        variants: &[(usize, Statements)],
    ) -> Vec<Result<Run, reprise_testbed::Error>> {
        let mut candidates = variants.iter().enumerate().map(|(lane, (_, variant))| {
            let changed = variant.without(base);
            let warm = (!self.is_plain).then(|| self.selection(&changed));
            let distrusted = || {
                self.distrust
                    .plainly
                    .as_ref()
                    .map(|tests| tests.iter().copied().collect())
            };
            let plain = if self.is_plain {
                Some(self.retained.clone())
            } else {
                distrusted()
            };
            Candidate {
                testbed: self.testbed,
                lane,
                variant,
                changed,
                warm,
                plain,
            }
        });
        let first = candidates.next();
        std::thread::scope(|scope| {
            let others: Vec<_> = candidates
                .map(|candidate| scope.spawn(move || candidate.run()))
                .collect();
            let others = others
                .into_iter()
                .map(|thread| thread.join().expect("a lane does not panic"));
            first.iter().map(Candidate::run).chain(others).collect()
        })
    }
}

impl Oracle for Judge<'_> {
    fn first_accepted(
        &mut self,
        base: &Statements,
        candidates: &[&[StatementId]],
    ) -> Result<Option<usize>, Halt> {
        let program = self.testbed.program();
        let (before, mut next) = (self.evaluations, 0);
        while next < candidates.len() {
            self.deadline.check()?;
            let lanes = if self.started.elapsed() < WORTH_MORE_LANES {
                1
            } else {
                self.testbed.lanes()
            };
            let variants = (next..candidates.len())
                .map(|number| (number, program.removing(base, candidates[number])));
            let unknown = variants.filter(|(number, variant)| {
                !self.memory.rejects(program, variant, candidates[*number])
            });
            let variants: Vec<_> = unknown.take(lanes).collect();
            next = variants
                .last()
                .map_or(candidates.len(), |(number, _)| number + 1);
            self.executions += variants.len();
            let runs = self.execute(base, &variants);
            let mut accepted = None;
            for ((number, variant), run) in variants.into_iter().zip(runs) {
                let run = run?;
                if !run.passed() {
                    self.learn_rejection(variant, candidates[number], &run);
                } else if accepted.is_none() {
                    self.learn_reach(&run);
                    accepted = Some(number);
                }
            }
            self.evaluations = before + accepted.map_or(next, |number| number + 1);
            (self.progress)(Progress::Searching {
                evaluations: self.evaluations,
                removed: base.len(),
            });
            if accepted.is_some() {
                return Ok(accepted);
            }
        }
        Ok(None)
    }
}
