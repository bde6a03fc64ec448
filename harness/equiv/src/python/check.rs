//! Judges Python bodies that somebody else wrote.

use std::collections::BTreeMap;

use super::compiler::PythonCompiler;
use super::lab::Lab;
use super::requests::{Coverage, Narration, Request};
use super::session::{Session, Target};
use crate::error::{Error, Result};
use crate::findings::{Check, Verdict};
use crate::language::{Comparison, Compiler, Executor, ScenarioId};
use crate::program::Program;

const DRAWN: usize = 600;

/// There is no search to wait for, so a claim meets this many times the fuzzing of a search's results.
const EFFORT: u64 = 3;

impl Session {
    /// A judgement for each body, or the reason why it does not compile.
    pub fn check(&self, target: &Target, texts: &[&str], seed: u64) -> Result<Vec<Result<Check>>> {
        let checks = Lab::run(
            self,
            target,
            seed,
            (DRAWN, texts),
            &mut BTreeMap::new(),
            |lab| {
                let compiler = PythonCompiler::new(lab);
                let bodies = texts
                    .iter()
                    .map(|text| compiler.define(text))
                    .collect::<Result<Vec<_>>>()?;
                let programs = Vec::from_iter(bodies.iter().flatten().cloned());
                let attacks: Vec<Comparison> = lab.ask(&Request::Attack {
                    programs: &programs,
                    effort: EFFORT,
                })?;
                let (mut attacks, doubt) = (attacks.into_iter(), lab.doubt()?);
                let branches = lab.ask::<Coverage>(&Request::Coverage {})?.branches;
                let judge = |body: Result<Program, String>| {
                    let program = match body {
                        Ok(program) => program,
                        Err(error) => {
                            return Ok(Err(Error::Compile(format!(
                                "the body does not compile: {error}"
                            ))));
                        }
                    };
                    let attack = attacks.next().expect("one for each body that compiles");
                    let check = judge(lab, &compiler, &program, &attack, doubt.as_ref())?;
                    Ok(Ok(Check {
                        scenarios: attack.agreed(),
                        branches,
                        ..check
                    }))
                };
                bodies.into_iter().map(judge).collect()
            },
        );
        match checks {
            Err(Error::LeftOut(reason)) => Ok(texts
                .iter()
                .map(|_| Ok(Check::inconclusive(reason.clone())))
                .collect()),
            checks => checks,
        }
    }
}

fn judge(
    lab: &Lab,
    compiler: &PythonCompiler,
    program: &Program,
    attack: &Comparison,
    doubt: Option<&String>,
) -> Result<Check> {
    if let Some(scenario) = attack.differs {
        return refuted(lab, compiler, program, lab.shrink(program, scenario)?);
    }
    let (verdict, refuting) = compiler.confirm(program, attack)?;
    Ok(match (verdict, refuting.first(), doubt) {
        (_, Some(scenario), _) => refuted(lab, compiler, program, *scenario)?,
        (.., Some(doubt)) => Check::inconclusive(doubt.clone()),
        (Verdict::Inconclusive, ..) => Check::inconclusive(
            "the method does not always do the same in the same scenario".to_owned(),
        ),
        (verdict, ..) => Check::of(verdict),
    })
}

/// A counterexample counts if a fresh interpreter bears it out.
fn refuted(
    lab: &Lab,
    compiler: &PythonCompiler,
    program: &Program,
    scenario: ScenarioId,
) -> Result<Check> {
    let Narration { text, hazard } = lab.ask(&Request::Narrate { program, scenario })?;
    Ok(match hazard {
        Some(hazard) => Check::inconclusive(format!(
            "the body {} in this scenario, where the method returns:\n\n{text}",
            hazard.describe()
        )),
        None if compiler.bears_out(program, scenario)? => Check::spurious(text),
        None => Check::inconclusive(format!(
            "the body differs here, but not in a second interpreter, whose texts have other hashes:\n\n{text}"
        )),
    })
}
