//! Orders and metrics, against values worked out by hand or by the plain definition.

use std::collections::BTreeSet;
use std::fmt::Write;

use rand::{Rng, SeedableRng};
use serde_json::json;

use crate::bench::{Bench, names};

const STRATEGIES: [&str; 7] = [
    "hedged",
    "adaptive",
    "covrel",
    "operational",
    "random",
    "greedy-total",
    "greedy-additional",
];

#[test]
fn the_metrics_of_a_small_suite() {
    let bench = Bench::new();
    let run = bench.json(0, "allocate s --profile usage.csv --strategy greedy-total");
    assert_eq!(names(&run["order"]), ["b", "c", "a", "d"]);
    assert_eq!(run["reliability"], json!([0.375, 0.875, 0.875, 1.0]));
    assert_eq!(
        [&run["tests_to_max_reliability"], &run["area"], &run["apfd"]],
        [&json!(4), &json!(0.78125), &json!(0.375)]
    );
    let cut = bench.json(0, "allocate s --strategy greedy-total --budget 2");
    assert_eq!(
        [&cut["tests_to_max_reliability"], &cut["stopped"]],
        [&json!(null), &json!("budget")]
    );
    assert_eq!(
        bench.json(0, "allocate s --strategy oracle")["tests_to_max_reliability"],
        2
    );
    assert_eq!(
        bench.json(0, "allocate s --hard-faults")["faults_revealed"],
        1
    );
}

#[test]
fn without_faults_it_prints_an_order() {
    let bench = Bench::new();
    std::fs::remove_file(bench.path("s/faults.csv")).unwrap();
    assert_eq!(
        bench.expect(0, "allocate s --strategy greedy-additional").0,
        "b\nd\nc\na\n"
    );
    assert_eq!(
        bench
            .expect(
                0,
                "allocate s --strategy greedy-additional --budget 2 --format maven"
            )
            .0,
        "-Dtest=b,d\n"
    );
    bench.refuses("allocate s --strategy oracle", "only against a fault table");
}

/// Writes a random suite of 60 tests, and returns the entities of each.
fn random_suite(bench: &Bench, seed: u64) -> Vec<BTreeSet<u32>> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let mut tables = ["test,partition\n", "test,entity,count\n", "fault,test\n"].map(str::to_owned);
    let spectra = (0..60).map(|test| {
        let entities: BTreeSet<u32> = (0..random.random_range(0..6))
            .map(|_| random.random_range(0..25))
            .collect();
        writeln!(tables[0], "{test},p{}", random.random_range(0..5)).unwrap();
        for entity in &entities {
            writeln!(tables[1], "{test},{entity},{}", random.random_range(1..99)).unwrap();
            if *entity < 6 && random.random_bool(0.4) {
                writeln!(tables[2], "{entity},{test}").unwrap();
            }
        }
        entities
    });
    let spectra = spectra.collect();
    for (name, table) in ["tests", "spectra-branch", "faults"].iter().zip(tables) {
        bench.write(&format!("s/{name}.csv"), &table);
    }
    spectra
}

#[test]
fn every_strategy_runs_each_test_once_and_none_beats_the_oracle() {
    let bench = Bench::new();
    for seed in 0..4 {
        random_suite(&bench, seed);
        let run = |strategy: &str| {
            bench.json(
                0,
                &format!("allocate s --seed {seed} --strategy {strategy}"),
            )
        };
        let bound = run("oracle")["tests_to_max_reliability"].as_u64().unwrap();
        for strategy in STRATEGIES {
            let result = run(strategy);
            assert_eq!(result, run(strategy));
            assert_eq!(
                BTreeSet::from_iter(names(&result["order"])).len(),
                60,
                "{strategy}"
            );
            assert!(
                result["tests_to_max_reliability"].as_u64().unwrap() >= bound,
                "{strategy}"
            );
        }
    }
}

#[test]
fn no_strategy_sees_a_fault_before_it_runs_the_test() {
    let bench = Bench::new();
    for strategy in STRATEGIES {
        random_suite(&bench, 7);
        let arguments = format!("allocate s --strategy {strategy} --update intended");
        let before = bench.json(0, &arguments);
        let order = names(&before["order"]);
        bench.write(
            "s/faults.csv",
            format!("{}late,{}\n", bench.read("s/faults.csv"), order[40]),
        );
        assert_eq!(
            names(&bench.json(0, &arguments)["order"])[..=40],
            order[..=40],
            "{strategy}"
        );
    }
}

#[test]
fn greedy_additional_follows_its_definition() {
    let bench = Bench::new();
    for seed in 0..8 {
        let spectra = random_suite(&bench, seed);
        let (mut left, mut covered, mut expected) =
            (Vec::from_iter(0..60), BTreeSet::new(), Vec::new());
        while !left.is_empty() {
            if left.iter().all(|&test| spectra[test].is_subset(&covered)) {
                covered.clear();
            }
            let best = (0..left.len())
                .rev()
                .max_by_key(|&i| spectra[left[i]].difference(&covered).count())
                .unwrap();
            covered.extend(&spectra[left[best]]);
            expected.push(left.remove(best).to_string());
        }
        assert_eq!(
            names(&bench.json(0, "allocate s --strategy greedy-additional")["order"]),
            expected
        );
    }
}

/// Two partitions of 200 alike tests. Each test of `bad` has a fault of its own.
fn lopsided(bench: &Bench) {
    let rows = |header: &str, row: &dyn Fn(usize) -> String| {
        header.to_owned() + &(0..200).map(row).collect::<String>()
    };
    bench.write(
        "s/tests.csv",
        rows("test,partition\n", &|i| {
            format!("bad{i},bad\ngood{i},good\n")
        }),
    );
    bench.write(
        "s/spectra-branch.csv",
        rows("test,entity\n", &|i| format!("bad{i},x\ngood{i},y\n")),
    );
    bench.write(
        "s/faults.csv",
        rows("fault,test\n", &|i| format!("{i},bad{i}\n")),
    );
    bench.write("usage.csv", "partition,count\nbad,1\ngood,1\n");
}

#[test]
fn failures_steer_the_strategies_that_learn() {
    let bench = Bench::new();
    lopsided(&bench);
    let found = |options: &str| {
        bench.json(
            0,
            &format!("allocate s --profile usage.csv --budget 200 {options}"),
        )["faults_revealed"]
            .as_u64()
            .unwrap()
    };
    assert!(found("--strategy covrel --update printed") < 85);
    assert!(found("--strategy covrel --update intended") > 160);
    assert!((85..115).contains(&found("--strategy covrel --update intended --gamma 1")));
    assert!(found("--strategy adaptive") > 125);
}

#[test]
fn covrel_favours_rarely_run_entities() {
    let bench = Bench::new();
    bench.write("usage.csv", "partition,count\nfirst,1\nrest,0\n");
    bench.write("s/tests.csv", "test,partition\na,first\nb,rest\nc,rest\n");
    bench.write(
        "s/spectra-branch.csv",
        "test,entity,count\na,x,99\na,y,99\na,z,1\nb,x,1\nb,y,1\nc,z,1\n",
    );
    let order = |options: &str| {
        bench
            .expect(
                0,
                &format!(
                    "allocate s --profile usage.csv --strategy covrel --format lines {options}"
                ),
            )
            .0
    };
    bench.write("s/faults.csv", "fault,test\n");
    assert_eq!([order(""), order("--hits")], ["a\nc\nb\n", "a\nb\nc\n"]);
}
