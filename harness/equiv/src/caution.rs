//! Which members and inputs to avoid, learnt from the JVMs that subject code has ended.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::{Error, Result};
use crate::hazard::{Halt, Hazard};
use crate::java::{Op, OpKind};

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
}

impl Caution {
    /// Finds what to avoid after a halt during `op`. It fails if that is the `target` itself.
    pub fn learn(&mut self, halt: Halt, op: Option<&Op>, target: &Op) -> Result<()> {
        let is_target = |op: &Op| halt.in_scenario && op.key() == target.key();
        if halt.hazard.is_excess() && halt.in_scenario && !self.no_extremes {
            self.no_extremes = true;
        } else if let Some(observer) = halt.observer {
            self.observers.insert(observer, Some(halt.hazard));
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
