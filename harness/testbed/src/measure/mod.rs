//! Measuring a suite: what each test executes, and which seeded faults it reveals.

mod counting;
pub(crate) mod gcov;
pub(crate) mod lcov;
mod mutants;
mod reported;

pub use counting::{Counted, Counter};
pub use gcov::with_coverage;
pub use mutants::Seeder;
pub(crate) use reported::Count;
