//! The oracle of an outside strategy: it learns what a built-in one does, and when that one does.

use reprise_trial::{Reply, Result, Rival, Row, Stopped};
use serde_json::{Value, json};

use super::params::Params;
use super::shelf::Tables;
use crate::growth::Growth;
use crate::pool::Pool;
use crate::strategy::Outcome;
use crate::suite::{Count, TestId};
use crate::{Profile, Suite};

fn task(suite: &Suite, profile: &Profile, budget: usize) -> Row {
    let partition = |((name, probability), tests): ((&str, f64), &Vec<TestId>)| {
        let tests = Vec::from_iter(tests.iter().map(|&test| suite.name(test)));
        json!({"name": name, "probability": probability, "tests": tests})
    };
    let partitions = profile.partitions(suite).zip(&suite.members).map(partition);
    Row::from_iter([
        ("partitions".to_owned(), partitions.collect()),
        ("budget".to_owned(), budget.into()),
    ])
}

fn named(suite: &Suite, name: &Value) -> Result<TestId> {
    let known = name.as_str().and_then(|name| suite.known(name).ok());
    Ok(known
        .ok_or_else(|| format!("the tool asked about {name}, which is no test of the suite"))?)
}

/// The tests that `rival` runs, until every fault is found, the budget is spent or it ends.
pub(super) fn order(
    tables: &Tables,
    profile: &Profile,
    params: &Params,
    rival: &mut dyn Rival,
) -> Result<Vec<TestId>> {
    if params.live {
        return Err(
            "a conversation fixes the faults that it finds, so it has no `live` mode".into(),
        );
    }
    let suite = &tables.suite;
    let budget = params.budget.unwrap_or(usize::MAX).min(suite.test_count());
    let mut growth = Growth::new(suite, tables.faults(params), profile);
    let (mut pool, mut order) = (Pool::new(suite), Vec::new());
    rival.converse(task(suite, profile, budget), &mut |question| {
        if growth.is_over() {
            return Ok(Reply::Stop(Stopped::Complete));
        } else if order.len() >= budget {
            return Ok(Reply::Stop(Stopped::Budget));
        }
        if let Some(name) = question.get("spectrum") {
            suite
                .criterion()
                .ok_or("the tool asked for a spectrum, but the suite has none")?;
            let entry = |count: &Count| [count.entity, if params.counts { count.times } else { 1 }];
            let spectrum = Vec::from_iter(suite.spectra.of(named(suite, name)?).iter().map(entry));
            return Ok(Reply::Answer(json!({"spectrum": spectrum})));
        }
        let name = question
            .get("run")
            .ok_or("a question to `allocate` has `run` or `spectrum`")?;
        let test = named(suite, name)?;
        if !pool.has(test) {
            return Err(format!("the tool asked to run {name} twice").into());
        }
        pool.remove(test, suite.partition(test));
        order.push(test);
        Ok(Reply::Answer(
            json!({"failed": growth.run(test) == Outcome::Failed}),
        ))
    })?;
    Ok(order)
}
