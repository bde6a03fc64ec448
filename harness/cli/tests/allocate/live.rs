//! `--run`.

use std::collections::BTreeSet;

use serde_json::json;

use crate::bench::{Bench, names};
use crate::scratch::assert_has;

#[test]
fn it_finds_a_seeded_fault_with_pytest() {
    let bench = Bench::new();
    bench.copy("shop-python", "project");
    bench.expect(0, "measure project --out suite");
    bench.write(
        "project/shop.py",
        bench
            .read("project/shop.py")
            .replace("price < 0", "price < -5"),
    );
    bench.write(
        "usage.csv",
        "partition,count\ntests/test_total.py,1\ntests/test_label.py,1\n",
    );
    let run = bench.json(1, "allocate suite --profile usage.csv --run 'env -C project python3 -m pytest {tests} --junitxml={report}'");
    assert_eq!(names(&run["order"]).len(), 5);
    assert_eq!(run["failures"].as_array().unwrap().len(), 1);
    assert_eq!(
        run["failures"][0]["test"],
        "tests/test_total.py::test_three"
    );
    assert_eq!(
        [&run["estimate"]["low"], &run["estimate"]["high"]],
        [&json!(0.75); 2]
    );
}

#[test]
fn statuses_hangs_and_limits() {
    let bench = Bench::new();
    bench.write(
        "run.sh",
        "case $1 in a) exit 125;; b) sleep 60;; c) exit 3;; esac",
    );
    let run = bench.json(1, "allocate s --run 'sh run.sh {tests}' --timeout 2s");
    let mut failed: Vec<_> = run["failures"]
        .as_array()
        .unwrap()
        .iter()
        .map(|failure| failure["test"].as_str().unwrap())
        .collect();
    failed.sort_unstable();
    assert_eq!(
        (failed, names(&run["untested"])),
        (vec!["b", "c"], vec!["a"])
    );

    let cut = bench.json(
        0,
        "allocate s --run 'sh -c \"sleep 60\" {tests}' --time-limit 100ms",
    );
    assert_eq!(
        [&cut["stopped"], &cut["order"], &cut["estimate"]["low"]],
        [&json!("time"), &json!([]), &json!(0.0)]
    );
    assert_eq!(
        names(&bench.json(0, "allocate s --run 'true {tests}' --budget 3")["order"]).len(),
        3
    );

    bench.refuses("allocate s --run true", "needs {tests}");
    bench.refuses(
        "allocate s --run './missing {tests}'",
        "could not run `./missing`",
    );
    bench.refuses(
        "allocate s --run 'true {tests} {report}'",
        "wrote no JUnit XML",
    );
    bench.refuses(
        "allocate s --run 'sh -c \"exit 125\" {tests}'",
        "none of the 4 chosen tests ran",
    );
}

#[test]
fn a_name_arrives_as_it_is_and_stays_text() {
    let bench = Bench::new();
    let tests = ["adds up", "it's $(echo hi)"];
    bench.write(
        "t/tests.csv",
        format!("test,partition\n{},a\n{},a\n", tests[0], tests[1]),
    );
    bench.write(
        "a.js",
        "require('node:test')('adds up', () => { throw new Error(); });\n",
    );
    let run = bench.json(
        1,
        "allocate t --run 'node --test-name-pattern={tests} a.js'",
    );
    assert_eq!(run["failures"][0]["test"], tests[0]);
    assert_has(&run["warnings"], "cannot tell whether a test ran");

    bench.json(0, r#"allocate t --run "sh -c 'echo \"{tests}\" >> seen'""#);
    let seen = bench.read("seen");
    assert_eq!(BTreeSet::from_iter(seen.lines()), tests.into());
}

#[test]
fn all_names_are_checked_before_any_test_runs() {
    let bench = Bench::new();
    let tests: String = (0..50).map(|number| format!("t{number},a\n")).collect();
    bench.write("t/tests.csv", format!("test,partition\n{tests}--help,a\n"));
    bench.refuses(
        "allocate t --run 'touch ran {tests}'",
        "would take the test `--help` for an option",
    );
    assert!(!bench.path("ran").exists());
}

#[test]
fn a_test_with_the_time_in_its_id_is_measured_and_can_be_selected() {
    let bench = Bench::new();
    bench.copy("time-in-test-ids", ".");
    assert_eq!(
        bench.json(0, "measure . --out suite")["warnings"],
        json!([])
    );
    let run = bench.json(
        0,
        "allocate suite --run 'python3 -m pytest {tests} --junitxml={report}'",
    );
    assert_has(&run["order"], "\"tests/test_m.py::test_b\"");
    assert_eq!(run["untested"], json!([]));
}
