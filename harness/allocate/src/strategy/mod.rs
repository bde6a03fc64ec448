//! The strategies. Each is built from [`Knowledge`], which holds no faults, and learns an outcome
//! only through [`Chooser::learn`].

mod adaptive;
mod additional;
mod covrel;
mod fixed;
mod hedged;
mod operational;
pub(crate) mod rank;

pub(crate) use self::fixed::Fixed;
use crate::pool::Pool;
use crate::random::{Purpose, Random, generator};
use crate::suite::{Count, TestId};
use crate::{Error, Options, Profile, Strategy, Suite};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Passed,
    Failed,
}

/// All that is known before a test has run.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge<'a> {
    pub suite: &'a Suite,
    pub profile: &'a Profile,
    pub options: &'a Options,
}

impl Knowledge<'_> {
    fn random(self) -> Random {
        generator(self.options.seed, Purpose::Strategy)
    }

    /// Whether time is what is scarce, and not the number of tests.
    fn counts_time(self) -> bool {
        self.options.time_budget.is_some() || !self.suite.first.is_empty()
    }

    fn times(self, count: &Count) -> u32 {
        if self.options.counts { count.times } else { 1 }
    }
}

pub(crate) trait Chooser {
    /// One of the tests in `pool`, unless it is empty.
    fn choose(&mut self, pool: &Pool) -> Option<TestId>;

    /// A test has run and left `pool`. It need not be one that was chosen here.
    fn learn(&mut self, _test: TestId, _outcome: Outcome, _pool: &Pool) {}
}

pub(crate) fn chooser(known: Knowledge<'_>) -> Result<Box<dyn Chooser + '_>, Error> {
    Ok(match known.options.strategy {
        Strategy::Oracle => {
            return Err(Error(
                "the oracle works only against a fault table".to_owned(),
            ));
        }
        Strategy::Adaptive => Box::new(adaptive::Adaptive::new(known, false)),
        Strategy::Hedged => Box::new(hedged::Hedged::new(known)),
        Strategy::Operational => Box::new(operational::Operational::new(known)),
        Strategy::Random => Box::new(Fixed::random(known)),
        strategy if known.suite.criterion().is_none() => {
            return Err(Error(format!(
                "`{strategy}` needs a table such as spectra-branch.csv; `reprise measure` records them"
            )));
        }
        Strategy::Covrel => Box::new(covrel::Covrel::new(known)),
        Strategy::GreedyTotal => Box::new(Fixed::greedy_total(known)),
        Strategy::GreedyAdditional => Box::new(additional::GreedyAdditional::new(known)),
    })
}
