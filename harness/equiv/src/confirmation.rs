//! Turns a search's results into equivalences: printed, compiled by javac, and run again as compiled.

use crate::body::{Body, Header};
use crate::confirmer::Confirmer;
use crate::error::Result;
use crate::executor::JavaExecutor;
use crate::findings::{Equivalence, Verdict};
use crate::java::Printer;
use crate::lab::Lab;
use crate::language::ScenarioId;
use crate::program::Program;
use crate::search::{Found, Task};

/// A result, as it is reported, and a program that calls its compiled body.
pub(crate) type Confirmed = (Found, Equivalence, Program);

pub(crate) struct Confirmation<'a, 'lab> {
    pub executor: &'a JavaExecutor<'lab>,
    /// It starts with the first result.
    pub confirmer: Option<Confirmer>,
    pub confirmed: Vec<Confirmed>,
}

impl Confirmation<'_, '_> {
    /// Confirms or withdraws each new result, and says whether all of them stand.
    pub fn run(&mut self, task: &mut Task) -> Result<bool> {
        let lab = self.executor.lab;
        let mut pending = task.judge.results.worth_reading();
        pending.retain(|found| {
            self.confirmed
                .iter()
                .all(|(known, ..)| known.program != found.program)
        });
        let mut all_stand = true;
        for (found, (text, body)) in pending.iter().zip(compile(lab, &pending)?) {
            let body = body.map(|body| body.program(lab)).ok();
            let (verdict, suspects) = match &body {
                Some(body) => self.judge(found, body)?,
                None => (Verdict::Inconclusive, Vec::new()),
            };
            let Some(body) = body.filter(|_| verdict.holds()) else {
                task.judge.withdraw(&found.program, &suspects)?;
                all_stand = false;
                continue;
            };
            let brief = Printer {
                is_brief: true,
                ..lab.printer()
            };
            let equivalence = Equivalence {
                body: text,
                brief: brief.body(&found.program, &lab.target.inputs, lab.target.returns()),
                verdict,
                scenarios: found
                    .attack
                    .as_ref()
                    .map_or(task.judge.scenarios.len(), |attack| attack.agreed()),
                variation_of: None,
                seconds: found.seconds,
            };
            self.confirmed.push((found.clone(), equivalence, body));
        }
        Ok(all_stand)
    }

    /// The verdict, and the scenarios of the search's JVM that may show why it does not hold.
    fn judge(&mut self, found: &Found, body: &Program) -> Result<(Verdict, Vec<ScenarioId>)> {
        // Without counterexamples, a result only has to compile.
        let Some(mut attack) = found.attack.clone() else {
            return Ok((Verdict::EquivalentWhenDefined, Vec::new()));
        };
        let refuter = &mut *self.executor.refuter.borrow_mut();
        // The attacks on later results have found scenarios that this one has not met.
        let compiled = refuter
            .evidence
            .pool
            .compare(body, &refuter.evidence.usable)?;
        if let Some(scenario) = compiled.differs {
            return Ok((Verdict::Spurious, vec![scenario]));
        }
        attack.throws_otherwise = attack.throws_otherwise.or(compiled.throws_otherwise);
        let confirmer = match &mut self.confirmer {
            Some(confirmer) => confirmer,
            none => none.insert(Confirmer::new(self.executor.lab, refuter)?),
        };
        let (verdict, refuting) = confirmer.judge(body, &attack)?;
        let refuting = refuting.map(|id| confirmer.evidence.pool.scenario(id).clone());
        Ok((
            verdict,
            refuter
                .evidence
                .add(refuting.into_iter().collect())?
                .into_iter()
                .flatten()
                .collect(),
        ))
    }
}

/// Each result as text, and compiled. One whose nested calls javac cannot type is written flat.
fn compile(lab: &Lab, results: &[Found]) -> Result<Vec<(String, Result<Body, String>)>> {
    let mut compiled = vec![(String::new(), Err(String::new())); results.len()];
    for nests in [true, false] {
        let printer = Printer {
            nests,
            ..lab.printer()
        };
        let pending: Vec<_> = (0..results.len())
            .filter(|index| compiled[*index].1.is_err())
            .collect();
        let text = |index: &usize| {
            printer.body(
                &results[*index].program,
                &lab.target.inputs,
                lab.target.returns(),
            )
        };
        let texts: Vec<_> = pending.iter().map(text).collect();
        let bodies = Body::compile_all(lab, &Header::of(lab), &texts)?;
        pending
            .into_iter()
            .zip(texts.into_iter().zip(bodies))
            .for_each(|(index, outcome)| compiled[index] = outcome);
    }
    Ok(compiled)
}
