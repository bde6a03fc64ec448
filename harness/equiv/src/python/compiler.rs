//! Python's plain way: a body as source code, in a fresh interpreter that has surveyed nothing.

use std::cell::RefCell;
use std::slice;

use indexmap::IndexSet;
use minijinja::context;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::interpreter::{Interpreter, Role};
use super::lab::Lab;
use super::requests::{Request, Source};
use crate::body::render;
use crate::error::{Error, Result};
use crate::findings::Verdict;
use crate::language::{Claim, Comparison, Compiled, Compiler, Executor, Law, Rival, ScenarioId};
use crate::program::{OpId, Program};

const MOST_REPLAYED: usize = 250;

pub(super) struct PythonCompiler<'a> {
    lab: &'a Lab<'a>,
    texts: RefCell<FxHashMap<OpId, String>>,
    /// It starts with the first result.
    fresh: RefCell<Option<Fresh>>,
}

struct Fresh {
    interpreter: Interpreter,
    /// What its scenarios are called in the search's worker.
    scenarios: Vec<ScenarioId>,
    returning: usize,
}

impl<'a> PythonCompiler<'a> {
    pub fn new(lab: &'a Lab<'a>) -> Self {
        Self {
            lab,
            texts: RefCell::default(),
            fresh: RefCell::default(),
        }
    }

    /// A program that calls this body, or what is wrong with it.
    pub fn define(&self, text: &str) -> Result<Result<Program, String>> {
        match self.lab.ask(&Request::Compile { text }) {
            Ok(op) => {
                self.texts.borrow_mut().insert(op, text.to_owned());
                Ok(Ok(self.lab.calling(op)))
            }
            Err(Error::Class(complaint)) => Ok(Err(complaint)),
            Err(error) => Err(error),
        }
    }

    /// How a defined body fares in a fresh interpreter, and in how many of its scenarios the target returns.
    fn replay(&self, program: &Program) -> Result<(Comparison, usize)> {
        let mut fresh = self.fresh.borrow_mut();
        let fresh = match &mut *fresh {
            Some(fresh) => fresh,
            none => {
                let mut all = self.lab.usable();
                all.retain(|id| self.lab.is_light(*id));
                let step = all.len().div_ceil(MOST_REPLAYED).max(1);
                none.insert(Fresh::start(
                    self.lab,
                    all.into_iter().step_by(step).collect(),
                )?)
            }
        };
        let text = &self.texts.borrow()[&program.steps[0].op];
        Ok((fresh.compare(text)?, fresh.returning))
    }

    /// Whether a defined body differs in this scenario in a fresh interpreter too.
    pub fn bears_out(&self, program: &Program, scenario: ScenarioId) -> Result<bool> {
        let text = &self.texts.borrow()[&program.steps[0].op];
        Ok(Fresh::start(self.lab, vec![scenario])?
            .compare(text)?
            .differs
            .is_some())
    }

    fn law_body(&self, law: Law) -> Result<String> {
        let (call, imports) = self.lab.call()?;
        let values =
            context!(call, law => format!("{law:?}"), breach => format!("{:?}", law.breach()));
        let text = render(include_str!("../../templates/law.py.j2"), values);
        Ok([imports, vec![text]].concat().join("\n"))
    }
}

impl Fresh {
    fn start(lab: &Lab, ids: Vec<ScenarioId>) -> Result<Self> {
        let scenarios: Value = lab.ask(&Request::Export { scenarios: &ids })?;
        let mut interpreter = Interpreter::start(&lab.session.library, Role::Confirming)?;
        let returns = interpreter.ask::<Vec<bool>>(&Request::Replay {
            subject: &lab.target.subject,
            name: &lab.target.name,
            count: lab.target.count,
            scenarios: &scenarios,
        })?;
        Ok(Self {
            interpreter,
            scenarios: ids,
            returning: returns.answer.into_iter().filter(|it| *it).count(),
        })
    }

    fn compare(&mut self, text: &str) -> Result<Comparison> {
        let mut found: Comparison = self.interpreter.ask(&Request::Confirm { text })?.answer;
        found.differs = found.differs.map(|place| self.scenarios[place.0]);
        Ok(found)
    }
}

impl Compiler for PythonCompiler<'_> {
    fn compile(&self, claims: &[Claim]) -> Result<Vec<Option<Compiled>>> {
        let (call, imports) = self.lab.call()?;
        let compile = |claim: &Claim| {
            let source = self.lab.source(claim.program)?;
            let (body, brief) = (source.body(), source.lines.join("; "));
            let guard = claim.condition.map(|condition| {
                let imports = imports.join("\n");
                format!("{imports}\ntry: holds = {condition}\nexcept Exception: holds = False\nif not holds: return {call}\n")
            });
            let program = self.define(&(guard.unwrap_or_default() + &body))?.ok();
            Ok(program.map(|program| Compiled {
                body,
                brief,
                program,
            }))
        };
        claims.iter().map(compile).collect()
    }

    fn confirm(
        &self,
        compiled: &Program,
        attack: &Comparison,
    ) -> Result<(Verdict, Vec<ScenarioId>)> {
        // The attacks on later results have found scenarios that this one has not met.
        let here = self
            .lab
            .compare(slice::from_ref(compiled), &self.lab.usable())?
            .remove(0);
        if let Some(scenario) = here.differs {
            return Ok((Verdict::Spurious, vec![scenario]));
        }
        let (plain, returning) = self.replay(compiled)?;
        let verdict = plain.verdict(returning, attack.throws_otherwise.or(here.throws_otherwise));
        Ok((verdict, plain.differs.into_iter().collect()))
    }

    fn laws(&self) -> Result<Vec<(Law, Program)>> {
        let mut laws = vec![Law::NoAccident];
        if self.lab.target.name == "__eq__" {
            laws.extend([Law::EqualHashes, Law::Symmetry]);
        } else if self.lab.survey.has_receiver && self.lab.has_effect() {
            laws.extend([Law::ThrowChangesNothing, Law::StaysWhole]);
        }
        let mut defined = Vec::new();
        for law in laws {
            defined.extend(
                self.define(&self.law_body(law)?)?
                    .ok()
                    .map(|program| (law, program)),
            );
        }
        Ok(defined)
    }

    fn failing_test(&self, rival: Rival, scenario: ScenarioId) -> Result<Option<String>> {
        let set_up: Source = self.lab.ask(&Request::SetUp { scenario })?;
        let (call, imports) = self.lab.call()?;
        let mut imports = IndexSet::<_>::from_iter(imports.into_iter().chain(set_up.imports));
        let other = match rival {
            Rival::Law(law) => self.law_body(law)?,
            Rival::Body(program) => {
                let source = self.lab.source(program)?;
                imports.extend(source.imports);
                source.lines.join("\n")
            }
        };
        let (imports, names) = (Vec::from_iter(imports), self.lab.names());
        let values = context!(imports, names, call, other, set_up => set_up.lines);
        let text = render(include_str!("../../templates/suspect.py.j2"), values) + "\n";
        Ok(self
            .lab
            .ask::<bool>(&Request::Fails { text: &text })?
            .then_some(text))
    }
}
