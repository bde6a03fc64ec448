//! `reprise reduce` beside Picire and treereduce, and on tests of growing length.
//!
//! With the argument `peers` or `long`, only that half runs.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

type Row = HashMap<String, String>;

const REPRISE: &str = env!("CARGO_BIN_EXE_reprise");
const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers");

fn succeed(command: &mut Command) -> Vec<u8> {
    let output = command.output().expect("the program starts");
    assert!(output.status.success(), "{command:?}: {output:?}");
    output.stdout
}

fn install_peers() -> PathBuf {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    if !home.join("picire").exists() {
        let pip = [
            "-m",
            "pip",
            "install",
            "--quiet",
            "picire==21.8",
            "--target",
        ];
        succeed(Command::new("python3").args(pip).arg(&home));
    }
    let python = format!("--path={PEERS}/treereduce-python");
    for (program, source, targets) in [
        ("treereduce-java", "treereduce-java@0.4.1", "--bins"),
        ("treereduce-python", &python, "--examples"),
    ] {
        if !home.join("bin").join(program).exists() {
            let mut cargo = Command::new(env!("CARGO"));
            cargo
                .args(["install", "--locked", source, targets, "--root"])
                .arg(&home);
            succeed(cargo.arg("--target-dir").arg(home.join("build")));
        }
    }
    home
}

fn beside_peers(folder: &Path) {
    let mut reprise = Command::new(REPRISE);
    reprise.args([
        "run",
        &format!("{PEERS}/peers.toml"),
        "--jobs",
        "1",
        "--out",
    ]);
    succeed(reprise.arg(folder).env("PEERS", install_peers()));
    let mut trials = csv::Reader::from_path(folder.join("trials.csv")).expect("the run wrote it");
    let mut rows: Vec<Row> = trials.deserialize().map(Result::unwrap).collect();
    rows.sort_by_key(|row| row["case"].clone());
    let seconds = |row: &Row| row["seconds"].parse::<f64>().expect("a trial has a time");
    println!(
        "{:<48} tool        seconds  ratio  runs  left  same   fixed  stopped",
        "test"
    );
    for row in &rows {
        let is_ours = |other: &&Row| other["case"] == row["case"] && other["variant"] == "reprise";
        let ratio = seconds(row) / seconds(rows.iter().find(is_ours).expect("each case has ours"));
        let [case, tool, runs, left, same, fixed, stopped] = [
            "case",
            "variant",
            "evaluations",
            "left",
            "same_failure",
            "passes_on_fixed",
            "stopped",
        ]
        .map(|column| &row[column]);
        println!(
            "{case:<48} {tool:<11} {:>7.1} {ratio:>6.1} {runs:>5} {left:>5}  {same:<6} {fixed:<6} {stopped}",
            seconds(row)
        );
    }
}

/// Each step declares a number, adds it to a set and checks it. The failure needs two of the steps.
fn long_test(language: &str, steps: usize) -> (&'static str, String) {
    let (a, b) = (steps / 3, steps * 3 / 4);
    let each = |step: &dyn Fn(usize) -> String| (0..steps).map(step).collect::<String>();
    if language == "Python" {
        let steps =
            each(&|n| format!("    v{n} = {n}\n    seen.add(v{n})\n    assert v{n} in seen\n"));
        let last = format!("    assert sum(seen & {{{a}, {b}}}) == 1\n");
        return (
            "test_long.py",
            format!("def test_long():\n    seen = set()\n{steps}{last}"),
        );
    }
    let steps =
        each(&|n| format!("int v{n} = {n};\nseen.set(v{n});\nassertTrue(seen.get(v{n}));\n"));
    let head = "import static org.junit.Assert.*;\npublic class LongTest {\n@org.junit.Test public void test_long() {\n";
    let last = format!("assertEquals(\"\", seen.get({a}) + \",\" + seen.get({b}));\n}}\n}}\n");
    (
        "LongTest.java",
        format!("{head}var seen = new java.util.BitSet();\n{steps}{last}"),
    )
}

fn on_long_tests(folder: &Path) {
    println!("\nlanguage  statements  left  runs  seconds  CPU seconds  peak MB");
    for language in ["Python", "Java"] {
        for steps in [166, 333, 666] {
            let (name, text) = long_test(language, steps);
            let file = folder.join(format!("{language}-{steps}")).join(name);
            fs::create_dir_all(file.with_file_name("")).expect("the folder is ours");
            fs::write(&file, text).expect("the folder is ours");
            let mut reprise = Command::new(REPRISE);
            reprise
                .arg("reduce")
                .arg(file)
                .args(["--test", "test_long", "--json"]);
            let output = reprise_process::run(&mut reprise, None).expect("reprise starts");
            let result: serde_json::Value =
                serde_json::from_slice(&output.stdout).expect("it reduces");
            let statements = result["statements"].as_u64().unwrap_or(0) as usize;
            println!(
                "{language:<9} {statements:>10} {:>5} {:>5} {:>8.1} {:>12.1} {:>8}",
                statements - result["removed"].as_array().map_or(0, Vec::len),
                result["evaluations"].to_string(),
                output.elapsed.as_secs_f64(),
                output.usage.cpu.as_secs_f64(),
                output.usage.peak_bytes >> 20,
            );
        }
    }
}

fn main() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let is_given = |word: &str| std::env::args().any(|argument| argument == word);
    if !is_given("long") {
        beside_peers(&folder.path().join("peers"));
    }
    if !is_given("peers") {
        on_long_tests(folder.path());
    }
}
