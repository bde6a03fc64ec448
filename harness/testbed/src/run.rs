//! What came of running tests on a variant.

use std::time::Duration;

use indexmap::IndexMap;
use reprise_syntax::Statements;

use crate::{Ending, TestId};

/// How a test ended.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Verdict {
    /// It was skipped, or did not run at all.
    #[default]
    Skipped,
    /// It ran and passed.
    Passed,
    /// It failed, hung or ended its process, with this message.
    Failed(String),
}

/// When a run of several tests ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Until {
    /// As soon as one has not passed.
    FirstFailure,
    /// When all have run.
    End,
}

/// One test's part of a run.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TestResult {
    /// How it ended.
    pub verdict: Verdict,
    /// The statements that it ran. Only a warm run knows them.
    pub reach: Statements,
    pub(crate) steps: u64,
    /// From its start to its end. Only a warm run knows it.
    pub(crate) time: Duration,
    /// How it ended in full, where the toolchain tells more than the verdict.
    pub(crate) ending: Option<Box<Ending>>,
}

impl TestResult {
    /// Whether it ran and passed.
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Passed
    }
}

impl From<Verdict> for TestResult {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            ..Self::default()
        }
    }
}

/// The result of trying a variant.
#[derive(Debug, Clone)]
pub enum Run {
    /// The variant does not build.
    Unbuildable {
        /// What the compiler or the build said.
        log: String,
        /// The number of the function body that is at fault, if that is known.
        body: Option<usize>,
    },
    /// The results of the tests that were asked for. A run that stopped at a failure has only
    /// those of the tests that ran.
    Ran(Vec<(TestId, TestResult)>),
}

impl Run {
    /// Whether the variant built and every test passed.
    pub fn passed(&self) -> bool {
        matches!(self, Self::Ran(results) if results.iter().all(|(_, result)| result.passed()))
    }

    /// This run and a later one of other tests, as one.
    pub fn and(self, later: Self) -> Self {
        match (self, later) {
            (Self::Ran(first), Self::Ran(second)) => Self::Ran([first, second].concat()),
            (Self::Ran(_), unbuildable) | (unbuildable, _) => unbuildable,
        }
    }

    /// The tests that did not pass, unless the variant did not build.
    pub fn failed(&self) -> Option<Vec<TestId>> {
        let Self::Ran(results) = self else {
            return None;
        };
        Some(
            results
                .iter()
                .filter(|(_, result)| !result.passed())
                .map(|(test, _)| *test)
                .collect(),
        )
    }
}

/// Results by the name of their test.
#[derive(Debug, Clone, Default)]
pub(crate) struct Results(pub IndexMap<String, TestResult>);

impl Results {
    /// Several runs under one name, as of a parameterised test, fail if one does.
    pub fn add(&mut self, name: String, result: impl Into<TestResult>) {
        let (result, known) = (result.into(), self.0.entry(name).or_default());
        known.reach.add_all(&result.reach);
        known.time += result.time;
        known.steps = known.steps.max(result.steps);
        if result.verdict != Verdict::Skipped && !matches!(known.verdict, Verdict::Failed(_)) {
            (known.verdict, known.ending) = (result.verdict, result.ending);
        } else if known.verdict == Verdict::Skipped {
            known.ending = result.ending;
        }
    }

    pub fn extend(&mut self, other: Self) {
        other
            .0
            .into_iter()
            .for_each(|(name, result)| self.add(name, result));
    }

    pub fn failure(&self) -> Option<&str> {
        self.0.values().find_map(|result| match &result.verdict {
            Verdict::Failed(message) => Some(message.as_str()),
            _ => None,
        })
    }
}
