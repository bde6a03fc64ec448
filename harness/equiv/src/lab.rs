//! What the work on one target shares: its tables, its clock and its random numbers.

use std::cell::RefCell;
use std::rc::Rc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::caution::Caution;
use crate::clock::Clock;
use crate::error::{Error, Halted, Result};
use crate::java::{Op, Printer, Tables, Ty, Universe};
use crate::jvm::Jvm;
use crate::program::{OpId, Program};
use crate::session::Session;
use crate::target::Target;

/// Each halt costs a new JVM and a new start.
const MOST_HALTS: usize = 24;

/// Separate streams of random numbers, so that no phase sees another's scenarios.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Scenarios,
    Genetic,
    Faults,
}

pub(crate) struct Lab<'a> {
    pub session: &'a Session,
    pub universe: &'a Universe,
    pub jvm: &'a Rc<Jvm>,
    pub target: &'a Target,
    pub tables: Rc<Tables>,
    pub clock: Clock,
    pub caution: RefCell<Caution>,
    seed: u64,
}

impl<'a> Lab<'a> {
    /// Runs `work`. Whenever subject code halts a JVM, it starts again without the culprit.
    pub fn run<T>(
        session: &'a Session,
        target: &'a Target,
        seed: u64,
        clock: Clock,
        caution: &mut Caution,
        mut work: impl FnMut(&Lab) -> Result<T>,
    ) -> Result<T> {
        for _ in 0..MOST_HALTS {
            let (universe, jvm) = (&session.universe, &session.jvm);
            let lab = Lab {
                session,
                universe,
                jvm,
                target,
                tables: Rc::default(),
                clock,
                caution: caution.clone().into(),
                seed,
            };
            let result = lab.prepare(jvm).and_then(|()| work(&lab));
            *caution = lab.caution.take();
            match result {
                Err(Error::Halted(Halted(halt))) => {
                    let op = halt.op.map(|op| lab.tables.op(op));
                    caution.learn(halt, op.as_deref(), &target.op)?;
                }
                result => return result,
            }
            if clock.should_stop().is_some() {
                return Err(Error::LeftOut(
                    "the search was stopped while unruly methods were being sorted out".into(),
                ));
            }
        }
        Err(Error::LeftOut(format!(
            "the class's methods hung or ended the JVM {MOST_HALTS} times; try a class or an interface with fewer such methods"
        )))
    }

    /// Tells a JVM about the target.
    pub fn prepare(&self, jvm: &Jvm) -> Result<()> {
        jvm.begin(&self.target.class.name, self.tables.clone())?;
        jvm.set_target(&self.target_program(), self.target.op.has_receiver)?;
        jvm.ignore_observers(&self.ignored_observers())
    }

    pub fn target_program(&self) -> Program {
        Program::call(self.id(&self.target.op), self.target.inputs.len())
    }

    pub fn ignored_observers(&self) -> Vec<String> {
        self.caution.borrow().observers.keys().cloned().collect()
    }

    pub fn rng(&self, stream: Stream) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(stream as u64);
        rng
    }

    pub fn id(&self, op: &Rc<Op>) -> OpId {
        self.tables.op_id(op)
    }

    pub fn printer(&self) -> Printer<'_> {
        Printer {
            universe: self.universe,
            tables: &self.tables,
            nests: true,
            is_brief: false,
        }
    }

    pub fn input_types(&self) -> &[Ty] {
        &self.target.op.operands
    }
}
