//! Where the target may be faulty: a natural body differs from it on a rare input, or it breaks a law.

use std::slice;

use super::conditions::Conditions;
use crate::error::Result;
use crate::findings::Suspect;
use crate::language::{Compiler, Law, Reading, Rival, ScenarioId, ScenarioSet};
use crate::program::Program;
use crate::search::Task;

/// A body that differs in more of the drawn scenarios than this means something else.
const RARE: f64 = 0.1;

/// A condition explains a difference if that shows in all its scenarios, and there are this many.
const LEAST_EXPLAINED: usize = 4;

/// If this share of the texts with punctuation or accents differ, and no others, one side reads a notation.
const NOTATION: f64 = 0.05;

const MOST_BODIES: usize = 12;
const MOST_SUSPECTS: usize = 2;

/// How likely each sort of suspect is to be a fault, beside the others.
mod odds {
    /// For a body of one call; a heavier one has less in proportion.
    pub const BODY: f64 = 0.7;
    /// The target throws where an equivalent returns, which is mostly a check of its arguments.
    pub const STRICTER: f64 = 0.5;
    pub const LAW: f64 = 2.0;
    pub const ACCIDENT: f64 = 1.0;

    /// These multiply it. An overload is meant to do the same.
    pub const OVERLOAD: f64 = 4.0;
    /// Other bodies differ from the target in the same scenario.
    pub const SECONDED: f64 = 1.3;
    /// Its constants and operators may be what is wrong.
    pub const CONTRIVED: f64 = 0.4;
    /// It differs in drawn scenarios too, where a fault would have been noticed.
    pub const COMMON: f64 = 0.5;
    pub const EXPLAINED: f64 = 0.3;
    pub const HAS_NULL: f64 = 0.3;
    /// A call that works through a container may well stop half way.
    pub const IN_BULK: f64 = 0.1;
}

struct Lead {
    program: Program,
    law: Option<Law>,
    /// Where it differs from the target, the plainest first.
    scenarios: Vec<ScenarioId>,
    odds: f64,
}

/// `method` is the target's bare name.
pub(super) fn find(
    task: &Task,
    compiler: &dyn Compiler,
    conditions: &mut Conditions,
    misses: &[Program],
    method: &str,
) -> Result<Vec<Suspect>> {
    let laws = compiler.laws()?;
    let programs = Vec::from_iter(laws.iter().map(|(_, program)| program.clone()));
    if !programs.is_empty() {
        task.executor.attack(&programs)?;
    }
    conditions.extend(&task.executor.usable())?;
    let mut leads = near_bodies(task, conditions, misses, (method, programs.first()))?;
    leads.extend(lenient_body(task, conditions)?);
    for (law, program) in laws {
        leads.push(breaches(task, conditions, law, program)?);
    }
    leads.retain(|lead| !lead.scenarios.is_empty());
    leads.sort_by(|a, b| b.odds.total_cmp(&a.odds));
    let mut suspects = Vec::new();
    for lead in leads.iter().take(2 * MOST_SUSPECTS) {
        if suspects.len() < MOST_SUSPECTS && task.budget.clock.should_stop().is_none() {
            suspects.extend(follow(task, compiler, conditions, lead)?);
        }
    }
    Ok(suspects)
}

/// The `target` is any program that gives what the method gives.
fn near_bodies(
    task: &Task,
    conditions: &Conditions,
    misses: &[Program],
    (method, target): (&str, Option<&Program>),
) -> Result<Vec<Lead>> {
    let vocabulary = task.vocabulary;
    let mut keys = Vec::from_iter(
        task.judge
            .results
            .found()
            .iter()
            .map(|it| vocabulary.key(&it.program)),
    );
    let nulls = any_of(&conditions.where_inputs(|it| *it == Reading::Null));
    let mut near = Vec::new();
    let is_natural = |program: &&Program| {
        !program.steps.is_empty() && (0..program.inputs).all(|slot| program.uses(slot))
    };
    for program in misses.iter().filter(is_natural).take(3 * MOST_BODIES) {
        let key = vocabulary.key(program);
        if near.len() == MOST_BODIES || keys.iter().any(|it| !it.is_empty() && it.is_subset(&key)) {
            continue;
        }
        let mut differs = conditions.differences(program)?.without(&nulls);
        // To give a copy in place of the object itself is no fault.
        if let Some(target) = target.filter(|_| !task.has_effect) {
            let ids = Vec::from_iter(differs.ids());
            let readings = task
                .executor
                .read(&[program.clone(), target.clone()], &ids)?;
            let places = ids.into_iter().enumerate();
            differs = places
                .filter(|(at, _)| readings[0][*at] != readings[1][*at])
                .map(|(_, id)| id)
                .collect();
        }
        if conditions.share(&differs) <= RARE
            && !reads_a_notation(task, conditions, program, &differs)?
        {
            keys.push(key);
            near.push((program, differs));
        }
    }
    let lead = |(program, differs): &(&Program, ScenarioSet)| {
        let unexplained = unexplained(conditions, differs, &conditions.returning.without(&nulls));
        let seconds = near.iter().filter(|(_, other)| other == differs).count() - 1;
        let is_overload = vocabulary.idea(program).is_some_and(|idea| idea == method);
        let is_contrived = program.steps.iter().any(|step| {
            !vocabulary.is_call(step.op) || step.operands.iter().any(|it| it.slot().is_none())
        });
        let factors = [
            (is_overload, odds::OVERLOAD),
            (seconds > 0, odds::SECONDED),
            (is_contrived, odds::CONTRIVED),
            (conditions.share(differs) > RARE / 3.0, odds::COMMON),
            (unexplained.count() == 0, odds::EXPLAINED),
        ];
        let factor: f64 = factors.iter().filter(|it| it.0).map(|it| it.1).product();
        Lead {
            program: (*program).clone(),
            law: None,
            scenarios: unexplained
                .ids()
                .chain(differs.without(&unexplained).ids())
                .collect(),
            odds: odds::BODY * factor * 2.0 / vocabulary.weight(program).max(2) as f64,
        }
    };
    Ok(near.iter().map(lead).collect())
}

/// Whether the two differ only on texts with marks, and often; or only the target rejects some.
fn reads_a_notation(
    task: &Task,
    conditions: &Conditions,
    program: &Program,
    differs: &ScenarioSet,
) -> Result<bool> {
    let marked = any_of(&conditions.where_inputs(|it| matches!(it, Reading::Marks(_))));
    let drawn = marked.and(&conditions.drawn);
    let all = ScenarioSet::from(conditions.scenarios().to_vec());
    let rejected = returning(task, program, &all.without(&conditions.returning))?;
    let are_marked = rejected.iter().all(|id| marked.contains(*id));
    let differs_often = differs.without(&marked).count() == 0
        && differs.shared(&drawn) as f64 > NOTATION * drawn.count() as f64;
    Ok(differs_often || are_marked && rejected.len() >= LEAST_EXPLAINED)
}

/// Those of the scenarios in which a program does not throw.
fn returning(task: &Task, program: &Program, among: &ScenarioSet) -> Result<Vec<ScenarioId>> {
    let ids = Vec::from_iter(among.ids());
    let readings = task
        .executor
        .read(slice::from_ref(program), &ids)?
        .remove(0);
    let pairs = ids.into_iter().zip(readings);
    Ok(pairs
        .filter(|(_, it)| *it != Reading::Throws)
        .map(|(id, _)| id)
        .collect())
}

/// An equivalent that returns where the target throws, for no reason that a condition gives.
fn lenient_body(task: &Task, conditions: &Conditions) -> Result<Option<Lead>> {
    let all = ScenarioSet::from(conditions.scenarios().to_vec());
    let open = unexplained(conditions, &all.without(&conditions.returning), &all);
    let mut results = task.judge.results.worth_reading();
    results.retain(|it| !it.program.steps.is_empty());
    results.sort_by_key(|it| task.vocabulary.weight(&it.program));
    for found in results.into_iter().take(MOST_BODIES) {
        let scenarios = returning(task, &found.program, &open)?;
        if !scenarios.is_empty() {
            let (program, law, odds) = (found.program, None, odds::STRICTER);
            return Ok(Some(Lead {
                program,
                law,
                scenarios,
                odds,
            }));
        }
    }
    Ok(None)
}

fn breaches(task: &Task, conditions: &Conditions, law: Law, program: Program) -> Result<Lead> {
    let all = ScenarioSet::from(conditions.scenarios().to_vec());
    let mut broken = all.without(&task.executor.agreement(&program, conditions.scenarios())?);
    let arguments = task.vocabulary.signature().inputs.iter().skip(1);
    let odds = match law {
        Law::NoAccident => {
            broken = broken.and(&unexplained(
                conditions,
                &all.without(&conditions.returning),
                &all,
            ));
            odds::ACCIDENT
        }
        Law::ThrowChangesNothing
            if arguments.clone().any(|ty| {
                !task.vocabulary.traits(*ty).is_scalar && task.vocabulary.traits(*ty).is_container
            }) =>
        {
            odds::LAW * odds::IN_BULK
        }
        _ => odds::LAW,
    };
    Ok(Lead {
        program,
        law: Some(law),
        scenarios: broken.ids().collect(),
        odds,
    })
}

/// Those of the `odd` scenarios that lie in no condition under which all of `among` are odd.
fn unexplained(conditions: &Conditions, odd: &ScenarioSet, among: &ScenarioSet) -> ScenarioSet {
    let usual = among.without(odd);
    let explaining = conditions
        .all
        .iter()
        .filter(|it| it.holds.shared(&usual) == 0 && it.holds.shared(odd) >= LEAST_EXPLAINED);
    explaining.fold(odd.clone(), |left, it| left.without(&it.holds))
}

fn any_of(sets: &[ScenarioSet]) -> ScenarioSet {
    sets.iter().flat_map(ScenarioSet::ids).collect()
}

/// A lead's first counterexample that a test shows, shrunk.
fn follow(
    task: &Task,
    compiler: &dyn Compiler,
    conditions: &mut Conditions,
    lead: &Lead,
) -> Result<Option<Suspect>> {
    let printer = task.language.printer;
    let first = lead.scenarios[0];
    let small = task.executor.shrink(&lead.program, first)?;
    conditions.extend(&[small])?;
    // Shrinking may end at a plainer difference, which is an intended one.
    let is_explained = |id: ScenarioId| {
        let all = ScenarioSet::from(conditions.scenarios().to_vec());
        let is_strict =
            lead.law.is_none_or(|law| law == Law::NoAccident) && !conditions.returning.contains(id);
        is_strict
            && !unexplained(conditions, &all.without(&conditions.returning), &all).contains(id)
    };
    for scenario in [small, first].into_iter().filter(|id| !is_explained(*id)) {
        let rival = lead.law.map_or(Rival::Body(&lead.program), Rival::Law);
        let Some(counterexample) = compiler.failing_test(rival, scenario)? else {
            continue;
        };
        let mut account = printer.counterexample(&lead.program, scenario)?;
        // What a law's program does says nothing.
        let of_body = format!("\n{} the body ", printer.notation().comment);
        account.truncate(
            account
                .find(&of_body)
                .filter(|_| lead.law.is_some())
                .unwrap_or(account.len()),
        );
        let mut code = account
            .lines()
            .filter(|it| !it.starts_with(printer.notation().comment));
        let has_null = code.any(|line| line.contains(printer.notation().null));
        let is_sure = lead.law.is_some_and(|law| law != Law::NoAccident);
        return Ok(Some(Suspect {
            method: String::new(),
            body: lead.law.is_none().then(|| printer.body(&lead.program)),
            law: lead.law.map(|law| law.breach().to_owned()),
            counterexample,
            account,
            odds: lead.odds
                * if has_null && !is_sure {
                    odds::HAS_NULL
                } else {
                    1.0
                },
        }));
    }
    Ok(None)
}
