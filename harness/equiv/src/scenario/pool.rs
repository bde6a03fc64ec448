//! The scenarios that one JVM holds, with what the target does in each.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Scenario;
use crate::error::{Error, Result};
use crate::hazard::Hazard;
use crate::jvm::{Admission, Jvm, Standing};
use crate::lab::Lab;
use crate::language::{Comparison, ScenarioId};
use crate::program::Program;

pub(crate) struct Pool {
    pub jvm: Rc<Jvm>,
    entries: Vec<(Scenario, Admission)>,
}

impl Pool {
    /// There can be only one for each JVM and target.
    pub fn new(jvm: &Rc<Jvm>) -> Self {
        Self {
            jvm: jvm.clone(),
            entries: Vec::new(),
        }
    }

    /// The id that the next scenario will get.
    pub fn next_id(&self) -> ScenarioId {
        ScenarioId(self.entries.len())
    }

    pub fn scenario(&self, id: ScenarioId) -> &Scenario {
        &self.entries[id.0].0
    }

    pub fn admission(&self, id: ScenarioId) -> Admission {
        self.entries[id.0].1
    }

    pub fn returns(&self, id: ScenarioId) -> bool {
        self.admission(id).standing == Standing::Returns
    }

    /// Runs the target in new scenarios. Those in which it returns or throws are usable.
    pub fn admit(&mut self, scenarios: Vec<Scenario>) -> Result<Vec<ScenarioId>> {
        let admissions = self.jvm.admit(&scenarios)?;
        let first = self.entries.len();
        self.entries.extend(scenarios.into_iter().zip(admissions));
        Ok((first..self.entries.len()).map(ScenarioId).collect())
    }

    pub fn is_extreme(&self, id: ScenarioId) -> bool {
        self.admission(id).is_extreme
    }

    pub fn is_usable(&self, id: ScenarioId) -> bool {
        matches!(
            self.admission(id).standing,
            Standing::Returns | Standing::Throws
        )
    }

    /// The usable scenarios in which the target returns.
    pub fn returning(&self, ids: &[ScenarioId]) -> Vec<ScenarioId> {
        ids.iter().copied().filter(|id| self.returns(*id)).collect()
    }

    pub fn compare(&self, program: &Program, ids: &[ScenarioId]) -> Result<Comparison> {
        Ok(self
            .jvm
            .compare(std::slice::from_ref(program), ids)?
            .remove(0))
    }

    /// Up to `count` of `ids`, in that order but taking first those in which the target does
    /// something new.
    pub fn varied(&self, ids: &[ScenarioId], count: usize) -> Vec<ScenarioId> {
        let mut times = BTreeMap::new();
        let mut ranked: Vec<_> = ids
            .iter()
            .map(|id| {
                let admission = self.admission(*id);
                let kind = if self.returns(*id) {
                    admission.value
                } else {
                    admission.outcome
                };
                (
                    *times
                        .entry((admission.changes_state, kind))
                        .and_modify(|n| *n += 1)
                        .or_insert(0),
                    *id,
                )
            })
            .collect();
        ranked.sort_by_key(|(repeat, _)| *repeat);
        ranked.into_iter().take(count).map(|(_, id)| id).collect()
    }

    /// Fails if the target is unruly by its nature.
    pub fn refuse_unruly(&self, lab: &Lab) -> Result<()> {
        let ids: Vec<_> = (0..self.entries.len()).map(ScenarioId).collect();
        let mut counts = BTreeMap::<Hazard, usize>::new();
        for id in ids.iter().filter(|id| !self.is_extreme(**id)) {
            if let Some(hazard) = self.admission(*id).hazard {
                *counts.entry(hazard).or_default() += 1;
            }
        }
        for (hazard, count) in counts {
            // One such call shows what the method is for. The others may be the scenario's fault.
            let telling = matches!(
                hazard,
                Hazard::Outside | Hazard::Threads | Hazard::Exits | Hazard::StaticState
            );
            if telling || count * 6 > ids.len() {
                return Err(Error::LeftOut(hazard.refusal(lab.session.library.allow_io)));
            }
        }
        Ok(())
    }
}
