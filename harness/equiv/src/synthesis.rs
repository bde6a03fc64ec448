//! From a target to its confirmed equivalences: scenarios, search, fuzzing, javac, and a fresh JVM.

use std::collections::BTreeMap;

use reprise_trial::Stopped;

use crate::caution::Caution;
use crate::clock::Clock;
use crate::compiler::JavaCompiler;
use crate::error::{Error, Result};
use crate::executor::JavaExecutor;
use crate::findings::{Findings, LeftOut};
use crate::java::JavaVocabulary;
use crate::junit::Oracle;
use crate::lab::{Lab, Stream};
use crate::language::Language;
use crate::near::explore;
use crate::options::Options;
use crate::refute::{Coverage, Refuter};
use crate::session::Session;
use crate::target::Target;

/// In how many blindly drawn scenarios the target should return, before the fuzzer begins.
const DRAWN: usize = 300;

pub(crate) fn synthesize(
    session: &Session,
    target: &Target,
    options: &Options,
) -> Result<Findings> {
    let clock = Clock::limited(options.time_limit);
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
        breeder: Some(&executor),
        printer: &executor,
    };
    let compiler = JavaCompiler {
        executor: &executor,
        confirmer: None.into(),
    };
    let chance = (lab.clock, lab.rng(Stream::Genetic));
    let confirmed = explore(language, &compiler, options, chance, &mut findings)?;
    if let Some(mut confirmer) = compiler.confirmer.take().filter(|_| options.oracles) {
        findings.oracle = Some(Oracle::new(
            lab,
            &executor.refuter.borrow(),
            &mut confirmer,
            &confirmed,
        )?);
    }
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
