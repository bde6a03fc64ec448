//! Bad tables, odd ones, and tables as spreadsheets save them.

use serde_json::json;

use crate::bench::{Bench, FAULTS, SPECTRA, TESTS};

const ALLOCATE: &str = "allocate s --profile usage.csv";

#[test]
fn a_bad_table_is_refused_with_its_file_and_row() {
    let usage = "partition,count\n";
    let cases = [
        (
            "s/tests.csv",
            TESTS,
            "a,print",
            "tests.csv, row 6: the test `a` is already in row 2",
        ),
        (
            "s/tests.csv",
            TESTS,
            "e,",
            "tests.csv, row 6: the `partition` cell is empty",
        ),
        (
            "s/faults.csv",
            FAULTS,
            "f,q",
            "faults.csv, row 5: unknown test `q`",
        ),
        (
            "s/faults.csv",
            FAULTS,
            "f,c",
            "faults.csv, row 5: `f` and `c` are already in row 3",
        ),
        (
            "s/spectra-branch.csv",
            SPECTRA,
            "q,x,1",
            "spectra-branch.csv, row 8: unknown test `q`",
        ),
        (
            "s/spectra-branch.csv",
            SPECTRA,
            "b,x,2",
            "row 8: `b` and `x` are already in row 3",
        ),
        (
            "s/spectra-branch.csv",
            SPECTRA,
            "d,x,-1",
            "row 8: the count is -1",
        ),
        (
            "usage.csv",
            usage,
            "open,1",
            "usage.csv: no row has the partition `print`",
        ),
        (
            "usage.csv",
            usage,
            "open,1\nprint,-2",
            "usage.csv, row 3: the weight of `print` is negative",
        ),
        (
            "usage.csv",
            usage,
            "open,0\nprint,0",
            "usage.csv, rows 2 to 3: the weights of the suite's partitions are all zero",
        ),
        (
            "usage.csv",
            usage,
            "open,1\nOpen,2",
            "usage.csv, row 3: the partition `Open` is already in row 2",
        ),
        ("s/tests.tsv", TESTS, "", "is the same table"),
        (
            "s/suite.json",
            "",
            "{\"format\": 2}",
            "needs a newer Reprise",
        ),
    ];
    for (file, start, rows, message) in cases {
        let bench = Bench::new();
        bench.write(file, format!("{start}{rows}\n"));
        bench.refuses(ALLOCATE, message);
    }
    Bench::new().refuses("allocate s --criterion function", "no spectra-function.csv");
    Bench::new().refuses("allocate s --gamma 2", "gamma must be from 0 to 1");
}

#[test]
fn saved_tables_and_raw_counts_give_the_same_result() {
    let bench = Bench::new();
    let clean = bench.json(0, ALLOCATE);
    bench.write(
        "usage.csv",
        "\u{feff}Uses in May;\r\n;\r\nCount;Partition\r\n100; PRINT\r\n300;open\r\n;\r\n",
    );
    bench.write(
        "s/spectra-branch.csv",
        SPECTRA.replace(',', "\t").replace("entity", "Entity"),
    );
    assert_eq!(bench.json(0, ALLOCATE), clean);
}

#[test]
fn empty_and_unused_partitions_work() {
    let bench = Bench::new();
    bench.write("usage.csv", "partition,count\nopen,1\nprint,0\nhelp,7\n");
    for strategy in ["adaptive", "covrel", "operational", "oracle"] {
        let run = bench.json(0, &format!("{ALLOCATE} --strategy {strategy}"));
        assert_eq!(
            (&run["initial_reliability"], &run["reliability"][3]),
            (&json!(0.5), &json!(1.0))
        );
        assert!(
            run["warnings"][0]
                .as_str()
                .unwrap()
                .contains("`help` has no tests")
        );
    }
}

#[test]
fn a_suite_with_no_faults_is_reliable_from_the_start() {
    let bench = Bench::new();
    bench.write("s/faults.csv", "fault,test\n");
    let run = bench.json(0, ALLOCATE);
    assert_eq!(
        (&run["tests_to_max_reliability"], &run["apfd"]),
        (&json!(0), &json!(null))
    );
}
