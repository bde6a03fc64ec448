//! What users stored with each format still opens, whole. The samples are never edited.

use std::path::Path;

use crate::lab::{Lab, assert_has};

fn with_sample(name: &str) -> Lab {
    let lab = Lab::new("", "");
    let sample = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/harness/stored")
        .join(name);
    for entry in walkdir::WalkDir::new(&sample)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file())
    {
        lab.write(
            entry
                .path()
                .strip_prefix(&sample)
                .unwrap()
                .to_str()
                .unwrap(),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    lab
}

#[test]
fn a_config_a_manifest_and_results_of_format_1_report_and_resume() {
    let lab = with_sample("format-1");
    lab.expect(0, "report results");
    for file in ["trials.csv", "tables/sums.csv"] {
        assert_eq!(
            lab.read(&format!("results/{file}")),
            lab.read(&format!("expected/{file}")),
            "{file}"
        );
    }
    assert_has(
        &lab.expect(0, "run config.toml --out results --dry-run")
            .stdout,
        "8 trials, 0 to run",
    );
}

#[test]
fn a_suite_of_format_1_gives_its_order_and_a_newer_one_is_refused() {
    let lab = with_sample("format-1");
    assert_eq!(
        lab.expect(0, "allocate suite --strategy greedy-total --format lines")
            .stdout,
        lab.read("expected/order.txt")
    );
    lab.write(
        "suite/suite.json",
        lab.read("suite/suite.json")
            .replace("\"format\": 1", "\"format\": 99"),
    );
    assert_has(&lab.expect(2, "allocate suite").stderr, "newer Reprise");
}

#[test]
fn damage_that_polars_panics_on_gives_only_an_error() {
    let lab = with_sample("format-1");
    let mut table = std::fs::read(lab.path("suite/spectra-branch.parquet")).unwrap();
    table[1201] = 0xff;
    lab.write("suite/spectra-branch.parquet", table);
    assert_eq!(
        lab.expect(2, "allocate suite").stderr,
        "error: suite/spectra-branch.parquet: this cannot be read as Parquet: the file is damaged\n"
    );
}
