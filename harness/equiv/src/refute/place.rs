//! Where an operand stands in a scenario.

use crate::java::{OpKind, Ty};
use crate::lab::Lab;
use crate::program::Operand;
use crate::scenario::Scenario;

pub(super) struct Place {
    /// None for a root.
    pub step: Option<usize>,
    pub position: usize,
    /// What may stand there.
    pub ty: Ty,
    pub operand: Operand,
}

impl Place {
    pub fn all<'s>(lab: &'s Lab, scenario: &'s Scenario) -> impl Iterator<Item = Self> + 's {
        let steps = scenario
            .setup
            .steps
            .iter()
            .enumerate()
            .map(|(index, step)| (Some(index), lab.tables.op(step.op), &step.operands[..]));
        steps
            .chain([(None, lab.target.op.clone(), &scenario.roots[..])])
            .flat_map(|(step, op, operands)| {
                operands
                    .iter()
                    .enumerate()
                    .map(move |(position, operand)| Self {
                        step,
                        position,
                        ty: op.operands[position].clone(),
                        operand: *operand,
                    })
            })
    }

    /// Not those of receivers, which keep their type, nor of what the later calls work on.
    pub fn of_arguments(lab: &Lab, scenario: &Scenario) -> Vec<Self> {
        let is_argument = |place: &Self| match place.step {
            Some(step) => {
                let op = lab.tables.op(scenario.setup.steps[step].op);
                op.kind == OpKind::Array
                    || op.is_call() && place.position >= usize::from(op.has_receiver)
            }
            None => {
                place.position >= usize::from(lab.target.op.has_receiver)
                    && scenario
                        .afterwards
                        .operands()
                        .all(|used| used != Operand::at(place.position))
            }
        };
        Self::all(lab, scenario).filter(is_argument).collect()
    }

    pub fn set(&self, scenario: &mut Scenario, operand: Operand) {
        match self.step {
            Some(step) => scenario.setup.steps[step].operands[self.position] = operand,
            None => scenario.roots[self.position] = operand,
        }
    }
}
