//! Java's plain way: javac, and a fresh JVM.

use std::cell::RefCell;
use std::slice;

use minijinja::{Value, context};

use crate::body::{Body, Header, render};
use crate::confirmer::Confirmer;
use crate::error::Result;
use crate::executor::JavaExecutor;
use crate::findings::Verdict;
use crate::java::{OpKind, Printer, quote};
use crate::language::{
    Claim, Comparison, Compiled, Compiler, Executor, Law, Reading, Rival, ScenarioId,
};
use crate::program::Program;

/// Besides `toString()`, so many getters tell whether an object has changed.
const MOST_GETTERS: usize = 8;

pub(crate) struct JavaCompiler<'a, 'lab> {
    pub executor: &'a JavaExecutor<'lab>,
    /// It starts with the first result.
    pub confirmer: RefCell<Option<Confirmer>>,
}

impl JavaCompiler<'_, '_> {
    fn body(&self, printer: &Printer, program: &Program) -> String {
        let target = self.executor.lab.target;
        printer.body(program, &target.inputs, target.returns())
    }

    fn target_body(&self) -> String {
        let lab = self.executor.lab;
        self.body(&lab.printer(), &lab.target_program())
    }

    fn law_body(&self, law: Law) -> String {
        let lab = self.executor.lab;
        let members = lab.universe.members(&lab.target.ty);
        let getters = members.iter().filter(|op| {
            let asks = ["size", "length", "get", "is"]
                .iter()
                .any(|it| op.name.starts_with(it))
                && !op.name.contains("And");
            asks && op.kind == OpKind::Method
                && op.parameters().is_empty()
                && op.result.is_primitive()
                && !op.result.is_void()
                && lab.permits(op, false)
        });
        let values = context! {
            law => format!("{law:?}"),
            breach => quote(law.breach()),
            call => self.target_body(),
            getters => Vec::from_iter(getters.take(MOST_GETTERS).map(|op| op.name.to_string())),
        };
        render(include_str!("../templates/Law.java.j2"), values)
    }
}

impl Compiler for JavaCompiler<'_, '_> {
    /// A body whose nested calls javac cannot type is written flat.
    fn compile(&self, claims: &[Claim]) -> Result<Vec<Option<Compiled>>> {
        let lab = self.executor.lab;
        let mut compiled = vec![None; claims.len()];
        let brief = Printer {
            is_brief: true,
            ..lab.printer()
        };
        for nests in [true, false] {
            let printer = Printer {
                nests,
                ..lab.printer()
            };
            let pending = Vec::from_iter((0..claims.len()).filter(|it| compiled[*it].is_none()));
            let bodies = Vec::from_iter(
                pending
                    .iter()
                    .map(|it| self.body(&printer, claims[*it].program)),
            );
            let texts = pending.iter().zip(&bodies).map(|(index, body)| match claims[*index].condition {
                Some(condition) => format!(
                    "boolean holds; try {{ holds = {condition}; }} catch (RuntimeException e) {{ holds = false; }} \
                     if (holds) {{ {body} }} else {{ {} }}",
                    self.target_body()
                ),
                None => body.clone(),
            });
            let made = Body::compile_all(lab, &Header::of(lab), &Vec::from_iter(texts))?;
            for ((index, body), made) in pending.into_iter().zip(bodies).zip(made) {
                compiled[index] = made.ok().map(|made| {
                    if claims[index].condition.is_some() {
                        self.executor.refuter.borrow_mut().read_calls(&made.calls);
                    }
                    Compiled {
                        brief: self.body(&brief, claims[index].program),
                        program: made.program(lab),
                        body,
                    }
                });
            }
        }
        Ok(compiled)
    }

    fn confirm(&self, body: &Program, attack: &Comparison) -> Result<(Verdict, Vec<ScenarioId>)> {
        let (refuter, mut attack) = (&mut *self.executor.refuter.borrow_mut(), attack.clone());
        // The attacks on later results have found scenarios that this one has not met.
        let compiled = refuter
            .evidence
            .pool
            .compare(body, &refuter.evidence.usable)?;
        if let Some(scenario) = compiled.differs {
            return Ok((Verdict::Spurious, vec![scenario]));
        }
        attack.throws_otherwise = attack.throws_otherwise.or(compiled.throws_otherwise);
        let mut confirmer = self.confirmer.borrow_mut();
        let confirmer = match &mut *confirmer {
            Some(confirmer) => confirmer,
            none => none.insert(Confirmer::new(self.executor.lab, refuter)?),
        };
        let (verdict, refuting) = confirmer.judge(body, &attack)?;
        let refuting = refuting.map(|id| confirmer.evidence.pool.scenario(id).clone());
        let here = refuter.evidence.add(refuting.into_iter().collect())?;
        Ok((verdict, here.into_iter().flatten().collect()))
    }

    fn laws(&self) -> Result<Vec<(Law, Program)>> {
        let lab = self.executor.lab;
        let mut laws = vec![Law::NoAccident];
        if lab.target.op.signature() == "equals(Object)" {
            laws.extend([Law::EqualHashes, Law::Symmetry]);
        } else if lab.target.op.has_receiver && self.executor.has_effect() {
            laws.extend([Law::ThrowChangesNothing, Law::StaysWhole]);
        }
        let texts = Vec::from_iter(laws.iter().map(|law| self.law_body(*law)));
        let bodies = laws
            .into_iter()
            .zip(Body::compile_all(lab, &Header::of(lab), &texts)?);
        Ok(bodies
            .filter_map(|(law, body)| Some((law, body.ok()?.program(lab))))
            .collect())
    }

    fn failing_test(&self, rival: Rival, scenario: ScenarioId) -> Result<Option<String>> {
        let lab = self.executor.lab;
        let set_up = self
            .executor
            .refuter
            .borrow()
            .evidence
            .pool
            .scenario(scenario)
            .bare()
            .source(lab);
        let other = match rival {
            Rival::Body(program) => self.body(&lab.printer(), program),
            Rival::Law(law) => self.law_body(law),
        };
        let write = |is_file: bool| {
            let header = Value::from_serialize(Header::of(lab));
            let values = context!(is_file, set_up, other, call => self.target_body(), ..header);
            render(include_str!("../templates/Suspect.java.j2"), values)
        };
        let header = Header {
            result: "boolean".to_owned(),
            returns: true,
            ..Header::bare()
        };
        let Ok(trial) = Body::compile_all(lab, &header, &[write(false)])?.remove(0) else {
            return Ok(None);
        };
        let fails = self
            .executor
            .read(slice::from_ref(&trial.program(lab)), &[scenario])?;
        Ok((fails[0][0] == Reading::Truth(true)).then(|| write(true) + "\n"))
    }
}
