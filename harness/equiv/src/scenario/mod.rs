//! Scenarios: code that builds a receiver and arguments for the target. They are drawn at random,
//! from what reflection says of the class and from how its members have fared so far.

mod calibration;
mod corpus;
mod draft;
mod extreme;
mod generator;
mod knowledge;
mod pool;
mod producers;
mod reshape;
mod shrink;
pub(crate) mod texts;
mod values;

use reprise_workers::Request;

pub(crate) use calibration::calibrate;
pub(crate) use generator::Generator;
pub(crate) use pool::Pool;
pub(crate) use producers::Producers;
pub(crate) use reshape::Reshaping;
pub(crate) use shrink::shrink;

use crate::java::Tables;
use crate::lab::Lab;
use crate::program::{Fate, Operand, Program, follow};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scenario {
    pub setup: Program,
    /// The receiver, if there is one, and the arguments.
    pub roots: Vec<Operand>,
    /// Calls after the target, on the roots and then its result. They tell a view from a copy.
    pub afterwards: Program,
}

impl Scenario {
    pub fn write<'a>(&self, request: &'a mut Request) -> &'a mut Request {
        self.setup
            .write(request)
            .list(&self.roots, |request, root| root.write(request));
        self.afterwards.write(request)
    }

    /// The scenario with its set-up [edited](Program::edited); none if a root goes.
    pub fn edited(&self, fate: impl Fn(usize) -> Fate) -> Option<Self> {
        let (setup, moved) = self.setup.edited(fate);
        let roots = self
            .roots
            .iter()
            .map(|root| follow(*root, &moved))
            .collect::<Option<_>>()?;
        Some(Self {
            setup,
            roots,
            afterwards: self.afterwards.clone(),
        })
    }

    pub fn is_extreme(&self, tables: &Tables) -> bool {
        extreme::is_extreme(tables, &self.setup, &self.roots)
    }

    /// The statements that declare `self`, `p0`, `p1`, …
    pub fn source(&self, lab: &Lab) -> Vec<String> {
        let named = self.roots.iter().zip(&lab.target.inputs);
        let outputs: Vec<_> = named
            .map(|(root, (name, ty))| (*root, name.clone(), ty.clone()))
            .collect();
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
        lab.printer()
            .statements(&self.afterwards, &inputs, &[], false)
    }
}
