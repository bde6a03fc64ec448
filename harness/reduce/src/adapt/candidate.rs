//! One variant on one lane: the likeliest failure first, then the other tests.

use reprise_syntax::Statements;
use reprise_testbed::{Run, TestId, Testbed, Until};

/// A variant, and the tests that it gets in a warm worker and then the plain way.
pub(super) struct Candidate<'a> {
    pub testbed: &'a Testbed,
    pub lane: usize,
    pub variant: &'a Statements,
    pub changed: Statements,
    pub warm: Option<Vec<TestId>>,
    pub plain: Option<Vec<TestId>>,
}

impl Candidate<'_> {
    pub fn run(&self) -> Result<Run, reprise_testbed::Error> {
        let Self {
            testbed,
            lane,
            variant,
            ..
        } = *self;
        let warm = match self.warm.as_deref() {
            None => Run::Ran(Vec::new()),
            Some([]) => testbed.compile(lane, variant, &self.changed)?,
            Some([likeliest, others @ ..]) => {
                let first = testbed.run_warm(lane, variant, &[*likeliest], Until::FirstFailure)?;
                if first.passed() {
                    first.and(testbed.run_warm(lane, variant, others, Until::FirstFailure)?)
                } else {
                    first
                }
            }
        };
        match &self.plain {
            Some(tests) if warm.passed() => {
                let plain = testbed.run_plain(lane, variant, tests)?;
                Ok(if plain.passed() { warm } else { plain })
            }
            _ => Ok(warm),
        }
    }
}
