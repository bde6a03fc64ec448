//! The runs of the unchanged project: which tests pass, which flake, and what each reaches.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use indexmap::IndexSet;
use reprise_syntax::Statements;

use crate::lanes::spread;
use crate::run::Results;
use crate::suite::group_of;
use crate::test_worker::Order;
use crate::toolchain::Listing;
use crate::{Error, Run, Standing, Test, TestId, Testbed, Verdict};

/// The time for running tests one by one: this many times that of the groups, and this much more.
const ISOLATION_BUDGET: (u32, Duration) = (5, Duration::from_secs(20));
/// A group that reaches no target is run again, to find flaky tests, only if it is this quick.
const QUICK: Duration = Duration::from_millis(200);

/// A single test gets one part in this many of the time that a build with all its tests may take.
const SHARE_OF_ONE_TEST: u32 = 10;

/// A warm run of a whole group.
struct GroupRun {
    results: Results,
    time: Duration,
}

impl Testbed {
    /// Fills in the suite.
    pub(crate) fn survey(&mut self, listing: Listing, limit: Duration) -> Result<(), Error> {
        let (plain, groups) = match listing {
            Listing::Named(groups) => (None, groups),
            Listing::Ran(results) => {
                // A failure of a whole group says that none of its tests can run.
                let ran = results.0.iter().filter(|(name, result)| {
                    result.passed()
                        || (result.verdict != Verdict::Skipped && group_of(name) != *name)
                });
                let groups: IndexSet<_> = ran.map(|(name, _)| group_of(name).to_owned()).collect();
                (Some(results), groups.into_iter().collect())
            }
        };
        self.is_warm = self.has_worker()? && self.probes_compile()?;
        let started = Instant::now();
        let warm = if self.is_warm {
            self.run_groups(&groups, limit / SHARE_OF_ONE_TEST)?
        } else {
            Vec::new()
        };
        let has_own_way = plain.is_some();
        let first = match plain {
            Some(results) => results,
            None if self.is_warm => {
                Results(warm.iter().flat_map(|run| run.results.0.clone()).collect())
            }
            None => self.run_groups_plainly(&groups, limit)?,
        };
        if !has_own_way {
            self.plain_time += started.elapsed().max(warm.iter().map(|run| run.time).sum());
        }
        for (name, result) in first.0 {
            let standing = match result.verdict {
                Verdict::Passed => Standing::PassesPlainly,
                Verdict::Skipped => Standing::Skipped,
                Verdict::Failed(message) => Standing::Fails(message),
            };
            let test = Test {
                name: name.clone(),
                standing,
                reach: result.reach,
                needs_suite: false,
                steps: 0,
                time: Duration::ZERO,
            };
            self.suite.0.insert(name, test);
        }
        // What a test reaches is of interest even if it fails.
        for (name, result) in warm.iter().flat_map(|run| &run.results.0) {
            if let Some(test) = self.suite.0.get_mut(name) {
                test.reach.add_all(&result.reach);
            }
        }
        self.isolate(&warm)?;
        self.settle_doubts(has_own_way)?;
        self.check_suite()
    }

    fn probes_compile(&mut self) -> Result<bool, Error> {
        let cause = match self.in_worker(0, |worker| {
            worker.load(&self.program, &Statements::default())
        }) {
            Ok(Some(Run::Unbuildable { log, .. })) => log,
            Err(Error::Worker(error)) => error.to_string(),
            other => return other.map(|_| true),
        };
        self.warnings.push(format!("the warm worker cannot take the targets, so every candidate gets a plain build, which is slow: {cause}"));
        Ok(false)
    }

    fn run_groups(&self, groups: &[String], limit: Duration) -> Result<Vec<GroupRun>, Error> {
        spread(groups, self.lanes(), |lane, group| {
            self.run_unchanged(lane, group, Vec::new(), limit)
        })
    }

    fn run_unchanged(
        &self,
        lane: usize,
        group: &str,
        names: Vec<String>,
        time: Duration,
    ) -> Result<GroupRun, Error> {
        if reprise_process::interrupted() {
            return Err(Error::Interrupted);
        }
        self.in_worker(lane, |worker| {
            worker.load(&self.program, &Statements::default())?;
            let started = Instant::now();
            let results = worker.run(Order::unbounded(group, names, time))?;
            Ok(GroupRun {
                results,
                time: started.elapsed(),
            })
        })
    }

    /// Runs each test alone. Then what it reaches includes the initialisers and the caches that an
    /// earlier test would have filled, and a test that needs an earlier one shows.
    fn isolate(&mut self, warm: &[GroupRun]) -> Result<(), Error> {
        let together: Duration = warm.iter().map(|run| run.time).sum();
        let deadline = Instant::now() + together * ISOLATION_BUDGET.0 + ISOLATION_BUDGET.1;
        for GroupRun { results, time } in warm {
            let reach: Statements = results
                .0
                .values()
                .flat_map(|result| result.reach.iter())
                .collect();
            let steps = results.0.values().map(|result| result.steps).sum();
            let passed = results.0.iter().filter(|(_, result)| result.passed());
            let known = passed.filter_map(|(name, result)| Some((self.suite.find(name)?, result)));
            let passed: Vec<_> = known.filter(|(id, _)| self.suite[*id].passes()).collect();
            let Some(group) = passed
                .first()
                .map(|(id, _)| self.suite[*id].group().to_owned())
            else {
                continue;
            };
            let limit = *time * 5 + Duration::from_secs(10);
            let again = reach.is_empty() && *time < QUICK;
            let again = again
                .then(|| self.run_unchanged(0, &group, Vec::new(), limit))
                .transpose()?;
            for (id, first) in passed {
                let name = self.suite[id].name.clone();
                let alone = !reach.is_empty() && Instant::now() < deadline;
                let alone = alone
                    .then(|| self.run_unchanged(0, &group, vec![name.clone()], limit))
                    .transpose()?;
                let second = alone
                    .as_ref()
                    .or(again.as_ref())
                    .map(|run| run.results.0.get(&name).cloned().unwrap_or_default());
                let test = &mut self.suite.0[id.0];
                (test.time, test.steps) = (
                    *time,
                    second
                        .as_ref()
                        .map_or(steps, |second| second.steps.max(first.steps)),
                );
                test.reach = second
                    .as_ref()
                    .map_or(&reach, |second| &second.reach)
                    .clone();
                test.reach.add_all(&first.reach);
                if second.is_none_or(|second| second.passed()) {
                    test.standing = Standing::Passes;
                }
            }
            // A test that failed at first and has passed here is flaky.
            for (name, _) in results.0.iter().filter(|(_, result)| result.passed()) {
                if let Some(test) = self
                    .suite
                    .0
                    .get_mut(name)
                    .filter(|test| matches!(test.standing, Standing::Fails(_)))
                {
                    test.standing = Standing::Flaky;
                }
            }
        }
        Ok(())
    }

    /// Runs tests plainly, twice, if no warm run has confirmed the first: they may be flaky, or may
    /// have failed only for the probes.
    fn settle_doubts(&mut self, has_own_way: bool) -> Result<(), Error> {
        let is_doubtful = |test: &Test| match test.standing {
            Standing::PassesPlainly => true,
            Standing::Fails(_) => !has_own_way && !test.reach.is_empty(),
            _ => false,
        };
        let groups: HashSet<_> = self
            .suite
            .0
            .values()
            .filter(|test| is_doubtful(test))
            .map(Test::group)
            .collect();
        let is_needed =
            |test: &Test| groups.contains(test.group()) && (test.passes() || is_doubtful(test));
        let tests: Vec<TestId> = self
            .suite
            .ids()
            .filter(|&id| is_needed(&self.suite[id]))
            .collect();
        if tests.is_empty() {
            return Ok(());
        }
        let mut passes = self.passes_in_two_runs(&tests)?;
        let never_alone = |id: &TestId| {
            has_own_way && passes[id.0] == 0 && self.suite[*id].standing == Standing::PassesPlainly
        };
        let dependent = Vec::from_iter(tests.iter().copied().filter(never_alone));
        if !dependent.is_empty() {
            dependent
                .iter()
                .for_each(|id| self.suite.0[id.0].needs_suite = true);
            let with_suite = self.passes_in_two_runs(&dependent)?;
            dependent
                .iter()
                .for_each(|id| passes[id.0] = with_suite[id.0]);
        }
        for (test, passes) in self
            .suite
            .0
            .values_mut()
            .zip(passes)
            .filter(|(test, _)| is_doubtful(test))
        {
            if passes == 2 {
                test.standing = Standing::PassesPlainly;
            } else if passes == 1 || test.passes() {
                test.standing = Standing::Flaky;
            }
        }
        Ok(())
    }

    /// How often each test of the suite passes, of these.
    fn passes_in_two_runs(&self, tests: &[TestId]) -> Result<Vec<usize>, Error> {
        let mut passes = vec![0; self.suite.0.len()];
        for _ in 0..2 {
            match self.run_plain(0, &Statements::default(), tests)? {
                Run::Ran(results) => results
                    .iter()
                    .for_each(|(id, result)| passes[id.0] += usize::from(result.passed())),
                Run::Unbuildable { log, .. } => {
                    return Err(Error::Setup(format!(
                        "the unchanged project was tested once, but failed when tested again:\n{log}"
                    )));
                }
            }
        }
        Ok(passes)
    }

    fn check_suite(&mut self) -> Result<(), Error> {
        let tests = || self.suite.0.values();
        if !tests().any(Test::passes) {
            let failure = tests().find_map(|test| match &test.standing {
                Standing::Fails(message) => Some(format!("{} fails: {message}", test.name)),
                Standing::Flaky => Some(format!("{} is flaky", test.name)),
                _ => None,
            });
            return Err(match failure {
                Some(failure) => {
                    Error::Setup(format!("no test passes, before any change; {failure}"))
                }
                None => Error::NoTests(
                    "check the project's folder, and --tests if you gave it".to_owned(),
                ),
            });
        }
        if self.is_warm && !tests().any(|test| test.standing == Standing::Passes) {
            self.is_warm = false;
            self.warnings.push("no test passes in the warm worker, so every candidate gets a plain build, which is slow".to_owned());
        }
        Ok(())
    }
}
