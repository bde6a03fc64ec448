//! The bundled experiments, at a small scale.

use std::collections::HashMap;

use crate::bench::Bench;
use crate::scratch::{REPRISE, exits_with};

fn cell(bench: &Bench, table: &str, row: &str, column: &str) -> f64 {
    let mut rows = csv::Reader::from_path(bench.path(table)).unwrap();
    let place = rows
        .headers()
        .unwrap()
        .iter()
        .position(|name| name == column)
        .unwrap();
    rows.records()
        .map(Result::unwrap)
        .find(|cells| &cells[0] == row)
        .unwrap()[place]
        .parse()
        .unwrap()
}

#[test]
fn the_study_runs_without_the_sir_data_and_says_so() {
    let bench = Bench::new();
    // The usual cache may have the data.
    let mut run = bench.tool(REPRISE);
    run.env("REPRISE_CACHE", bench.path("cache"));
    let ran = exits_with(0, run.args(["run", "covrel", "--set", "repetitions=2"]));
    assert!((ran.stdout + &ran.stderr).contains("--set params.data=FOLDER"));
    let outcomes = ["Wins", "Ties", "Losses"].map(|column| {
        cell(
            &bench,
            "out/covrel/tables/wins.csv",
            "measured-suites",
            column,
        )
    });
    assert!(
        (outcomes.iter().sum::<f64>() - 2.0).abs() < 1e-9,
        "{outcomes:?}"
    );
    assert!(
        bench
            .path("out/covrel/figures/growth-measured.png")
            .exists()
    );
}

#[test]
fn a_checkpoint_counts_the_tests_of_whom_it_is_told() {
    let bench = Bench::new();
    let config = "name = 'a'\ntechnique = 'allocate'\nsubjects = ['measured-suites']\ncases = ['tabulate-0.9.0']\nrepetitions = 20\n\
        sweep = { strategy = ['covrel', 'operational'], checkpoints = ['operational', 'covrel', 'fewer', 'own'] }";
    bench.write("a.toml", config);
    bench.expect(0, "run a.toml");
    let mut trials = csv::Reader::from_path(bench.path("out/a/trials.csv")).unwrap();
    let rows: Vec<HashMap<String, String>> = trials.deserialize().map(Result::unwrap).collect();
    let halfway = |strategy: &str, whose: &str| {
        let own = rows
            .iter()
            .filter(|row| row["strategy"] == strategy && row["checkpoints"] == whose);
        Vec::from_iter(own.map(|row| row["reliability_50"].parse::<f64>().unwrap()))
    };
    for strategy in ["covrel", "operational"] {
        let [ours, theirs] = ["covrel", "operational"].map(|whose| halfway(strategy, whose));
        assert_ne!(ours, theirs);
        assert_eq!(halfway(strategy, "own"), halfway(strategy, strategy));
        let lower = ours.iter().zip(&theirs).map(|(a, b)| a.min(*b));
        assert_eq!(halfway(strategy, "fewer"), Vec::from_iter(lower));
    }
}

#[test]
fn a_config_can_name_a_suite_with_no_manifest() {
    let bench = Bench::new();
    let params = "suite = 's'\nprofile = 'usage.csv'\nstrategy = 'greedy-total'";
    bench.write(
        "a.toml",
        format!("name = 'a'\ntechnique = 'allocate'\n[params]\n{params}"),
    );
    bench.expect(0, "run a.toml");
    assert_eq!(
        cell(&bench, "out/a/tables/summary.csv", "1", "mean area"),
        0.78125
    );
}

#[test]
fn the_live_interval_holds_the_truth_and_is_narrow() {
    let bench = Bench::new();
    bench.expect(
        0,
        "run allocate-live --set params.budget=50 --set 'cases=[\"cachetools-5.5.0\"]'",
    );
    let of = |column| {
        cell(
            &bench,
            "out/allocate-live/tables/intervals.csv",
            "measured-suites",
            column,
        )
    };
    assert!(
        of("Holds") >= 0.9 && of("Width") <= 1.5,
        "{} {}",
        of("Holds"),
        of("Width")
    );
}
