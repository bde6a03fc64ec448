//! The bundled experiments, at a small scale.

use crate::bench::Bench;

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
    let (stdout, stderr) = bench.expect(0, "run covrel --set repetitions=2");
    assert!((stdout + &stderr).contains("--set params.data=FOLDER"));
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
