//! Scenarios as the evidence for a verdict. The last word goes to those of a fresh JVM.

use std::rc::Rc;

use crate::error::Result;
use crate::findings::Verdict;
use crate::jvm::{Jvm, Launch};
use crate::lab::Lab;
use crate::language::Comparison;
use crate::language::ScenarioId;
use crate::program::Program;
use crate::scenario::{Generator, Pool};

/// A pool of scenarios that is the evidence for verdicts.
pub(crate) struct Evidence {
    pub pool: Pool,
    pub usable: Vec<ScenarioId>,
}

impl Evidence {
    /// New scenarios in a JVM that has run nothing yet.
    pub fn fresh(lab: &Lab, generator: &mut Generator, wanted: usize) -> Result<Self> {
        let jvm = Rc::new(Jvm::new(Launch {
            plain: true,
            ..lab.jvm.launch.clone()
        }));
        lab.prepare(&jvm)?;
        generator.calibrate(&jvm)?;
        Self::gather(lab, &jvm, generator, wanted)
    }

    pub fn gather(
        lab: &Lab,
        jvm: &Rc<Jvm>,
        generator: &mut Generator,
        wanted: usize,
    ) -> Result<Self> {
        let mut pool = Pool::new(jvm);
        let mut usable = pool.fill(lab, generator, wanted)?;
        // Small scenarios first: they are quick, and make small counterexamples.
        usable.sort_by_key(|id| pool.scenario(*id).setup.steps.len());
        Ok(Self { pool, usable })
    }

    pub fn returning(&self) -> Vec<ScenarioId> {
        self.pool.returning(&self.usable)
    }

    pub fn throwing(&self) -> Vec<ScenarioId> {
        self.usable
            .iter()
            .copied()
            .filter(|id| !self.pool.returns(*id))
            .collect()
    }

    pub fn judge(&self, program: &Program) -> Result<(Verdict, Comparison)> {
        let comparison = self.pool.compare(program, &self.usable)?;
        let verdict = match comparison {
            Comparison {
                differs: Some(_), ..
            } => Verdict::Spurious,
            // The others are scenarios in which the target did not agree with itself.
            Comparison { agreed, .. } if agreed * 10 < self.returning().len() * 9 => {
                Verdict::Inconclusive
            }
            Comparison {
                throws_otherwise: Some(_),
                ..
            } => Verdict::EquivalentWhenDefined,
            _ => Verdict::Equivalent,
        };
        Ok((verdict, comparison))
    }
}
