//! Candidates a second in `adapt`: warm workers beside a build and a fresh process for each.

use std::collections::HashMap;
use std::process::Command;

type Row = HashMap<String, String>;

fn rate(row: &Row) -> f64 {
    let number = |column: &str| {
        row[column]
            .parse::<f64>()
            .expect("the trial has this metric")
    };
    number("evaluations") / number("search_seconds")
}

fn main() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let mut reprise = Command::new(env!("CARGO_BIN_EXE_reprise"));
    reprise
        .args(["run", "adapt-speed", "--jobs", "1", "--out"])
        .arg(folder.path());
    let output = reprise.output().expect("reprise starts");
    assert!(output.status.success(), "{output:?}");

    let mut trials =
        csv::Reader::from_path(folder.path().join("trials.csv")).expect("the run wrote it");
    let rows: Vec<Row> = trials.deserialize().map(Result::unwrap).collect();
    println!("Candidates a second in `adapt`\n\ncase          plain    warm  ratio  same patch");
    for plain in rows.iter().filter(|row| row["plain"] == "true") {
        let is_twin = |row: &&Row| row["case"] == plain["case"] && row["plain"] == "false";
        let warm = rows.iter().find(is_twin).expect("the sweep has both ways");
        let (slow, fast) = (rate(plain), rate(warm));
        let is_same = plain["patch_checksum"] == warm["patch_checksum"];
        println!(
            "{:<12} {slow:>6.2} {fast:>7.1} {:>6.1}  {is_same}",
            plain["case"],
            fast / slow
        );
    }
}
