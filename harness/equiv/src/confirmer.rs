//! The last word on a claim: its compiled body, in a fresh JVM whose classes have no probes.

use std::rc::Rc;

use crate::error::Result;
use crate::evidence::Evidence;
use crate::findings::Verdict;
use crate::jvm::{Jvm, Role};
use crate::lab::Lab;
use crate::language::{Comparison, ScenarioId};
use crate::program::Program;
use crate::refute::Refuter;
use crate::scenario::{Scenario, calibrate};

/// How many of the fuzzer's discoveries are replayed, and how many scenarios in all.
const MOST_DISCOVERIES: usize = 350;
const MOST_SCENARIOS: usize = 500;
const CALIBRATION_SCENARIOS: usize = 32;

pub(crate) struct Confirmer {
    pub evidence: Evidence,
}

impl Confirmer {
    /// Replays scenarios of the probed JVM. Nothing bounds a call here, so the extreme ones stay there.
    pub fn new(lab: &Lab, refuter: &Refuter) -> Result<Self> {
        // Test runners turn assertions on, and a body that trips one would fail as an oracle.
        Self::start(lab, refuter, true)
    }

    /// With no assertions, and in the time zone of the search.
    pub fn lenient(lab: &Lab, refuter: &Refuter) -> Result<Self> {
        Self::start(lab, refuter, false)
    }

    /// Whether a body differs from the target in a scenario of the probed JVM here too.
    pub fn bears_out(&mut self, body: &Program, scenario: &Scenario) -> Result<bool> {
        let replayed = self.evidence.add(vec![scenario.clone()])?;
        let replayed: Vec<_> = replayed.into_iter().flatten().collect();
        Ok(self
            .evidence
            .pool
            .compare(body, &replayed)?
            .differs
            .is_some())
    }

    fn start(lab: &Lab, refuter: &Refuter, is_strict: bool) -> Result<Self> {
        let jvm = Rc::new(Jvm::new(
            lab.jvm.launch.with_role(Role::Plain { is_strict }),
        ));
        lab.prepare(&jvm)?;
        let source = &refuter.evidence;
        let light = |ids: &[ScenarioId], most: usize| -> Vec<Scenario> {
            let all: Vec<_> = ids
                .iter()
                .filter(|id| !source.pool.is_extreme(**id))
                .map(|id| source.pool.scenario(*id))
                .collect();
            all.iter()
                .step_by(all.len().div_ceil(most).max(1))
                .copied()
                .cloned()
                .collect()
        };
        calibrate(
            lab,
            &jvm,
            &light(&source.returning(), CALIBRATION_SCENARIOS),
        )?;
        let mut scenarios = light(
            &Vec::from_iter(refuter.discoveries.iter().copied()),
            MOST_DISCOVERIES,
        );
        scenarios.extend(light(&source.usable, MOST_SCENARIOS - scenarios.len()));
        let mut evidence = Evidence::new(&jvm);
        evidence.add(scenarios)?;
        evidence.pool.refuse_unruly(lab)?;
        Ok(Self { evidence })
    }

    /// The verdict on a compiled body, given how it has fared under `attack`; and any scenario of
    /// this JVM that refutes it.
    pub fn judge(
        &self,
        body: &Program,
        attack: &Comparison,
    ) -> Result<(Verdict, Option<ScenarioId>)> {
        let plain = self.evidence.pool.compare(body, &self.evidence.usable)?;
        let verdict = plain.verdict(self.evidence.returning().len(), attack.throws_otherwise);
        Ok((verdict, plain.differs))
    }
}
