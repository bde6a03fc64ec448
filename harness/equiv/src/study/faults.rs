//! Measures what equivalences are worth: as oracles that catch seeded faults, and as ways round them.

use std::fs;
use std::rc::Rc;

use rand::seq::SliceRandom;
use serde::Serialize;

use super::mutants::{Mutant, mutants};
use crate::body::{Body, Header};
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::findings::{Findings, Verdict};
use crate::junit::choose_scenarios;
use crate::jvm::{Jvm, Launch};
use crate::lab::{Lab, Stream};
use crate::program::Program;
use crate::refute::Refuter;
use crate::scenario::{Pool, Scenario};
use crate::session::Session;
use crate::target::Target;

/// In how many scenarios a fault has the chance to show, besides those of the oracles.
const SCENARIOS: usize = 150;

#[derive(Serialize)]
pub(super) struct Fault {
    place: String,
    kind: &'static str,
    /// The method does something else than before in some scenario.
    pub visible: bool,
    /// An oracle's test fails: the method and an equivalent disagree, or the test cannot run to its end.
    pub caught: bool,
    /// It is caught by such a disagreement.
    pub cross_checked: bool,
    /// One equivalent still does the right thing wherever the method no longer does.
    pub worked_round: bool,
}

/// The scenarios, the oracles' first, with what the sound method does in each.
struct Baseline {
    scenarios: Vec<Scenario>,
    outcomes: Vec<i64>,
    /// Where the oracles' returning and throwing scenarios end.
    oracle_ends: [usize; 2],
}

pub(super) fn seed_faults(
    session: &Session,
    target: &Target,
    findings: &Findings,
    most: usize,
    seed: u64,
) -> Result<Vec<Fault>> {
    // Seen through the faulty method itself, no state would look right.
    let mut caution = findings.caution.clone();
    caution.observers.insert(target.op.key(), None);
    Lab::run(
        session,
        target,
        seed,
        Clock::unlimited(),
        &mut caution,
        |lab| {
            let texts: Vec<_> = findings
                .equivalences
                .iter()
                .map(|equivalence| &equivalence.body)
                .collect();
            let bodies = Body::compile_all(lab, &Header::of(lab), &texts)?;
            let programs = bodies
                .iter()
                .zip(&findings.equivalences)
                .filter_map(|(body, claim)| {
                    Some((body.as_ref().ok()?.program(lab), claim.verdict))
                });
            let programs: Vec<_> = programs.collect();
            let baseline = baseline(lab)?;
            let mut mutants = mutants(lab)?;
            mutants.shuffle(&mut lab.rng(Stream::Faults));
            mutants.truncate(most);
            mutants.sort_by(|a, b| a.place.cmp(&b.place));
            let running = mutants
                .iter()
                .take_while(|_| !reprise_process::interrupted());
            running
                .map(|mutant| try_fault(lab, mutant, &baseline, &programs))
                .collect()
        },
    )
}

fn baseline(lab: &Lab) -> Result<Baseline> {
    let refuter = Refuter::new(lab, Stream::Faults, Vec::new(), SCENARIOS)?;
    let [returning, throwing] = choose_scenarios(&refuter);
    let mut evidence = refuter.evidence;
    let oracle_ends = [returning.len(), returning.len() + throwing.len()];
    // The tests make no calls after the method.
    let bare = |id| evidence.pool.scenario(id).bare();
    let others = evidence
        .returning()
        .into_iter()
        .filter(|id| !evidence.pool.scenario(*id).is_extreme(&lab.tables));
    let scenarios: Vec<_> = returning
        .into_iter()
        .chain(throwing)
        .chain(others)
        .map(bare)
        .collect();
    let ids = evidence.pool.admit(scenarios.clone())?;
    Ok(Baseline {
        scenarios,
        outcomes: ids
            .iter()
            .map(|id| evidence.pool.admission(*id).outcome)
            .collect(),
        oracle_ends,
    })
}

fn try_fault(
    lab: &Lab,
    mutant: &Mutant,
    baseline: &Baseline,
    programs: &[(Program, Verdict)],
) -> Result<Fault> {
    let folder = lab.session.folder()?;
    let path = folder.join(mutant.class.replace('.', "/") + ".class");
    fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| fs::write(&path, &mutant.bytes))
        .map_err(Error::file(&path))?;
    let class_path = [vec![folder], lab.jvm.launch.class_path.clone()].concat();
    let jvm = Rc::new(Jvm::new(Launch {
        class_path,
        ..lab.jvm.launch.clone()
    }));
    let mut fault = Fault {
        place: mutant.place.clone(),
        kind: mutant.kind,
        visible: false,
        caught: false,
        cross_checked: false,
        worked_round: false,
    };
    let mut pool = Pool::new(&jvm);
    let (oracles, others) = baseline.scenarios.split_at(baseline.oracle_ends[1]);
    lab.prepare(&jvm)?;
    let mut in_oracles = true;
    let mut run = || {
        let mut ids = pool.admit(oracles.to_vec())?;
        for (program, verdict) in programs {
            let end = baseline.oracle_ends[usize::from(*verdict == Verdict::Equivalent)];
            let runs = |id: &&_| pool.is_usable(**id);
            let usable: Vec<_> = ids[..end].iter().filter(runs).copied().collect();
            fault.cross_checked |= jvm
                .outcomes(program, &usable)?
                .iter()
                .any(|outcome| !outcome.agrees);
            fault.caught |= fault.cross_checked || ids[..end].iter().any(|id| !pool.is_usable(*id));
        }
        in_oracles = false;
        ids.extend(pool.admit(others.to_vec())?);
        let failing: Vec<_> = ids
            .into_iter()
            .filter(|id| pool.admission(*id).outcome != baseline.outcomes[id.0])
            .collect();
        fault.visible = !failing.is_empty();
        for (program, _) in programs.iter().filter(|_| !failing.is_empty()) {
            let outcomes = jvm.outcomes(program, &failing)?;
            fault.worked_round |= failing
                .iter()
                .zip(outcomes)
                .all(|(id, outcome)| outcome.hash == baseline.outcomes[id.0]);
        }
        Ok(())
    };
    match run() {
        Err(Error::Halted(_)) => {
            fault.visible = true;
            fault.caught |= in_oracles && !programs.is_empty();
        }
        result => result?,
    }
    Ok(fault)
}
