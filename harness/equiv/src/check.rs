//! Judges bodies that somebody else wrote.

use crate::body::{Body, Header};
use crate::caution::Caution;
use crate::clock::Clock;
use crate::confirmer::Confirmer;
use crate::error::{Error, Result};
use crate::findings::{Check, Verdict};
use crate::lab::{Lab, Stream};
use crate::language::{Comparison, ScenarioId};
use crate::narration::narrate;
use crate::program::Program;
use crate::refute::Refuter;
use crate::scenario::{Pool, shrink};
use crate::session::Session;
use crate::target::Target;

/// In how many blindly drawn scenarios the target should return, before the fuzzer begins.
const DRAWN: usize = 1000;

/// There is no search to wait for, so a claim meets this many times the fuzzing of a search's results.
const EFFORT: u64 = 3;

/// Shrinking can get stuck, so it starts from several counterexamples.
const SHRUNK: usize = 5;

/// A judgement for each body, or the reason why it does not compile.
pub(crate) fn check(
    session: &Session,
    target: &Target,
    texts: &[&str],
    seed: u64,
) -> Result<Vec<Result<Check>>> {
    let mut bodies = Vec::new();
    let checks = Lab::run(
        session,
        target,
        seed,
        Clock::unlimited(),
        &mut Caution::default(),
        |lab| {
            bodies = Body::compile_all(lab, &Header::plain(lab), texts)?;
            judge_all(lab, &bodies.iter().flatten().collect::<Vec<_>>())
        },
    );
    let mut checks = match checks {
        Err(Error::LeftOut(reason)) => vec![Check::inconclusive(reason); texts.len()],
        checks => checks?,
    }
    .into_iter();
    let outcome = |body: Result<Body, String>| match body {
        Ok(_) => Ok(checks.next().expect("one for each body that compiles")),
        Err(error) => Err(Error::Compile(format!(
            "the body does not compile: {error}"
        ))),
    };
    Ok(bodies.into_iter().map(outcome).collect())
}

fn judge_all(lab: &Lab, bodies: &[&Body]) -> Result<Vec<Check>> {
    if bodies.is_empty() {
        return Ok(Vec::new());
    }
    let hints = bodies
        .iter()
        .flat_map(|body| body.literals.clone())
        .collect();
    let mut refuter = Refuter::new(lab, Stream::Scenarios, hints, DRAWN)?;
    bodies
        .iter()
        .for_each(|body| refuter.read_calls(&body.calls));
    let programs: Vec<_> = bodies.iter().map(|body| body.program(lab)).collect();
    let attacks = refuter.attack(&programs, EFFORT)?;
    let (coverage, doubt) = refuter.weigh()?;
    let mut confirmer = Confirmer::new(lab, &refuter)?;
    let judge = |(program, attack): (&Program, Comparison)| {
        let check = match attack.differs {
            Some(found) => refuted(lab, &mut refuter, &mut confirmer, program, found)?,
            None => unrefuted(lab, &mut confirmer, program, &attack, doubt.as_ref())?,
        };
        Ok(Check {
            scenarios: attack.agreed(),
            branches: coverage.branches,
            ..check
        })
    };
    programs.iter().zip(attacks).map(judge).collect()
}

/// A counterexample from the probed JVM counts if the plain one bears it out.
fn refuted(
    lab: &Lab,
    refuter: &mut Refuter,
    confirmer: &mut Confirmer,
    program: &Program,
    found: ScenarioId,
) -> Result<Check> {
    let mut suspects = refuter.evidence.returning();
    suspects.push(found);
    let pool = &mut refuter.evidence.pool;
    let (small, java) = smallest_counterexample(lab, pool, program, &suspects)?;
    if let Some(hazard) = lab
        .jvm
        .explain(program, small, &lab.target.names(), false)?
        .hazard
    {
        let reason = format!(
            "the body {} in this scenario, where the method returns:\n\n{java}",
            hazard.describe()
        );
        return Ok(Check::inconclusive(reason));
    }
    let scenario = pool.scenario(small).clone();
    // The set-up may break a rule that only an assertion enforces, or matter only in UTC.
    if confirmer.bears_out(program, &scenario)?
        || Confirmer::lenient(lab, refuter)?.bears_out(program, &scenario)?
    {
        return Ok(Check::spurious(java));
    }
    Ok(Check::inconclusive(format!(
        "the body differs here with equal identity hashes, but not in a second JVM:\n\n{java}"
    )))
}

fn unrefuted(
    lab: &Lab,
    confirmer: &mut Confirmer,
    program: &Program,
    attack: &Comparison,
    doubt: Option<&String>,
) -> Result<Check> {
    Ok(match (confirmer.judge(program, attack)?.0, doubt) {
        (Verdict::Spurious, _) => {
            let suspects = confirmer.evidence.returning();
            Check::spurious(
                smallest_counterexample(lab, &mut confirmer.evidence.pool, program, &suspects)?.1,
            )
        }
        (_, Some(doubt)) => Check::inconclusive(doubt.clone()),
        (Verdict::Inconclusive, _) => Check::inconclusive(
            "the method does not always do the same in the same scenario".to_owned(),
        ),
        (verdict, _) => Check::of(verdict),
    })
}

/// At least one of `suspects` must refute the program.
fn smallest_counterexample(
    lab: &Lab,
    pool: &mut Pool,
    program: &Program,
    suspects: &[ScenarioId],
) -> Result<(ScenarioId, String)> {
    let mut rest = suspects;
    let mut told = Vec::new();
    while let Some(found) = pool
        .compare(program, rest)?
        .differs
        .filter(|_| told.len() < SHRUNK)
    {
        rest = &rest[rest
            .iter()
            .position(|id| *id == found)
            .map_or(rest.len(), |index| index + 1)..];
        let small = shrink(lab, pool, program, found)?;
        told.push((small, narrate(lab, pool, program, small)?));
    }
    // One without `null` shows a fault of the claim itself more plainly.
    let plainness = |(id, java): &(ScenarioId, String)| {
        let scenario = pool.scenario(*id);
        (
            java.contains("null"),
            scenario.setup.steps.len() + scenario.afterwards.steps.len(),
            java.len(),
        )
    };
    told.into_iter().min_by_key(plainness).ok_or_else(|| {
        Error::LeftOut("the body does not always do the same in the same scenario".to_owned())
    })
}
