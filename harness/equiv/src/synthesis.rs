//! From a target to its confirmed equivalences: scenarios, search, fuzzing, javac, and a fresh JVM.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use reprise_trial::Stopped;

use crate::caution::Caution;
use crate::clock::Clock;
use crate::confirmation::Confirmation;
use crate::error::{Error, Result};
use crate::executor::JavaExecutor;
use crate::findings::{Equivalence, Findings, LeftOut};
use crate::java::JavaVocabulary;
use crate::junit::Oracle;
use crate::lab::{Lab, Stream};
use crate::language::{Language, Vocabulary};
use crate::options::{Options, Search};
use crate::refute::{Coverage, Refuter};
use crate::search::{Enumerative, Genetic, Sbes, Synthesis, Task};
use crate::session::Session;
use crate::target::Target;

/// In how many blindly drawn scenarios the target should return, before the fuzzer begins.
const DRAWN: usize = 300;

/// The search goes on after its results have been refuted, until it has run so many times.
const MOST_ROUNDS: usize = 4;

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
    let unruly: BTreeMap<_, _> = caution.members.iter().chain(observers).collect();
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
    let mut findings = Findings::none(lab.target.op.signature(), Stopped::Complete);
    let mut refuter = Refuter::new(lab, Stream::Scenarios, Vec::new(), DRAWN)?;
    let (coverage, doubt) = refuter.weigh()?;
    if doubt.is_some() {
        let stopped = lab.clock.should_stop().unwrap_or(Stopped::Complete);
        return Ok(Findings {
            inconclusive: true,
            reason: doubt,
            stopped,
            ..covering(findings, coverage)
        });
    }
    let vocabulary = JavaVocabulary::new(lab, &refuter.generator);
    let executor = JavaExecutor::new(lab, refuter);
    let language = Language {
        vocabulary: &vocabulary,
        executor: &executor,
        breeder: &executor,
        printer: &executor,
    };
    let mut task = Task::new(language, options, lab.clock);
    let mut synthesis: Box<dyn Synthesis> = match options.search {
        Search::Enumerative => Box::new(Enumerative::new()),
        Search::Genetic => Box::new(Genetic::new(&task, lab.rng(Stream::Genetic))),
        Search::Sbes => Box::new(Sbes::new(&mut task, lab.rng(Stream::Genetic))),
    };
    let mut confirmation = Confirmation {
        executor: &executor,
        confirmer: None,
        confirmed: Vec::new(),
    };
    for round in 1..=MOST_ROUNDS {
        let started = Instant::now();
        findings.stopped = synthesis.run(&mut task)?;
        findings.search_seconds += started.elapsed().as_secs_f64();
        let is_final = synthesis.seeks_own_counterexamples();
        let all_stand = is_final || task.judge.attack()?;
        let is_last = is_final || round == MOST_ROUNDS || lab.clock.should_stop().is_some();
        let is_confirmed = (all_stand || is_last) && confirmation.run(&mut task)?;
        if is_confirmed || is_last {
            break;
        }
    }
    let Confirmation {
        confirmer,
        mut confirmed,
        ..
    } = confirmation;
    let worth_reading = task.judge.results.worth_reading();
    confirmed.retain(|(found, ..)| {
        worth_reading
            .iter()
            .any(|kept| kept.program == found.program)
    });
    confirmed.sort_by_key(|(found, equivalence, _)| {
        (vocabulary.weight(&found.program), equivalence.brief.len())
    });
    for (index, (found, equivalence, _)) in confirmed.iter().enumerate() {
        let variation_of = confirmed[..index]
            .iter()
            .position(|(earlier, ..)| found.idea.is_some() && earlier.idea == found.idea);
        findings.equivalences.push(Equivalence {
            variation_of,
            ..equivalence.clone()
        });
    }
    if let Some(mut confirmer) = confirmer.filter(|_| options.oracles) {
        findings.oracle = Some(Oracle::new(
            lab,
            &executor.refuter.borrow(),
            &mut confirmer,
            &confirmed,
        )?);
    }
    findings.evaluations = task.budget.evaluations;
    findings.discarded = task.judge.counterexamples.len();
    findings.counterexamples = task.judge.counterexamples;
    Ok(covering(findings, Coverage::measure(lab)?))
}

fn covering(findings: Findings, coverage: Coverage) -> Findings {
    let unreached = coverage
        .unreached
        .into_iter()
        .map(|branch| branch.place)
        .collect();
    Findings {
        branches: coverage.branches,
        unreached,
        ..findings
    }
}
