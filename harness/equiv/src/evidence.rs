//! Scenarios as the evidence for a verdict.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::jvm::Jvm;
use crate::lab::Lab;
use crate::language::ScenarioId;
use crate::scenario::{Generator, Pool, Scenario};

const MOST_ROUNDS: usize = 8;

/// Calls with extreme numbers can be slow. The fuzzer, which bounds them, has many more.
const MOST_EXTREMES: usize = 10;

/// Distinct scenarios in one JVM.
pub(crate) struct Evidence {
    pub pool: Pool,
    /// Those in which the target returns or throws. Small ones come first: they are quick, and make
    /// small counterexamples.
    pub usable: Vec<ScenarioId>,
    known: FxHashMap<Scenario, ScenarioId>,
}

impl Evidence {
    pub fn new(jvm: &Rc<Jvm>) -> Self {
        Self {
            pool: Pool::new(jvm),
            usable: Vec::new(),
            known: FxHashMap::default(),
        }
    }

    /// Draws scenarios until the target has returned in about `more` new ones, and returns those drawn.
    pub fn draw(
        &mut self,
        lab: &Lab,
        generator: &mut Generator,
        more: usize,
    ) -> Result<Vec<Scenario>> {
        let (wanted, earlier) = (self.returning().len() + more, self.pool.next_id());
        let mut extremes = 0..MOST_EXTREMES;
        for round in 0..MOST_ROUNDS {
            let (returning, tried) = (self.returning().len(), self.known.len());
            if returning >= wanted
                || returning > 0 && round > 1 && lab.clock.should_stop().is_some()
            {
                break;
            }
            // A small first round finds an unruly target before it has cost much.
            let count = if round == 0 {
                40
            } else {
                (wanted - returning) * (tried + 1) / (returning + 1) + 10
            };
            let mut drawn = generator.draw(count.min(wanted))?;
            drawn.retain(|scenario| !scenario.is_extreme(&lab.tables) || extremes.next().is_some());
            self.add(drawn)?;
            self.pool.refuse_unruly(lab)?;
            let exhausted = round > 0 && self.known.len() - tried < count.min(wanted) / 20;
            if exhausted && returning > 0 {
                break;
            }
        }
        let drawn = self.usable.iter().filter(|id| id.0 >= earlier.0);
        Ok(drawn.map(|id| self.pool.scenario(*id).clone()).collect())
    }

    /// The id of each scenario, if it is usable.
    pub fn add(&mut self, scenarios: Vec<Scenario>) -> Result<Vec<Option<ScenarioId>>> {
        let new: indexmap::IndexSet<_> = scenarios
            .iter()
            .filter(|scenario| !self.known.contains_key(scenario))
            .cloned()
            .collect();
        if !new.is_empty() {
            let ids = self.pool.admit(new.iter().cloned().collect())?;
            self.usable
                .extend(ids.iter().filter(|id| self.pool.is_usable(**id)));
            self.usable
                .sort_by_key(|id| self.pool.scenario(*id).setup.steps.len());
            self.known.extend(new.into_iter().zip(ids));
        }
        Ok(scenarios
            .iter()
            .map(|scenario| Some(self.known[scenario]).filter(|id| self.pool.is_usable(*id)))
            .collect())
    }

    /// Whether the target changes the state in any scenario.
    pub fn has_effect(&self) -> bool {
        self.returning()
            .iter()
            .any(|id| self.pool.admission(*id).changes_state)
    }

    pub fn returning(&self) -> Vec<ScenarioId> {
        self.pool.returning(&self.usable)
    }
}
