//! `allocate --diff` on a measured project in git, and budgets of time.

use crate::bench::{Bench, names};
use crate::scratch::{Scratch, assert_has, exits_with};

fn commit(bench: &Bench) {
    for arguments in [
        "init -q",
        "add -A",
        "-c user.name=a -c user.email=a@b commit -qm change",
    ] {
        exits_with(0, bench.tool("git").args(arguments.split(' ')));
    }
}

fn edit(bench: &Bench, path: &str, old: &str, new: &str) {
    assert_has(bench.read(path), old);
    bench.write(path, bench.read(path).replacen(old, new, 1));
}

#[test]
fn the_tests_of_a_change_come_first() {
    let bench = Bench::from(Scratch::copy_of("shop-python"));
    bench.expect(0, "measure . --out suite");
    // The suite is now a commit old, and `label` stands where `total` did.
    let (head, rest) = bench
        .read("shop.py")
        .split_once("def label")
        .map(|(a, b)| (a.to_owned(), b.to_owned()))
        .unwrap();
    bench.write(
        "shop.py",
        format!("{}{head}def label{rest}", "# Moved.\n".repeat(10)),
    );
    commit(&bench);
    let first =
        |budget: usize| bench.json(0, &format!("allocate suite --diff HEAD --budget {budget}"));

    edit(&bench, "shop.py", "result += price", "result -= price");
    let run = first(2);
    assert_eq!(
        names(&run["order"]),
        [
            "tests/test_total.py::test_three",
            "tests/test_total.py::test_none"
        ]
    );
    assert!(names(&run["warnings"]).is_empty());
    let live = bench.json(1, "allocate suite --diff HEAD --budget 1 --project .");
    assert_eq!(
        live["failures"][0]["test"],
        "tests/test_total.py::test_three"
    );
    edit(&bench, "shop.py", "result -= price", "result += price");

    edit(&bench, "shop.py", "\"full\"", "\"many\"");
    assert_eq!(
        names(&first(1)["order"]),
        ["tests/test_label.py::test_label[10-full]"]
    );

    // No budget leaves out a new or changed test, and one that has gone is not named.
    edit(&bench, "tests/test_total.py", "test_none", "test_nothing");
    bench.write("tests/test_new.py", "def test_new():\n    assert False\n");
    bench.write("prices.csv", "1\n");
    edit(&bench, "shop.py", "label(0)", "label(1)");
    let run = first(1);
    assert_eq!(
        names(&run["order"]),
        ["tests/test_new.py", "tests/test_total.py"]
    );
    assert_has(&run["warnings"], "prices.csv, shop.py:32");
    assert_eq!(names(&first(99)["order"]).len(), 5);
    let live = bench.json(1, "allocate suite --diff HEAD --budget 1 --project .");
    assert_eq!(live["failures"][0]["test"], "tests/test_new.py");
    assert!(names(&live["untested"]).is_empty());

    // They are still unmeasured once they are committed.
    commit(&bench);
    assert_eq!(
        names(&first(0)["order"]),
        ["tests/test_new.py", "tests/test_total.py"]
    );
    bench.refuses("allocate suite --diff nowhere", "git cannot read `nowhere`");
}

#[test]
fn a_time_budget_is_filled() {
    let bench = Bench::new();
    bench.refuses("allocate s --time-budget 4s", "the column `seconds`");
    bench.write(
        "s/tests.csv",
        "test,partition,Seconds\na,open,1\nb,open,9\nc,print,2\nd,print,1\n",
    );
    for strategy in ["hedged", "covrel", "operational", "greedy-total"] {
        let run = bench.json(
            0,
            &format!("allocate s --time-budget 4s --strategy {strategy}"),
        );
        let mut chosen = names(&run["order"]);
        chosen.sort_unstable();
        assert_eq!(
            (chosen, run["stopped"].as_str()),
            (vec!["a", "c", "d"], Some("time"))
        );
    }
}

#[test]
fn even_usage_is_the_same_for_every_seed() {
    let bench = Bench::new();
    for seed in 1..3 {
        let run = bench.json(0, &format!("allocate s --even-usage --seed {seed}"));
        assert_eq!(
            run["profile"],
            serde_json::json!({"open": 0.5, "print": 0.5})
        );
    }
}

#[test]
fn the_default_does_not_leave_a_crowd_of_like_tests_for_last() {
    let bench = Bench::new();
    let (mut tests, mut spectra) = ("test,partition\n".to_owned(), "test,entity\n".to_owned());
    for test in 0..400 {
        tests += &format!("t{test},all\n");
        spectra += &format!("t{test},e{}\n", if test < 100 { 0 } else { test });
    }
    bench.write("s/tests.csv", tests);
    bench.write("s/spectra-branch.csv", spectra);
    bench.write("s/faults.csv", "fault,test\nf,t1\nf,t2\nf,t3\n");
    let mean = |options: &str| {
        let run = |seed| bench.json(0, &format!("allocate s --seed {seed} {options}"));
        (1..=10)
            .map(|seed| run(seed)["tests_to_max_reliability"].as_f64().unwrap())
            .sum::<f64>()
            / 10.0
    };
    assert!(mean("") < 1.1 * mean("--strategy random") + 25.0);
    assert!(mean("--strategy adaptive") > 250.0);
}
