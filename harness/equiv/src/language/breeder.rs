//! Scenarios as the individuals of a genetic search, and the distance over fields that guides it.

use super::ScenarioId;
use crate::error::Result;
use crate::program::Program;
use crate::scenario::Scenario;

pub(crate) trait Breeder {
    /// A random scenario, whose set-up may throw.
    fn draw(&self) -> Option<Scenario>;

    fn mutate(&self, scenario: &Scenario) -> Scenario;

    /// One with the first `count` inputs of `mother`, and the others of `father`.
    fn cross(&self, mother: &Scenario, father: &Scenario, count: usize) -> Scenario;

    /// For each program: how far its receiver and result are from the target's, field by field,
    /// summed over the scenarios.
    fn distances(&self, programs: &[Program], scenarios: &[ScenarioId]) -> Result<Vec<u64>>;

    /// That distance for one program in each new scenario; none where the target does not return.
    fn separations(&self, program: &Program, scenarios: &[Scenario]) -> Result<Vec<Option<u64>>>;

    /// Keeps a scenario, if the target is well-behaved in it.
    fn adopt(&self, scenario: Scenario) -> Result<Option<ScenarioId>>;
}
