//! Bodies that do what the target does under a condition.
//!
//! Small searches, each within the scenarios of one cheap condition, propose bodies. Each body gets
//! the weakest condition under which it agrees. The pair is attacked like any result, and a
//! counterexample leads to a stronger condition.

use indexmap::IndexSet;

use super::conditions::{Condition, Conditions};
use super::within::Within;
use crate::error::Result;
use crate::findings::Conditional;
use crate::language::{Claim, Compiler, Executor, ScenarioSet};
use crate::options::Options;
use crate::program::{Operand, Program};
use crate::search::{Enumerative, Synthesis, Task};

/// The small searches: how many there are, the share of the budget of each, and its bounds.
const MOST_SEARCHES: usize = 16;
const BUDGET_SHARE: u64 = 20;
/// With less, one would not get through the single calls.
const LEAST_BUDGET: u64 = 200;
const MOST_CALLS: usize = 3;
const MOST_PROPOSALS: usize = 10;

/// Two conditions that share so much of their scenarios would lead to the same bodies.
const ALIKE: f64 = 0.85;

/// Above this share, the search in all scenarios has already met the bodies.
const WIDE: f64 = 0.95;

/// Below this share a condition is of less use, and only its plainest bodies are worth reading.
const NARROW: f64 = 0.25;

const MOST_MISSES: usize = 20;
const MOST_RESULTS: usize = 12;
const MOST_ROUNDS: usize = 4;

struct Candidate {
    program: Program,
    differs: ScenarioSet,
}

pub(super) fn find(
    task: &Task,
    compiler: &dyn Compiler,
    conditions: &mut Conditions,
    misses: Vec<Program>,
) -> Result<Vec<Conditional>> {
    let mut idle = Vec::new();
    for program in idle_programs(task) {
        idle.push(conditions.differences(&program)?);
    }
    let mut programs = IndexSet::<_>::from_iter(misses.into_iter().take(MOST_MISSES));
    for scenarios in starting_points(conditions, &idle) {
        programs.extend(search_within(task, &scenarios)?);
    }
    programs.retain(|it| !it.steps.is_empty() && !pads_a_result(task, it));
    programs.sort_by_cached_key(|it| task.vocabulary.weight(it));
    let mut candidates = Vec::new();
    for program in programs {
        let differs = conditions.differences(&program)?;
        if !(0..program.inputs).any(|slot| program.uses(slot)) {
            idle.push(differs);
        } else if differs.count() > 0 {
            candidates.push(Candidate { program, differs });
        }
    }
    let mut standing = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let chosen = choose(task, conditions, &candidates, &idle, &standing);
        if chosen.is_empty() || task.budget.clock.should_stop().is_some() {
            break;
        }
        let mut counterexamples = Vec::new();
        let claims = Vec::from_iter(chosen.iter().map(|(index, condition)| Claim {
            condition: Some(&condition.text),
            program: &candidates[*index].program,
        }));
        let compiled = compiler.compile(&claims)?;
        let pairs = Vec::from_iter(compiled.iter().flatten().map(|it| it.program.clone()));
        let mut attacks = task.executor.attack(&pairs)?.into_iter();
        let mut hopeless = Vec::new();
        for ((index, condition), compiled) in chosen.into_iter().zip(compiled) {
            let Some((compiled, attack)) = compiled.and_then(|it| Some((it, attacks.next()?)))
            else {
                hopeless.push(index);
                continue;
            };
            let refuting = match attack.differs {
                Some(scenario) => vec![scenario],
                None => match compiler.confirm(&compiled.program, &attack)? {
                    (verdict, _) if verdict.holds() => {
                        let found = Conditional {
                            share: (conditions.share(&condition.holds) * 100.0).round() / 100.0,
                            condition: condition.text.clone(),
                            body: compiled.body,
                            brief: compiled.brief,
                        };
                        standing.push((index, condition, found));
                        continue;
                    }
                    (_, scenarios) => scenarios,
                },
            };
            hopeless.extend(refuting.is_empty().then_some(index));
            counterexamples.extend(refuting);
        }
        conditions.extend(&[task.executor.usable(), counterexamples].concat())?;
        for (index, candidate) in candidates.iter_mut().enumerate() {
            let mut unknown = conditions.returning.clone();
            if !hopeless.contains(&index) && candidate.differs != unknown {
                unknown = conditions.differences(&candidate.program)?;
            }
            candidate.differs = unknown;
        }
    }
    standing.sort_by(|a, b| b.2.share.total_cmp(&a.2.share).then(a.0.cmp(&b.0)));
    Ok(standing.into_iter().map(|(.., found)| found).collect())
}

/// Those that call nothing. Where one of them agrees, the target does so little that any body would.
fn idle_programs(task: &Task) -> Vec<Program> {
    let signature = task.vocabulary.signature();
    let blank = Program::new(signature.inputs.len());
    let constants = task
        .vocabulary
        .constants()
        .iter()
        .map(|(constant, _)| *constant);
    let mut results = IndexSet::<_>::from_iter((0..blank.inputs).map(Operand::at).chain(constants));
    results.retain(|it| {
        signature.returns
            && task
                .vocabulary
                .can_return(task.vocabulary.type_of(*it, &blank))
    });
    results.insert(Operand::NULL);
    let returning = |result| Program {
        result,
        ..blank.clone()
    };
    results.into_iter().map(returning).collect()
}

/// Whether nearly all that a condition covers is covered by a program that calls nothing.
fn is_idle(conditions: &Conditions, holds: &ScenarioSet, idle: &[ScenarioSet]) -> bool {
    let least = conditions.share(holds) * (1.0 - ALIKE);
    idle.iter()
        .any(|differs| conditions.share(&holds.and(differs)) <= least)
}

/// The scenarios of the cheapest conditions that differ enough. Those in which the target is idle
/// would only mislead a search, so they go wherever enough others stay.
fn starting_points(conditions: &Conditions, idle: &[ScenarioSet]) -> Vec<ScenarioSet> {
    let mut chosen: Vec<ScenarioSet> = Vec::new();
    let sets = conditions.all.iter().map(|it| &it.holds);
    for holds in [&conditions.returning].into_iter().chain(sets) {
        let busy = idle.iter().fold(holds.clone(), |busy, it| busy.and(it));
        let set = if conditions.is_fair(&busy) {
            busy
        } else {
            holds.clone()
        };
        let own = conditions.share(&set);
        let is_like = |other: &ScenarioSet| {
            conditions.share(&set.and(other)) >= ALIKE * own.max(conditions.share(other))
        };
        if conditions.is_fair(&set)
            && own <= WIDE
            && !is_idle(conditions, &set, idle)
            && !chosen.iter().any(is_like)
        {
            chosen.push(set);
        }
    }
    chosen.truncate(MOST_SEARCHES);
    chosen
}

fn search_within(task: &Task, scenarios: &ScenarioSet) -> Result<Vec<Program>> {
    let within = Within::new(task.language, scenarios);
    if within.returning().is_empty() {
        return Ok(Vec::new());
    }
    let options = Options {
        budget: (task.options.budget / BUDGET_SHARE).max(LEAST_BUDGET),
        max_length: task.options.max_length.min(MOST_CALLS),
        max_results: MOST_PROPOSALS,
        counterexamples: true,
        ..task.options.clone()
    };
    let mut small = Task::new(within.language(), &options, task.budget.clock);
    small.judge.pass_over(task.judge.results.found());
    Enumerative::new().run(&mut small)?;
    let found = small.judge.results.worth_reading();
    Ok(found.into_iter().map(|it| it.program).collect())
}

fn pads_a_result(task: &Task, program: &Program) -> bool {
    let (vocabulary, key) = (task.vocabulary, task.vocabulary.key(program));
    task.judge.results.found().iter().any(|found| {
        let known = vocabulary.key(&found.program);
        !known.is_empty()
            && known.is_subset(&key)
            && vocabulary.weight(&found.program) <= vocabulary.weight(program)
    })
}

/// The next pairs to attack: the best for each key, and none that only adds to a plainer one.
fn choose(
    task: &Task,
    conditions: &Conditions,
    candidates: &[Candidate],
    idle: &[ScenarioSet],
    standing: &[(usize, Condition, Conditional)],
) -> Vec<(usize, Condition)> {
    let mut fitted = Vec::from_iter(candidates.iter().enumerate().filter_map(|(index, it)| {
        let condition = conditions.weakest(&it.differs)?;
        (!is_idle(conditions, &condition.holds, idle)).then_some((index, condition))
    }));
    let worth = |(index, condition): &(usize, Condition)| {
        let reading = 2 * task.vocabulary.weight(&candidates[*index].program) + condition.cost;
        conditions.share(&condition.holds).sqrt() / (reading * reading + 1) as f64
    };
    fitted.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let mut kept = Vec::from_iter(standing.iter().map(|(index, it, _)| (*index, it.clone())));
    let key = |index: usize| task.vocabulary.key(&candidates[index].program);
    let weight = |index: usize| task.vocabulary.weight(&candidates[index].program);
    for (index, condition) in fitted {
        let adds_nothing = |(other, wider): &(usize, Condition)| {
            let both = conditions.share(&condition.holds.and(&wider.holds));
            let is_covered = both >= ALIKE * conditions.share(&condition.holds);
            let is_narrow = conditions.share(&condition.holds) < NARROW;
            key(*other) == key(index)
                || is_covered && key(*other).is_subset(&key(index))
                || is_covered && is_narrow && weight(*other) < weight(index)
        };
        if kept.len() < MOST_RESULTS && !kept.iter().any(adds_nothing) {
            kept.push((index, condition));
        }
    }
    kept.split_off(standing.len())
}
