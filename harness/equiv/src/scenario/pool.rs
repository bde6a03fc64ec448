//! The scenarios that one JVM holds, with what the target does in each.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Generator, Scenario};
use crate::error::{Error, Result};
use crate::jvm::{Admission, Hazard, Jvm, Standing};
use crate::lab::Lab;
use crate::language::{Comparison, ScenarioId};
use crate::program::Program;

/// With fewer scenarios in which the target returns, agreement means little.
const LEAST_EVIDENCE: usize = 20;
const MOST_EXTREMES: usize = 10;
const MOST_ROUNDS: usize = 8;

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

    /// Draws distinct scenarios until the target has returned in about `wanted` of them, and
    /// returns the usable ones. It fails if they would not be evidence for any claim.
    pub fn fill(
        &mut self,
        lab: &Lab,
        generator: &mut Generator,
        wanted: usize,
    ) -> Result<Vec<ScenarioId>> {
        let mut seen = FxHashSet::default();
        let mut ids = Vec::new();
        let mut extremes = 0..MOST_EXTREMES;
        for round in 0..MOST_ROUNDS {
            let returning = ids.iter().filter(|id| self.returns(**id)).count();
            if returning >= wanted
                || returning >= LEAST_EVIDENCE && round > 1 && lab.clock.should_stop().is_some()
            {
                break;
            }
            // A small first round finds an unruly target before it has cost much.
            let count = if round == 0 {
                40
            } else {
                (wanted - returning) * (ids.len() + 1) / (returning + 1) + 10
            };
            let mut drawn = generator.draw(count.min(wanted))?;
            drawn.retain(|scenario| seen.insert(scenario.clone()));
            // Calls with extreme numbers can be slow, and a few of them say enough.
            drawn.retain(|scenario| !scenario.is_extreme(&lab.tables) || extremes.next().is_some());
            let exhausted = round > 0 && drawn.len() < count.min(wanted) / 20;
            ids.extend(self.admit(drawn)?);
            self.refuse_unruly(lab, &ids)?;
            if exhausted && returning > 0 {
                break;
            }
        }
        ids.retain(|id| {
            matches!(
                self.admission(*id).standing,
                Standing::Returns | Standing::Throws
            )
        });
        self.refuse_weak_evidence(lab, &ids)?;
        Ok(ids)
    }

    /// The usable scenarios in which the target returns.
    pub fn returning(&self, ids: &[ScenarioId]) -> Vec<ScenarioId> {
        ids.iter().copied().filter(|id| self.returns(*id)).collect()
    }

    pub fn compare(&self, program: &Program, ids: &[ScenarioId]) -> Result<Comparison> {
        Ok(self.jvm.compare(std::slice::from_ref(program), ids)?[0])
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

    fn refuse_unruly(&self, lab: &Lab, ids: &[ScenarioId]) -> Result<()> {
        let mut counts = BTreeMap::<Hazard, usize>::new();
        for id in ids
            .iter()
            .filter(|id| !self.scenario(**id).is_extreme(&lab.tables))
        {
            if let Standing::Unruly(hazard) = self.admission(*id).standing {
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
                let advice = match hazard {
                    Hazard::Outside if lab.session.library.allow_io => {
                        ", and changes files outside its scratch folder"
                    }
                    Hazard::Outside => "; pass --allow-io to run it all the same",
                    _ => "",
                };
                return Err(Error::LeftOut(format!("it {}{advice}", hazard.describe())));
            }
        }
        Ok(())
    }

    fn refuse_weak_evidence(&self, lab: &Lab, ids: &[ScenarioId]) -> Result<()> {
        let returning: Vec<_> = self
            .returning(ids)
            .into_iter()
            .map(|id| self.admission(id))
            .collect();
        let advice = "write public static methods that return suitable objects, and pass their file with --scenarios";
        if returning.is_empty() || returning.len() < LEAST_EVIDENCE.min(ids.len() / 2) {
            let how_often = if returning.is_empty() {
                "none".to_owned()
            } else {
                format!("only {}", returning.len())
            };
            return Err(Error::LeftOut(format!(
                "it returned normally in {how_often} of {} scenarios; {advice}",
                ids.len()
            )));
        }
        let result = &lab.target.op.result;
        let plain = result.is_void() || result.is_scalar() || returning[0].gives_nothing_new;
        if plain
            && returning
                .iter()
                .all(|admission| !admission.changes_state && admission.value == returning[0].value)
        {
            let what = if result.is_void() {
                "had no effect that can be observed"
            } else {
                "always gave the same result"
            };
            return Err(Error::LeftOut(format!(
                "it {what} in {} scenarios, which is no evidence for any equivalence; if other objects would show more, {advice}",
                returning.len()
            )));
        }
        Ok(())
    }
}
