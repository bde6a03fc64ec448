//! Which members and inputs to avoid, learnt from the JVMs that subject code has ended.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::{Error, Result};
use crate::java::{Op, OpKind};
use crate::jvm::{Halt, Hazard};

/// What has been learnt the hard way, and so outlives a halt.
#[derive(Clone, Debug, Default)]
pub(crate) struct Caution {
    /// By [`Op::key`].
    pub members: BTreeMap<String, Hazard>,
    /// Those of them that only call `System.exit` on bad arguments, which the guard turns into an
    /// exception. Scenarios may still need them.
    pub tolerated: BTreeSet<String>,
    /// With no hazard, the observer changes its object.
    pub observers: BTreeMap<String, Option<Hazard>>,
    /// Whether the largest and smallest integers are withheld as arguments.
    pub no_extremes: bool,
    /// Whether scenarios pass no object twice, so that they cannot tie a tree into a cycle.
    pub no_sharing: bool,
}

fn is_endless(hazard: &Hazard) -> bool {
    matches!(hazard, Hazard::Hangs | Hazard::Memory)
}

impl Caution {
    /// Finds what to avoid after a halt during `op`. It fails if that is the `target` itself.
    pub fn learn(&mut self, halt: Halt, op: Option<&Op>, target: &Op) -> Result<()> {
        let mut blamed = self
            .members
            .values()
            .chain(self.observers.values().flatten());
        let is_target = |op: &Op| halt.in_scenario && op.key() == target.key();
        if is_endless(&halt.hazard) && halt.in_scenario && !self.no_extremes {
            self.no_extremes = true;
        } else if is_endless(&halt.hazard) && !self.no_sharing && blamed.any(is_endless) {
            // When a second member will not end, the objects are likelier at fault than the members.
            self.no_sharing = true;
            self.members.retain(|_, hazard| !is_endless(hazard));
            self.observers
                .retain(|_, hazard| !hazard.as_ref().is_some_and(is_endless));
        } else if !halt.observer.is_empty() {
            self.observers.insert(halt.observer, Some(halt.hazard));
        } else if let Some(op) = op.filter(|op| op.is_member() && !is_target(op)) {
            self.tolerated.remove(&op.key());
            self.members.insert(op.key(), halt.hazard);
        } else {
            let is_body = op.is_some_and(|op| op.kind == OpKind::Compiled);
            let culprit = if is_body { "the body" } else { "it" };
            return Err(Error::LeftOut(format!(
                "{culprit} {} on some inputs",
                halt.hazard.describe()
            )));
        }
        Ok(())
    }
}
