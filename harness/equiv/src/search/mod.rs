//! The two phases of Goffi, Gorla, Mattavelli, Pezzè and Tonella, "Search-based Synthesis of
//! Equivalent Method Sequences", FSE 2014. A search proposes candidates that agree with the target
//! on the scenarios so far, and the [`Judge`] looks for a counterexample to each.

mod confirmation;
mod enumerative;
mod evolution;
mod genetic;
mod judge;
mod minimise;
mod results;
mod rounds;
mod sbes;
mod sequences;
mod task;
#[cfg(test)]
mod tests;

pub(crate) use confirmation::Confirmed;
pub(crate) use enumerative::Enumerative;
use genetic::Genetic;
use judge::{FIRST_SCENARIOS, Judge, Ruling};
pub(crate) use results::Found;
pub(crate) use rounds::run_rounds;
use sbes::Sbes;
pub(crate) use task::Task;

use reprise_trial::Stopped;

use crate::error::Result;

/// A way to synthesise candidates. After its results have been refuted, it is run again and goes on.
pub(crate) trait Synthesis {
    fn run(&mut self, task: &mut Task) -> Result<Stopped>;

    /// If so, its results are reported with no attack of ours.
    fn seeks_own_counterexamples(&self) -> bool {
        false
    }
}
