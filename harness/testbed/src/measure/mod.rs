//! Measuring a suite: what each test executes, and which seeded faults it reveals.

mod counting;
mod gcov;
mod mutants;

pub use counting::{Counted, Counter};
pub use gcov::with_coverage;
pub use mutants::Seeder;
