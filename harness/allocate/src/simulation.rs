//! Orders of tests that run no code: against a fault table, or with no outcomes at all.

use reprise_trial::Stopped;
use serde::Serialize;

use crate::growth::Growth;
use crate::oracle::Oracle;
use crate::session::Session;
use crate::strategy::{Fixed, Outcome};
use crate::suite::TestId;
use crate::{Error, Faults, Options, Profile, Strategy, Suite};

/// Tests in the order to run them.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Order {
    /// Their names.
    pub order: Vec<String>,
    /// Why the list ends.
    pub stopped: Stopped,
}

/// What a strategy achieved against a fault table.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Simulation {
    /// The tests that ran.
    pub order: Vec<String>,
    /// The reliability after each of them.
    pub reliability: Vec<f64>,
    /// The reliability before the first.
    pub initial_reliability: f64,
    /// After how many tests the reliability was 1, if it got there.
    pub tests_to_max_reliability: Option<usize>,
    /// After how many tests every entity that the suite can run had run, if it got there.
    pub tests_to_full_coverage: Option<usize>,
    /// How many faults the tests revealed.
    pub faults_revealed: usize,
    /// The mean reliability after 1, 2, … tests, up to the size of the suite.
    pub area: f64,
    /// The average share of faults detected, if all were.
    pub apfd: Option<f64>,
    /// Why the run ended.
    pub stopped: Stopped,
    /// Doubts about the result.
    pub warnings: Vec<String>,
}

/// Orders the tests as if each were to pass.
pub fn order(suite: &Suite, profile: &Profile, options: &Options) -> Result<Order, Error> {
    let mut session = Session::new(suite, profile, options)?;
    let stopped = loop {
        if let Err(stopped) = session.step(|_| Outcome::Passed) {
            break stopped;
        }
    };
    Ok(Order {
        order: session.names(),
        stopped,
    })
}

/// Runs a strategy to the end of its budget. A test fails if it reveals a remaining fault, which
/// then counts as fixed. `faults` and `profile` must be those of `suite`.
pub fn simulate(
    suite: &Suite,
    faults: &Faults,
    profile: &Profile,
    options: &Options,
) -> Result<Simulation, Error> {
    let mut run = Replay::start(suite, faults, profile, options)?;
    let stopped = run.until(|_| false);
    Ok(Simulation {
        order: run.session.names(),
        reliability: run.growth.curve[1..].to_vec(),
        initial_reliability: run.growth.after(0),
        tests_to_max_reliability: run.growth.tests_to_max,
        tests_to_full_coverage: run.tests_to_full_coverage,
        faults_revealed: run.growth.revealed(),
        area: run.growth.area(),
        apfd: run.growth.apfd(),
        stopped,
        warnings: run.warnings,
    })
}

/// A strategy, and the fault table that answers for the tests which it runs.
pub(crate) struct Replay<'a> {
    suite: &'a Suite,
    session: Session<'a>,
    is_covered: Vec<bool>,
    uncovered: usize,
    pub growth: Growth<'a>,
    pub tests_to_full_coverage: Option<usize>,
    pub warnings: Vec<String>,
}

impl<'a> Replay<'a> {
    pub fn start(
        suite: &'a Suite,
        faults: &'a Faults,
        profile: &'a Profile,
        options: &'a Options,
    ) -> Result<Self, Error> {
        let mut warnings = Vec::new();
        let session = if options.strategy == Strategy::Oracle {
            let oracle = Oracle::new(suite, faults, profile);
            warnings
                .extend((!oracle.is_exact).then(|| {
                    "the oracle's search was cut short, so fewer tests may do".to_owned()
                }));
            Session::with(Box::new(oracle.order), suite, options)
        } else {
            Session::new(suite, profile, options)?
        };
        Ok(Self {
            warnings,
            ..Self::with(session, suite, faults, profile)
        })
    }

    /// Runs the tests in a given order.
    pub fn of(
        order: Vec<TestId>,
        suite: &'a Suite,
        faults: &'a Faults,
        profile: &Profile,
        options: &Options,
    ) -> Self {
        Self::with(
            Session::with(Box::new(Fixed::new(order)), suite, options),
            suite,
            faults,
            profile,
        )
    }

    fn with(session: Session<'a>, suite: &'a Suite, faults: &'a Faults, profile: &Profile) -> Self {
        Self {
            suite,
            session,
            is_covered: vec![false; suite.spectra.entities()],
            uncovered: suite
                .spectra
                .tests_running
                .iter()
                .filter(|&&tests| tests > 0)
                .count(),
            growth: Growth::new(suite, faults, profile),
            tests_to_full_coverage: None,
            warnings: Vec::new(),
        }
    }

    /// Runs tests until there is `enough`, or none may run.
    pub fn until(&mut self, enough: impl Fn(&Self) -> bool) -> Stopped {
        while !enough(self) {
            if let Err(stopped) = self.session.step(|test| self.growth.run(test)) {
                return stopped;
            }
            self.cover_last();
        }
        Stopped::Complete
    }

    fn cover_last(&mut self) {
        let Some(&test) = self.session.order.last().filter(|_| self.uncovered > 0) else {
            return;
        };
        for count in self.suite.spectra.of(test) {
            self.uncovered -= usize::from(!std::mem::replace(
                &mut self.is_covered[count.entity as usize],
                true,
            ));
        }
        self.tests_to_full_coverage = (self.uncovered == 0).then_some(self.session.order.len());
    }
}
