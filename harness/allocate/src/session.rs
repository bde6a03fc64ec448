//! A strategy at work: it proposes a test, and hears the outcome only once that test has run.

use reprise_trial::Stopped;

use crate::pool::Pool;
use crate::strategy::{self, Chooser, Knowledge, Outcome};
use crate::suite::TestId;
use crate::{Error, Options, Profile, Suite};

pub(crate) struct Session<'a> {
    suite: &'a Suite,
    chooser: Box<dyn Chooser + 'a>,
    budget: usize,
    pub pool: Pool,
    /// The tests that have run.
    pub order: Vec<TestId>,
}

impl<'a> Session<'a> {
    pub fn new(
        suite: &'a Suite,
        profile: &'a Profile,
        options: &'a Options,
    ) -> Result<Self, Error> {
        options.check().map_err(|problem| Error(problem.message))?;
        if profile.probabilities.len() != suite.partitions.len() {
            return Err(Error("the profile was made for another suite".to_owned()));
        }
        Ok(Self::with(
            strategy::chooser(Knowledge {
                suite,
                profile,
                options,
            })?,
            suite,
            options,
        ))
    }

    pub fn with(chooser: Box<dyn Chooser + 'a>, suite: &'a Suite, options: &Options) -> Self {
        let budget = options.budget.unwrap_or(usize::MAX);
        Self {
            suite,
            chooser,
            budget,
            pool: Pool::new(suite),
            order: Vec::new(),
        }
    }

    /// Why no further test may run, if none may.
    pub fn stopped(&self) -> Option<Stopped> {
        if self.pool.len() == 0 {
            Some(Stopped::Complete)
        } else if self.order.len() >= self.budget {
            Some(Stopped::Budget)
        } else {
            reprise_process::interrupted().then_some(Stopped::Interrupted)
        }
    }

    /// The strategy's choice, which must be recorded before the next.
    pub fn choose(&mut self) -> TestId {
        self.chooser
            .choose(&self.pool)
            .expect("a strategy chooses while tests are left")
    }

    /// Tells the strategy that a test has run, whoever chose it.
    pub fn record(&mut self, test: TestId, outcome: Outcome) {
        self.pool.remove(test, self.suite.partition(test));
        self.order.push(test);
        self.chooser.learn(test, outcome, &self.pool);
    }

    /// Runs the strategy's next choice, unless it must stop.
    pub fn step(&mut self, run: impl FnOnce(TestId) -> Outcome) -> Result<(), Stopped> {
        self.stopped().map_or(Ok(()), Err)?;
        let test = self.choose();
        self.record(test, run(test));
        Ok(())
    }

    pub fn names(&self) -> Vec<String> {
        self.order
            .iter()
            .map(|&test| self.suite.name(test).to_owned())
            .collect()
    }
}
