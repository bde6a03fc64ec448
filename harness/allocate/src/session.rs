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
    /// The seconds that are left of a time budget, and whether a test did not fit into them.
    seconds: f64,
    has_left_out: bool,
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
        if options.time_budget.is_some() && suite.usual_seconds.is_none() {
            return Err(Error("a time budget needs numbers in the column `seconds` of the table `tests`; `reprise measure` records them for Java and Python".to_owned()));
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
        let budget = options.budget.unwrap_or(usize::MAX).max(suite.required);
        Self {
            suite,
            chooser,
            budget,
            seconds: options
                .time_budget
                .map_or(f64::INFINITY, |it| it.as_secs_f64()),
            has_left_out: false,
            pool: Pool::new(suite),
            order: Vec::new(),
        }
    }

    /// Why no further test may run, if none may.
    pub fn stopped(&self) -> Option<Stopped> {
        if self.pool.len() == 0 {
            Some(if self.has_left_out {
                Stopped::Time
            } else {
                Stopped::Complete
            })
        } else if self.order.len() >= self.budget {
            Some(Stopped::Budget)
        } else {
            reprise_process::interrupted().then_some(Stopped::Interrupted)
        }
    }

    /// The next of the tests that a change puts first.
    pub fn due(&self) -> Option<TestId> {
        self.suite
            .first
            .get(self.suite.test_count() - self.pool.len())
            .copied()
    }

    /// The next choice, which must be recorded before another.
    pub fn choose(&mut self) -> TestId {
        self.due()
            .or_else(|| self.chooser.choose(&self.pool))
            .expect("a strategy chooses while tests are left")
    }

    /// Tells the strategy that a test has run, whoever chose it.
    pub fn record(&mut self, test: TestId, outcome: Outcome) {
        self.pool.remove(test, self.suite.partition(test));
        self.order.push(test);
        self.chooser.learn(test, outcome, &self.pool);
    }

    /// Runs the next choice, unless it must stop. One that does not fit into the time is passed over.
    pub fn step(&mut self, run: impl FnOnce(TestId) -> Outcome) -> Result<(), Stopped> {
        self.stopped().map_or(Ok(()), Err)?;
        let test = self.choose();
        if self.suite.seconds(test) > self.seconds && self.order.len() >= self.suite.required {
            self.has_left_out = true;
            self.record(test, Outcome::Passed);
            self.order.pop();
            return Ok(());
        }
        self.seconds -= self.suite.seconds(test);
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
