//! The searches and their judge, on a tiny language of their own.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use reprise_trial::Stopped;

use super::{Enumerative, Genetic, Ruling, Sbes, Synthesis, Task};
use crate::clock::Clock;
use crate::language::fake::Counter;
use crate::language::{Printer, ScenarioId, ScenarioSet};
use crate::options::Options;
use crate::program::{Operand, Program};

fn options(budget: u64) -> Options {
    Options {
        budget,
        ..Options::default()
    }
}

fn bodies(counter: &Counter, task: &Task) -> Vec<String> {
    let results = task.judge.results.worth_reading();
    results
        .iter()
        .map(|found| counter.body(&found.program))
        .collect()
}

/// Calls with no arguments, of which the last gives the result.
fn calls(names: &[&str]) -> Program {
    let mut program = Program::new(1);
    for name in names {
        program.result = program.push(Counter::op(name), [Operand::at(0)]);
    }
    program
}

fn assert_sound(counter: &Counter, task: &Task) {
    for found in task.judge.results.worth_reading() {
        for count in -300..300 {
            assert_eq!(
                counter.run(&found.program, count),
                counter.goal(count),
                "{}",
                counter.body(&found.program)
            );
        }
    }
}

#[test]
fn the_enumeration_finds_the_shortest_first_and_then_sequences() {
    let (counter, options) = (Counter::new("increment"), options(500));
    let mut task = Task::new(counter.language(), &options, Clock::unlimited());
    Enumerative::new().run(&mut task).unwrap();
    task.judge.attack().unwrap();
    assert_eq!(
        bodies(&counter, &task),
        ["getAndIncrement()", "add(1)", "plus(1) set(#1)"]
    );
    assert_sound(&counter, &task);
}

#[test]
fn a_value_is_read_before_the_effect_that_would_change_it() {
    let (counter, options) = (Counter::new("getAndIncrement"), options(500));
    let mut task = Task::new(counter.language(), &options, Clock::unlimited());
    Enumerative::new().run(&mut task).unwrap();
    task.judge.attack().unwrap();
    assert!(
        bodies(&counter, &task).contains(&"get() increment() -> #1".to_owned()),
        "{:?}",
        bodies(&counter, &task)
    );
    assert_sound(&counter, &task);
}

#[test]
fn a_counterexample_joins_the_search_and_an_attack_takes_back_a_result() {
    let (counter, options) = (Counter::new("get"), options(500));
    let mut task = Task::new(counter.language(), &options, Clock::unlimited());
    let mut search = Enumerative::new();
    search.run(&mut task).unwrap();
    assert_eq!(bodies(&counter, &task)[0], "lowByte() -> #1");
    assert!(!task.judge.attack().unwrap());
    search.run(&mut task).unwrap();
    assert!(task.judge.attack().unwrap());
    assert_eq!(bodies(&counter, &task)[0], "plus(0) -> #1");
    let refuted = task
        .judge
        .counterexamples
        .iter()
        .map(|one| (&*one.candidate, one.code()));
    assert_eq!(
        refuted.collect::<Vec<_>>(),
        [("magnitude() -> #1", "-40"), ("lowByte() -> #1", "1000")]
    );
    assert_eq!(task.judge.scenarios.len(), 7);
}

#[test]
fn each_candidate_keeps_the_scenarios_on_which_it_agrees() {
    let (counter, options) = (Counter::new("get"), options(1));
    let mut task = Task::new(counter.language(), &options, Clock::unlimited());
    let first = |count| ScenarioSet::from(Vec::from_iter((0..count).map(ScenarioId)));
    let (magnitude, low_byte) = (calls(&["magnitude"]), calls(&["lowByte"]));
    assert_eq!(task.judge.consider(&magnitude, 0).unwrap(), Ruling::Wrong);
    assert_eq!(task.judge.consider(&low_byte, 0).unwrap(), Ruling::Accepted);
    task.judge.attack().unwrap();
    // The seventh count is the first below zero, and the ninth the first beyond a byte.
    assert_eq!(task.judge.agreements[&magnitude], first(6));
    assert_eq!(task.judge.agreements[&low_byte], first(8));
    let agreed = task.judge.counterexamples.iter().map(|one| one.agreed);
    assert_eq!(agreed.collect::<Vec<_>>(), [6, 8]);
}

#[test]
fn without_counterexamples_a_false_result_stands() {
    let (counter, options) = (
        Counter::new("get"),
        Options {
            counterexamples: false,
            ..options(500)
        },
    );
    let mut task = Task::new(counter.language(), &options, Clock::unlimited());
    Enumerative::new().run(&mut task).unwrap();
    assert!(task.judge.attack().unwrap());
    assert!(bodies(&counter, &task).contains(&"magnitude() -> #1".to_owned()));
}

#[test]
fn the_judge_drops_calls_that_cancel_out_and_knows_the_result_again() {
    let (counter, options) = (Counter::new("getAndIncrement"), options(1));
    let mut task = Task::new(counter.language(), &options, Clock::unlimited());
    let mut padded = calls(&["get", "increment", "decrement", "magnitude", "increment"]);
    padded.result = Operand::at(1);
    assert_eq!(task.judge.consider(&padded, 3).unwrap(), Ruling::Accepted);
    assert_eq!(bodies(&counter, &task), ["get() increment() -> #1"]);
    padded.steps.swap(1, 2);
    assert_eq!(task.judge.consider(&padded, 3).unwrap(), Ruling::Known);
    assert_eq!(
        task.judge
            .consider(&calls(&["getAndIncrement"]), 1)
            .unwrap(),
        Ruling::Wrong
    );
}

#[test]
fn a_result_that_pads_a_later_one_is_not_worth_reading() {
    let (counter, options) = (Counter::new("get"), options(1));
    let mut task = Task::new(counter.language(), &options, Clock::unlimited());
    task.judge
        .results
        .add(calls(&["increment", "decrement", "lowByte"]), 2, 0.0);
    task.judge.results.add(calls(&["lowByte"]), 0, 0.0);
    assert_eq!(bodies(&counter, &task), ["lowByte() -> #1"]);
}

#[test]
fn the_genetic_search_is_sound_uses_each_method_once_and_keeps_to_its_budget() {
    let run = |seed| {
        let (counter, options) = (Counter::new("increment"), options(300));
        let mut task = Task::new(counter.language(), &options, Clock::unlimited());
        let stopped = Genetic::new(&task, ChaCha8Rng::seed_from_u64(seed)).run(&mut task);
        assert_eq!(stopped.unwrap(), Stopped::Budget);
        assert!((300_000..310_000).contains(&task.budget.work));
        task.judge.attack().unwrap();
        assert_sound(&counter, &task);
        bodies(&counter, &task)
    };
    for seed in 0..10 {
        let found = run(seed);
        assert_eq!(
            found.iter().filter(|body| body.contains("add(")).count(),
            1,
            "{found:?}"
        );
        assert_eq!(found, run(seed));
    }
}

#[test]
fn the_papers_search_refutes_by_a_second_search_and_has_a_budget_for_each_phase() {
    let run = |seed, counterexamples| {
        let (counter, options) = (
            Counter::new("get"),
            Options {
                counterexamples,
                ..options(100)
            },
        );
        let mut task = Task::new(counter.language(), &options, Clock::unlimited());
        Sbes::new(&mut task, ChaCha8Rng::seed_from_u64(seed))
            .run(&mut task)
            .unwrap();
        let refuted = task
            .judge
            .counterexamples
            .iter()
            .map(|one| one.code().to_owned());
        assert_eq!(task.judge.scenarios.len(), 2 + refuted.len());
        // The last phase has spent a whole budget, and no more.
        assert!((100_000..110_000).contains(&task.budget.work));
        (bodies(&counter, &task), refuted.collect::<Vec<_>>())
    };
    let magnitude = "magnitude() -> #1".to_owned();
    for seed in 0..10 {
        let (found, refuted) = run(seed, true);
        assert!(found.contains(&"plus(0) -> #1".to_owned()), "{found:?}");
        assert!(!found.contains(&magnitude));
        assert_eq!(refuted, ["-1"]);
        assert!(run(seed, false).0.contains(&magnitude));
    }
}
