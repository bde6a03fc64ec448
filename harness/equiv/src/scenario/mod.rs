//! Scenarios: code that builds a receiver and arguments for the target. They are drawn at random,
//! from what reflection says of the class and from how its members have fared so far.

mod aimed;
mod calibration;
mod corpus;
mod draft;
mod generator;
mod knowledge;
mod pool;
mod producers;
mod reshape;
mod shrink;
pub(crate) mod texts;
mod values;
mod wrapping;

use serde::Serialize;

pub(crate) use calibration::calibrate;
pub(crate) use generator::Generator;
pub(crate) use pool::Pool;
pub(crate) use producers::Producers;
pub(crate) use reshape::Reshaping;
pub(crate) use shrink::shrink;

use crate::java::{Tables, Ty};
use crate::lab::Lab;
use crate::program::{Fate, Operand, Program, follow};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Scenario {
    pub setup: Program,
    /// The receiver, if there is one, and the arguments.
    pub roots: Vec<Operand>,
    /// Other objects of the set-up, which the later calls change.
    pub parts: Vec<Operand>,
    /// Calls after the target, on the roots, its result and the parts. They tell a view from a copy.
    pub afterwards: Program,
}

impl Scenario {
    /// The scenario with its set-up [edited](Program::edited); none if a root or a part goes.
    pub fn edited(&self, fate: impl Fn(usize) -> Fate) -> Option<Self> {
        let (setup, moved) = self.setup.edited(fate);
        let follow_all = |operands: &[Operand]| {
            operands
                .iter()
                .map(|operand| follow(*operand, &moved))
                .collect::<Option<Vec<_>>>()
        };
        Some(Self {
            setup,
            roots: follow_all(&self.roots)?,
            parts: follow_all(&self.parts)
                .filter(|parts| parts.iter().all(|part| part.slot().is_some()))?,
            afterwards: self.afterwards.clone(),
        })
    }

    /// The scenario with no calls after the target.
    pub fn bare(&self) -> Self {
        Self {
            parts: Vec::new(),
            afterwards: Program::new(self.roots.len() + 1),
            ..self.clone()
        }
    }

    /// A bare scenario with the first `count` roots of this one, and the others of `other`.
    pub fn crossed(&self, other: &Self, count: usize, tables: &Tables) -> Self {
        let (mut setup, first) = (self.setup.clone(), self.setup.slots());
        let shifted = |operand: &Operand| {
            operand
                .slot()
                .map_or(*operand, |slot| Operand::at(first + slot))
        };
        for step in &other.setup.steps {
            setup.push(step.op, step.operands.iter().map(shifted));
        }
        let own = self.roots[..count].iter().copied();
        let roots: Vec<_> = own
            .chain(other.roots[count..].iter().map(shifted))
            .collect();
        let (setup, moved) = corpus::connected(tables, &setup, &roots);
        Self {
            setup,
            roots: roots
                .iter()
                .filter_map(|root| follow(*root, &moved))
                .collect(),
            ..self.bare()
        }
    }

    pub fn is_extreme(&self, tables: &Tables) -> bool {
        has_extremes(tables, &self.setup, &self.roots)
    }

    /// The statements that declare `self`, `p0`, `p1`, …
    pub fn source(&self, lab: &Lab) -> Vec<String> {
        let named = self.roots.iter().zip(&lab.target.inputs);
        let mut outputs: Vec<_> = named
            .map(|(root, (name, ty))| (*root, name.clone(), ty.clone()))
            .collect();
        outputs.extend(self.named_parts(lab));
        lab.printer().statements(&self.setup, &[], &outputs, false)
    }

    /// The statements of `afterwards`.
    pub fn later_source(&self, lab: &Lab) -> Vec<String> {
        let types = self
            .roots
            .iter()
            .map(|root| lab.tables.type_of(*root, &self.setup, &[]));
        let mut inputs: Vec<_> = lab.target.names().into_iter().zip(types).collect();
        inputs.push(("result".to_owned(), lab.target.op.result.clone()));
        inputs.extend(self.named_parts(lab).map(|(_, name, ty)| (name, ty)));
        lab.printer()
            .statements(&self.afterwards, &inputs, &[], false)
    }

    fn named_parts(&self, lab: &Lab) -> impl Iterator<Item = (Operand, String, Ty)> {
        let named = |(part, number): (&Operand, usize)| {
            (
                *part,
                format!("inner{number}"),
                lab.tables.type_of(*part, &self.setup, &[]),
            )
        };
        self.parts.iter().zip(1..).map(named)
    }
}

/// Whether a set-up and its roots have a number with which even a sound call may not end.
fn has_extremes(tables: &Tables, setup: &Program, roots: &[Operand]) -> bool {
    let is_huge =
        |operand| matches!(operand, Operand::Literal(id) if tables.literal(id).is_extreme());
    setup.operands().chain(roots.iter().copied()).any(is_huge)
}
