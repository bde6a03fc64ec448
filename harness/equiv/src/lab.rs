//! What the work on one target shares: its tables, its clock, and the members that are left out.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Instant;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use reprise_trial::Stopped;

use crate::caution::Caution;
use crate::error::{Error, Halted, Result};
use crate::java::{Op, OpId, Printer, Program, Tables, Ty, Universe, names};
use crate::jvm::{Hazard, Jvm};
use crate::session::Session;
use crate::target::Target;

/// Each halt costs a new JVM and a new start.
const MOST_HALTS: usize = 24;

/// Separate streams of random numbers, so that no phase sees another's scenarios.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Scenarios,
    Genetic,
    Audit,
    Faults,
}

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub start: Instant,
    pub deadline: Option<Instant>,
}

impl Clock {
    pub fn unlimited() -> Self {
        Self {
            start: Instant::now(),
            deadline: None,
        }
    }

    pub fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    pub fn should_stop(&self) -> Option<Stopped> {
        if reprise_process::interrupted() {
            return Some(Stopped::Interrupted);
        }
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
            .then_some(Stopped::Time)
    }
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
        jvm.set_target(&self.target_program())?;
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
        }
    }

    pub fn input_types(&self) -> &[Ty] {
        &self.target.op.operands
    }

    /// Whether made-up code may use an op. Only `scenario` code may have what reaches outside, and
    /// only with the user's leave.
    pub fn permits(&self, op: &Op, scenario: bool) -> bool {
        let outside_allowed = scenario && self.session.library.allow_io;
        let forbidden = |name: &str| {
            name != &*self.target.class.name
                && (names::is_machinery(name) || names::reaches_outside(name) && !outside_allowed)
        };
        let usable =
            |ty: &Ty| !ty.any(&mut |part| forbidden(part.name())) && self.universe.is_nameable(ty);
        !forbidden(&op.owner)
            && op.operands.iter().chain([&op.result]).all(usable)
            && !self.is_left_out(op)
            && (scenario || !self.caution.borrow().tolerated.contains(&op.key()))
    }

    /// Whether not even a scenario may use an op.
    pub fn is_left_out(&self, op: &Op) -> bool {
        let caution = self.caution.borrow();
        !caution.members.is_empty()
            && caution.members.contains_key(&op.key())
            && !caution.tolerated.contains(&op.key())
    }

    /// Leaves out the members that were unruly during the last request, and returns their ops.
    pub fn leave_out_unruly(&self) -> Vec<OpId> {
        let hazards = self.jvm.take_hazards();
        hazards
            .iter()
            .for_each(|(op, hazard)| self.leave_out(*op, *hazard));
        hazards.into_iter().map(|(op, _)| op).collect()
    }

    pub fn leave_out(&self, op: OpId, hazard: Hazard) {
        let op = self.tables.op(op);
        let mut caution = self.caution.borrow_mut();
        if op.is_member() && !caution.members.contains_key(&op.key()) {
            caution.members.insert(op.key(), hazard);
            caution
                .tolerated
                .extend((hazard == Hazard::Exits).then(|| op.key()));
        }
    }
}
