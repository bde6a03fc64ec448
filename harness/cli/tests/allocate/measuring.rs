//! `reprise measure` on one small program in three languages.

use reprise_frame::{Wanted, read_rows};
use serde_json::json;

use crate::bench::Bench;

/// The counts of one test as `ENTITY=COUNT`, without the entities' files.
fn counts(bench: &Bench, criterion: &str, test: &str) -> String {
    let (columns, mut counts) = (
        [
            Wanted::required(&["test"]),
            Wanted::required(&["entity"]),
            Wanted::required(&["count"]),
        ],
        Vec::new(),
    );
    read_rows(
        &bench.path(&format!("suite/spectra-{criterion}.parquet")),
        &columns,
        |row| {
            if row.name(0)?.ends_with(test) {
                counts.push(format!(
                    "{}={}",
                    row.name(1)?.split_once(':').unwrap().1,
                    row.amount(2)?
                ));
            }
            Ok(())
        },
    )
    .unwrap();
    counts.join(", ")
}

/// Every fault is revealed by just the tests of the function that it is in.
fn assert_faults(bench: &Bench, last_line_of_total: usize) {
    let rows: Vec<(String, String)> = csv::Reader::from_path(bench.path("suite/faults.csv"))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect();
    assert!(!rows.is_empty());
    for (fault, test) in rows {
        let line: usize = fault.split(':').nth(1).unwrap().parse().unwrap();
        assert_eq!(
            line > last_line_of_total,
            test.contains("label"),
            "{fault}, {test}"
        );
    }
    assert_eq!(
        bench.json(0, "allocate suite")["reliability"]
            .as_array()
            .unwrap()
            .last()
            .unwrap(),
        1.0
    );
}

#[test]
fn python() {
    let bench = Bench::new();
    bench.copy("shop-python", "project");
    let measured = bench.json(
        0,
        "measure project --out suite --faults 3 --partition 'empty=*test_none' --partition 'x=y'",
    );
    assert_eq!(
        [
            &measured["tests"],
            &measured["partitions"],
            &measured["faults"]
        ],
        [5, 3, 3]
    );
    assert!(
        measured["warnings"][0]
            .as_str()
            .unwrap()
            .contains("`x=y` got no test")
    );
    assert_eq!(counts(&bench, "function", "test_three"), "4:1 total=1");
    assert_eq!(
        counts(&bench, "statement", "test_three"),
        "6:5=1, 7:5=1, 8:9=3, 9:13=1, 10:9=2, 11:5=1"
    );
    assert_eq!(
        counts(&bench, "branch", "test_three"),
        "8:9 taken=3, 8:12-8:20 true=1, 8:12-8:20 false=2"
    );
    assert_eq!(counts(&bench, "branch", "[0-empty]"), "15:8-15:27 true=1");
    assert_eq!(
        counts(&bench, "branch", "[1-item]"),
        "15:8-15:27 false=1, 17:10-17:17 false=1, 19:22-19:30 true=1"
    );
    assert_faults(&bench, 11);
    assert_eq!(std::fs::read_dir(bench.path("project")).unwrap().count(), 3);

    bench.expect(0, "measure project --out suite");
    assert!(!bench.path("suite/faults.csv").exists());
    bench.refuses("measure project --out s", "holds other files");
    bench.refuses(
        "measure s --out new",
        "found no sources in a language that Reprise knows",
    );
}

#[test]
fn java() {
    let bench = Bench::new();
    bench.copy("shop-java", "project");
    bench.expect(0, "measure project --out suite --faults 2");
    let tests = bench.read("suite/tests.csv");
    let rows = tests.lines().map(|row| row.rsplit_once(',').unwrap());
    let (rows, seconds): (Vec<_>, Vec<_>) = rows.unzip();
    assert_eq!(
        rows.join("\n"),
        "test,partition\nshop.ShopTest#labels,shop.ShopTest\nshop.ShopTest#three,shop.ShopTest"
    );
    assert_eq!(seconds[0], "seconds");
    assert!(
        seconds[1..]
            .iter()
            .all(|it| it.parse::<f64>().unwrap() > 0.0)
    );
    assert_eq!(counts(&bench, "function", "labels"), "17:5 label=2");
    assert_eq!(
        counts(&bench, "statement", "three"),
        "8:9=1, 9:9=1, 10:13=3, 10:28=1, 11:13=2, 13:9=1"
    );
    assert_eq!(
        counts(&bench, "branch", "labels"),
        "20:58 taken=1, 19:13-19:64 false=2, 22:20-22:32 true=1"
    );
    assert_faults(&bench, 14);
}

#[test]
fn a_test_runs_in_the_folder_of_its_own_module_with_the_built_resources() {
    let bench = Bench::new();
    bench.copy("../../adapt/projects/modules-maven", "project");
    bench.write(
        "project/checks/src/test/java/shop/FolderTest.java",
        r#"package shop;
        class FolderTest {
            @org.junit.jupiter.api.Test void reads() throws Exception {
                new java.io.FileReader("target/test-classes/prices.txt").close();
                new Cart().add(1);
            }
        }"#,
    );
    bench.write("project/checks/src/test/resources/prices.txt", "3");
    let measured = bench.json(0, "measure project --out suite");
    assert_eq!(measured["warnings"], serde_json::json!([]));
    assert_eq!(counts(&bench, "function", "reads"), "12:5 add=1");
}

#[test]
fn c() {
    let bench = Bench::new();
    bench.copy("shop-c", "project");
    bench.refuses("measure project --out suite", "C needs --test-command");
    bench.expect(0, "measure project --out suite --faults 2 --test-command \"sh -c 'make -s && ./check {tests}'\" --tests three none");
    assert_eq!(counts(&bench, "function", "three"), "2 total=1");
    assert_eq!(
        counts(&bench, "statement", "three"),
        "2=1, 3=1, 4=4, 5=3, 6=1, 7=2, 9=1"
    );
    assert_eq!(counts(&bench, "branch", "none"), "4 branch 1=1");
    assert_faults(&bench, 10);
}

/// pytest imports the class of a warning before it loads any plug-in.
#[test]
fn code_that_runs_as_pytest_reads_its_options_can_be_counted() {
    let bench = Bench::new();
    bench.copy("time-in-test-ids", ".");
    let early = "class Old(Warning): ...\ndef start():\n    return 1\nstart()\n";
    bench.write("m.py", bench.read("m.py") + early);
    bench.write("pytest.ini", "[pytest]\nfilterwarnings = ignore::m.Old\n");
    assert_eq!(
        bench.json(0, "measure . --out suite")["warnings"],
        json!([])
    );
}
