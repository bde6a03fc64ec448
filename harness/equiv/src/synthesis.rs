//! From a target to its confirmed equivalences: scenarios, search, javac, and a fresh JVM.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use reprise_trial::Stopped;

use crate::body::{Body, Header};
use crate::caution::Caution;
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::evidence::Evidence;
use crate::executor::JavaExecutor;
use crate::findings::{Equivalence, Findings, LeftOut, Verdict};
use crate::java::{JavaVocabulary, Printer};
use crate::junit::Oracle;
use crate::lab::{Lab, Stream};
use crate::language::{Language, Vocabulary};
use crate::options::{Options, Search};
use crate::scenario::Generator;
use crate::search::{Enumerative, Found, Genetic, Synthesis, Task};
use crate::session::Session;
use crate::target::Target;

/// In how many scenarios, with the target returning, a counterexample is sought.
const POOL: usize = 400;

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
    let vocabulary = JavaVocabulary::new(lab, &generator);
    let evidence = Evidence::gather(lab, lab.jvm, &mut generator, POOL)?.into();
    let executor = JavaExecutor { lab, evidence };
    let language = Language {
        vocabulary: &vocabulary,
        executor: &executor,
        printer: &executor,
    };
    let mut task = Task::new(language, options, lab.clock);
    let mut synthesis: Box<dyn Synthesis> = match options.search {
        Search::Enumerative => Box::new(Enumerative::new()),
        Search::Genetic => Box::new(Genetic::new(&task, lab.rng(Stream::Genetic))),
    };
    let mut findings = Findings::none(lab.target.op.signature(), Stopped::Complete);
    let mut confirmed: Vec<(Found, Equivalence)> = Vec::new();
    let mut fresh = None;
    for _ in 0..MOST_ROUNDS {
        let started = Instant::now();
        findings.stopped = synthesis.run(&mut task)?;
        findings.search_seconds += started.elapsed().as_secs_f64();
        let mut pending = task.judge.results.found().to_vec();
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
                task.judge.withdraw(&found.program, &[])?;
                refuted = true;
                continue;
            };
            let mut equivalence = Equivalence {
                body: text,
                verdict: Verdict::EquivalentWhenDefined,
                scenarios: task.judge.scenarios.len(),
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
                    let told = comparison.differs.map(|id| fresh.pool.scenario(id).clone());
                    let suspects = executor
                        .evidence
                        .borrow_mut()
                        .pool
                        .admit(told.into_iter().collect())?;
                    let suspects = executor.evidence.borrow().pool.returning(&suspects);
                    task.judge.withdraw(&found.program, &suspects)?;
                    refuted = true;
                    continue;
                }
                let earlier = executor.evidence.borrow();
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
    confirmed.sort_by_key(|(found, equivalence)| {
        (vocabulary.weight(&found.program), equivalence.body.len())
    });
    findings.oracle = fresh
        .filter(|_| options.oracles)
        .map(|fresh| Oracle::new(lab, &fresh, &confirmed))
        .transpose()?;
    findings.equivalences = confirmed
        .into_iter()
        .map(|(_, equivalence)| equivalence)
        .collect();
    findings.evaluations = task.budget.evaluations;
    findings.discarded = task.judge.counterexamples.len();
    findings.counterexamples = task.judge.counterexamples;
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
