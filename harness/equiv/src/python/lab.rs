//! The work on one target: its scenarios in the worker, and what the target does in each.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::requests::{Admission, Caution, Request, Source, Survey, Surveyed};
use super::session::{Session, Target};
use crate::error::{Error, Halted, Result};
use crate::hazard::Hazard;
use crate::language::{Executor, ScenarioId};
use crate::program::{OpId, Operand, Program};

/// Each halt costs a new interpreter and a new start.
const MOST_HALTS: usize = 8;

/// With fewer scenarios in which the target returns, agreement means little.
const LEAST_EVIDENCE: usize = 20;

const ADVICE: &str =
    "write functions that return suitable objects, and pass their file with --scenarios";
pub(super) const TARGET: OpId = OpId(0);

pub(super) struct Lab<'a> {
    pub session: &'a Session,
    pub target: &'a Target,
    pub survey: Surveyed,
    pub admissions: RefCell<Vec<Admission>>,
    pub work: Cell<u64>,
    /// The names of the members among the ops.
    pub members: RefCell<FxHashMap<OpId, String>>,
    pub unruly: RefCell<Vec<(OpId, Hazard)>>,
    /// What went wrong in a request whose caller could not say so.
    failure: RefCell<Option<Error>>,
}

impl<'a> Lab<'a> {
    /// Runs `work`. Whenever subject code ends the interpreter, it starts again without the culprit.
    pub fn run<T>(
        session: &'a Session,
        target: &'a Target,
        seed: u64,
        (drawn, hints): (usize, &[&str]),
        left_out: &mut BTreeMap<String, Hazard>,
        mut work: impl FnMut(&Lab) -> Result<T>,
    ) -> Result<T> {
        let mut allows_extremes = true;
        for _ in 0..MOST_HALTS {
            let caution = Caution {
                members: left_out.keys().cloned().collect(),
                allows_extremes,
            };
            let mut members = FxHashMap::default();
            let result = Self::begin(
                session,
                target,
                seed,
                &caution,
                &Request::Survey { drawn, hints },
            )
            .and_then(|lab| {
                let result = work(&lab);
                members = lab.members.take();
                let unruly = lab.unruly.take().into_iter();
                left_out.extend(
                    unruly.filter_map(|(op, hazard)| Some((members.get(&op)?.clone(), hazard))),
                );
                lab.failure.take().map_or(result, Err)
            });
            let Err(Error::Halted(Halted(halt))) = result else {
                return result;
            };
            match halt.op.and_then(|op| members.remove(&op)) {
                Some(member) => drop(left_out.insert(member, halt.hazard)),
                None if allows_extremes => allows_extremes = false,
                None => break,
            }
        }
        Err(Error::LeftOut(format!(
            "it, a body or the methods beside it {}",
            Hazard::Crashes.describe()
        )))
    }

    fn begin(
        session: &'a Session,
        target: &'a Target,
        seed: u64,
        caution: &Caution,
        survey: &Request,
    ) -> Result<Self> {
        let (name, count) = (&*target.name, target.count);
        let begun = session.ask::<()>(
            &target.subject,
            &Request::Begin {
                name,
                count,
                seed,
                caution,
            },
        );
        begun.map_err(|error| match error {
            Error::Class(refusal) => Error::LeftOut(refusal),
            other => other,
        })?;
        let unruly = |hazard: Hazard| Error::LeftOut(hazard.refusal(session.library.allow_io));
        let survey = match session.ask(&target.subject, survey)?.answer {
            Survey::Refused {
                hazard: Some(hazard),
            } => return Err(unruly(hazard)),
            Survey::Refused { hazard: None } => {
                return Err(Error::LeftOut(format!(
                    "it returned on none of the arguments that were tried; {ADVICE}"
                )));
            }
            Survey::Surveyed(survey) => survey,
        };
        let is_telling = |(hazard, count): &&(Hazard, usize)| {
            !hazard.is_excess() || count * 6 > survey.drawn.len()
        };
        if let Some((hazard, _)) = survey.hazards.iter().find(is_telling) {
            return Err(unruly(*hazard));
        }
        let lab = Self {
            session,
            target,
            survey,
            admissions: RefCell::default(),
            work: Cell::new(0),
            members: RefCell::default(),
            unruly: RefCell::default(),
            failure: RefCell::default(),
        };
        lab.admit()?;
        let unsteady = lab
            .admissions
            .borrow()
            .iter()
            .filter(|it| !it.is_steady)
            .count();
        if unsteady * 6 > lab.survey.drawn.len() {
            return Err(unruly(Hazard::Unstable));
        }
        Ok(lab)
    }

    pub fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        let done = self.session.ask(&self.target.subject, request)?;
        self.work.set(self.work.get() + done.work);
        self.unruly.replace(done.unruly);
        if done.scenarios > self.admissions.borrow().len() {
            self.admit()?;
        }
        Ok(done.answer)
    }

    /// For a caller that cannot fail. The next request fails in its place.
    pub fn ask_or_defer<T: DeserializeOwned>(&self, request: &Request) -> Option<T> {
        self.ask(request)
            .map_err(|error| self.failure.replace(Some(error)))
            .ok()
    }

    fn admit(&self) -> Result<()> {
        let first = self.admissions.borrow().len();
        let done = self
            .session
            .ask::<Vec<_>>(&self.target.subject, &Request::Admissions { first })?;
        self.admissions
            .borrow_mut()
            .extend::<Vec<Admission>>(done.answer);
        Ok(())
    }

    pub fn admission(&self, scenario: ScenarioId) -> Admission {
        self.admissions.borrow()[scenario.0]
    }

    /// A program that passes all the inputs to an op.
    pub fn calling(&self, op: OpId) -> Program {
        Program::call(op, self.survey.inputs.len())
    }

    /// `self`, unless the target is a function, then `p0`, `p1`, …
    pub fn names(&self) -> String {
        let parameters = (0..self.target.count).map(|index| format!("p{index}"));
        let receiver = self.survey.has_receiver.then(|| "self".to_owned());
        Vec::from_iter(receiver.into_iter().chain(parameters)).join(", ")
    }

    pub fn source(&self, program: &Program) -> Result<Source> {
        self.ask(&Request::Write { program })
    }

    /// The target's call as an expression, and what that must import.
    pub fn call(&self) -> Result<(String, Vec<String>)> {
        let source = self.source(&self.calling(TARGET))?;
        let call = source
            .lines
            .concat()
            .trim_start_matches("return ")
            .to_owned();
        Ok((call, source.imports))
    }

    /// Why the scenarios are no evidence for any claim, if they are none.
    pub fn doubt(&self) -> Result<Option<String>> {
        let (all, doubt) = (self.usable(), |cause: String| {
            Ok(Some(format!("{cause}; {ADVICE}")))
        });
        let returning = Vec::from_iter(all.iter().copied().filter(|id| self.returns(*id)));
        let count = returning.len();
        if count == 0 || count < LEAST_EVIDENCE.min(all.len() / 2) {
            return doubt(format!(
                "it returned normally in only {count} of {} scenarios",
                all.len()
            ));
        }
        let first = self.admission(returning[0]).value;
        if !self.has_effect()
            && returning
                .iter()
                .all(|id| self.admission(*id).value == first)
        {
            return doubt(format!(
                "it always gave the same result, and changed nothing, in {count} scenarios"
            ));
        }
        let coverage: super::requests::Coverage = self.ask(&Request::Coverage {})?;
        for slot in (0..self.survey.inputs.len()).filter(|_| !coverage.unreached.is_empty()) {
            let echo = Program {
                result: Operand::at(slot),
                ..Program::new(self.survey.inputs.len())
            };
            if self.compare(&[echo], &returning)?[0].differs.is_none() {
                return doubt(format!(
                    "it only gave back an input in {count} scenarios, and no scenario took the branch at {}",
                    coverage.unreached[0]
                ));
            }
        }
        Ok(None)
    }
}
