//! Judges bodies that somebody else wrote.

use crate::body::{Body, Header};
use crate::caution::Caution;
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::evidence::Evidence;
use crate::findings::{Check, Verdict};
use crate::lab::{Lab, Stream};
use crate::narration::narrate;
use crate::program::Program;
use crate::scenario::{Generator, shrink};
use crate::session::Session;
use crate::target::Target;

/// In how many scenarios the target should return, in the warm JVM and then in a fresh one.
const SCENARIOS: [usize; 2] = [2000, 500];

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
        Err(Error::LeftOut(reason)) => {
            vec![
                Check {
                    verdict: Verdict::Inconclusive,
                    counterexample: None,
                    reason: Some(reason),
                    scenarios: 0
                };
                texts.len()
            ]
        }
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
    let mut checks = vec![
        Check {
            verdict: Verdict::Equivalent,
            counterexample: None,
            reason: None,
            scenarios: 0
        };
        bodies.len()
    ];
    if bodies.is_empty() {
        return Ok(checks);
    }
    let hints = bodies
        .iter()
        .flat_map(|body| body.literals.clone())
        .collect();
    let mut generator = Generator::new(lab, Stream::Scenarios, hints)?;
    for (round, wanted) in SCENARIOS.into_iter().enumerate() {
        if checks.iter().all(|check| !check.verdict.holds()) {
            break;
        }
        let mut evidence = match round {
            0 => Evidence::gather(lab, lab.jvm, &mut generator, wanted)?,
            _ => Evidence::fresh(lab, &mut generator, wanted)?,
        };
        for (body, check) in bodies
            .iter()
            .zip(&mut checks)
            .filter(|(_, check)| check.verdict.holds())
        {
            let program = body.program(lab);
            let (verdict, comparison) = evidence.judge(&program)?;
            check.scenarios += comparison.agreed;
            if verdict != Verdict::Equivalent {
                check.verdict = verdict;
            }
            match verdict {
                Verdict::Spurious => {
                    check.counterexample =
                        Some(smallest_counterexample(lab, &mut evidence, &program)?)
                }
                Verdict::Inconclusive => {
                    check.reason = Some(
                        "the method does not always do the same in the same scenario".to_owned(),
                    )
                }
                _ => {}
            }
        }
    }
    Ok(checks)
}

fn smallest_counterexample(
    lab: &Lab,
    evidence: &mut Evidence,
    program: &Program,
) -> Result<String> {
    let returning = evidence.returning();
    let mut rest = &returning[..];
    let mut told = Vec::new();
    while let Some(found) = evidence
        .pool
        .compare(program, rest)?
        .differs
        .filter(|_| told.len() < SHRUNK)
    {
        rest = &rest[rest
            .iter()
            .position(|id| *id == found)
            .map_or(rest.len(), |index| index + 1)..];
        let small = shrink(lab, &mut evidence.pool, program, found)?;
        let scenario = evidence.pool.scenario(small);
        let java = narrate(lab, &evidence.pool, program, small)?;
        // One without `null` shows a fault of the claim itself more plainly.
        told.push((
            java.contains("null"),
            scenario.setup.steps.len() + scenario.afterwards.steps.len(),
            java.len(),
            java,
        ));
    }
    Ok(told
        .into_iter()
        .min()
        .map(|(.., java)| java)
        .unwrap_or_default())
}
