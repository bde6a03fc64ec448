//! From a target to its confirmed equivalences: scenarios, search, javac, and a fresh JVM.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use reprise_trial::Stopped;

use crate::body::{Body, Header};
use crate::caution::Caution;
use crate::error::{Error, Result};
use crate::evidence::Evidence;
use crate::findings::{Equivalence, Findings, LeftOut, Verdict};
use crate::java::Printer;
use crate::junit::Oracle;
use crate::lab::{Clock, Lab, Stream};
use crate::options::{Options, Search};
use crate::scenario::Generator;
use crate::search::{Enumerative, Found, Genetic, Judge, Synthesis, Vocabulary, weight};
use crate::session::Session;
use crate::target::Target;

/// In how many new scenarios, with the target returning, a result is confirmed.
const CONFIRMING_SCENARIOS: usize = 400;

/// How often the search goes on after the fresh JVM has refuted a result.
const MOST_ROUNDS: usize = 3;

/// The part of a time limit that is kept for confirming.
const CONFIRMING_TIME: Duration = Duration::from_secs(2);

pub(crate) fn synthesize(
    session: &Session,
    target: &Target,
    options: &Options,
) -> Result<Findings> {
    let start = Instant::now();
    let deadline = options
        .time_limit
        .and_then(|limit| start.checked_add(limit - CONFIRMING_TIME.min(limit / 2)));
    let clock = Clock { start, deadline };
    let mut caution = Caution::default();
    let mut findings = match Lab::run(session, target, options.seed, clock, &mut caution, |lab| {
        search(lab, options)
    }) {
        Err(Error::LeftOut(reason)) => {
            let stopped = clock.should_stop().unwrap_or(Stopped::Complete);
            Findings {
                reason: Some(reason),
                ..Findings::none(target.op.signature(), stopped)
            }
        }
        findings => findings?,
    };
    let observers = caution
        .observers
        .iter()
        .filter_map(|(key, hazard)| Some((key, hazard.as_ref()?)));
    let unruly: BTreeMap<_, _> = observers.chain(&caution.members).collect();
    findings.left_out = unruly
        .into_iter()
        .map(|(key, hazard)| LeftOut {
            member: key.clone(),
            reason: hazard.describe().to_owned(),
        })
        .collect();
    findings.caution = caution;
    findings.seconds = clock.seconds();
    Ok(findings)
}

fn search(lab: &Lab, options: &Options) -> Result<Findings> {
    let mut generator = Generator::new(lab, Stream::Scenarios, Vec::new())?;
    let vocabulary = Vocabulary::new(lab, &generator);
    let mut judge = Judge::new(lab, &vocabulary, options, &mut generator)?;
    let mut synthesis: Box<dyn Synthesis> = match options.search {
        Search::Enumerative => Box::new(Enumerative::new()),
        Search::Genetic => Box::new(Genetic::new(&judge)),
    };
    let mut findings = Findings::none(lab.target.op.signature(), Stopped::Complete);
    let mut confirmed: Vec<(Found, Equivalence)> = Vec::new();
    let mut fresh = None;
    for _ in 0..MOST_ROUNDS {
        let started = Instant::now();
        findings.stopped = synthesis.run(&mut judge)?;
        findings.search_seconds += started.elapsed().as_secs_f64();
        let mut pending = judge.found.clone();
        pending.retain(|found| {
            confirmed
                .iter()
                .all(|(known, _)| known.program != found.program)
        });
        if pending.is_empty() {
            break;
        }
        let compiled = compile(lab, &pending)?;
        let mut refuted = false;
        for (found, (text, body)) in pending.into_iter().zip(compiled) {
            let Ok(body) = body else {
                judge.withdraw(&found.program, None)?;
                refuted = true;
                continue;
            };
            let mut equivalence = Equivalence {
                body: text,
                verdict: Verdict::EquivalentWhenDefined,
                scenarios: judge.scenarios.len(),
                seconds: found.seconds,
            };
            if options.counterexamples {
                let fresh = match &mut fresh {
                    Some(fresh) => fresh,
                    none => {
                        none.insert(Evidence::fresh(lab, &mut generator, CONFIRMING_SCENARIOS)?)
                    }
                };
                let program = body.program(lab);
                let (verdict, comparison) = fresh.judge(&program)?;
                if !verdict.holds() {
                    judge.withdraw(
                        &found.program,
                        comparison.differs.map(|id| fresh.pool.scenario(id).clone()),
                    )?;
                    refuted = true;
                    continue;
                }
                let earlier = &judge.evidence;
                if verdict == Verdict::Equivalent
                    && earlier
                        .pool
                        .compare(&program, &earlier.throwing())?
                        .throws_otherwise
                        .is_none()
                {
                    equivalence.verdict = Verdict::Equivalent;
                }
                equivalence.scenarios = earlier.returning().len() + comparison.agreed;
            }
            confirmed.push((found, equivalence));
        }
        if !refuted || lab.clock.should_stop().is_some() {
            break;
        }
    }
    confirmed
        .sort_by_key(|(found, equivalence)| (weight(lab, &found.program), equivalence.body.len()));
    findings.oracle = fresh
        .filter(|_| options.oracles)
        .map(|fresh| Oracle::new(lab, &fresh, &confirmed))
        .transpose()?;
    findings.equivalences = confirmed
        .into_iter()
        .map(|(_, equivalence)| equivalence)
        .collect();
    findings.evaluations = judge.evaluations;
    findings.discarded = judge.counterexamples.len();
    findings.counterexamples = judge.counterexamples;
    Ok(findings)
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
