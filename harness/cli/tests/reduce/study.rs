//! The study, on a subject with a seeded fault and on the talk's rows.

use std::collections::HashMap;

use crate::runs::{Scratch, assert_has};

const SUBJECT: &str = r#"name = "sum"
origin = { kind = "local", path = "code" }
[technique.reduce.cases.test_sum]
file = "test_sum.py"
fault = { file = "adder.py", line = 2, from = "+", to = "-" }
references = [[1, 2], [3, 4]]
"#;

/// The rival keeps the first statement too, but says that it removed it.
const CONFIG: &str = r#"name = "sum"
technique = "reduce"
subjects = ["sum.toml"]
[[variant]]
name = "ours"
[[variant]]
name = "exhaustive"
params.reference_budget = 20
[[variant]]
name = "rival"
technique = "command"
params.score_as = "reduce"
params.run = ["cat", "answer.json"]
"#;

fn run(project: &Scratch, config: &str, arguments: &[&str]) {
    let mut reprise = project.tool(env!("CARGO_BIN_EXE_reprise"));
    reprise
        .args(["run", config, "--out", "out"])
        .args(arguments);
    let output = reprise
        .env("REPRISE_CACHE", project.path("cache"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn results_are_scored_against_the_nearest_reference() {
    let project = Scratch::empty();
    let test = |middle| {
        format!(
            "from adder import add\ndef test_sum():\n    a = 0\n{middle}    b = 2\n    assert add(1, b) == 3\n"
        )
    };
    std::fs::create_dir(project.path("code")).unwrap();
    project.write("code/adder.py", "def add(a, b):\n    return a + b\n");
    project.write("code/test_sum.py", test("    assert add(1, a) == 1\n"));
    project.write(
        "answer.json",
        serde_json::json!({
            "reduced": test(""),
            "removed": [
                {"lines": [3, 3], "text": "a = 0"},
                {"lines": [4, 4], "text": "assert add(1, a) == 1"},
            ],
        })
        .to_string(),
    );
    project.write("sum.toml", SUBJECT);
    project.write("config.toml", CONFIG);
    run(&project, "config.toml", &[]);

    let mut trials = csv::Reader::from_path(project.path("out/trials.csv")).unwrap();
    let rows: Vec<HashMap<String, String>> = trials.deserialize().map(Result::unwrap).collect();
    let number = |variant: &str, column: &str| {
        let row = rows.iter().find(|row| row["variant"] == variant).unwrap();
        row[column].replace("true", "1").parse::<f64>().unwrap()
    };
    let columns = [
        "left",
        "precision",
        "recall",
        "same_failure",
        "passes_on_fixed",
    ];
    assert_eq!(
        columns.map(|column| number("ours", column)),
        [2.0, 1.0, 1.0, 1.0, 1.0]
    );
    assert_eq!(
        columns.map(|column| number("rival", column)),
        [3.0, 1.0, 0.5, 1.0, 1.0]
    );
    assert_eq!(number("exhaustive", "reference_left"), 2.0);
}

#[test]
fn the_talks_rows_give_its_two_statistics() {
    let project = Scratch::empty();
    run(
        &project,
        "redusharptor",
        &["--set", "subjects=['redusharptor-talk']"],
    );
    let claims = project.read("out/claims.csv");
    assert_has(&claims, "shares-v-printed,465,465.0,recomputed");
    assert_has(&claims, "probabilities-v-printed,99,99.0,recomputed");
    assert_has(&claims, "probabilities-v-counted,99,92.0,differs");
    assert_has(
        project.read("out/tables/talk-contradictions.md"),
        "| prntrs | 19.41 | 29.41 |",
    );
}

#[test]
fn published_rows_may_have_decimal_commas_and_percent_signs() {
    let project = Scratch::empty();
    project.write(
        "rows.csv",
        "test;project;ntn;tn;antrs;atrs;prs;pntrs\r\nTotal;shop;3,0;0;1;0;33,33 %;33,4\r\n",
    );
    project.write(
        "rows.toml",
        "name = 'rows'\ndata = ['rows.csv']\norigin = { kind = 'local', path = 'rows.csv' }\n\
         technique.reduce.published = 'rows.csv'",
    );
    project.write(
        "config.toml",
        "name = 'rows'\ntechnique = 'reduce'\nsubjects = ['rows.toml']",
    );
    run(&project, "config.toml", &[]);
    let mut trials = csv::Reader::from_path(project.path("out/trials.csv")).unwrap();
    let row: HashMap<String, String> = trials.deserialize().next().unwrap().unwrap();
    for (column, printed) in [("printed_prs", 33.33), ("printed_pntrs", 33.4)] {
        assert!(
            (row[column].parse::<f64>().unwrap() - printed).abs() < 1e-9,
            "{row:?}"
        );
    }
}

#[test]
fn faults_are_drawn_for_long_tests_and_scored_on_the_correct_code() {
    let project = Scratch::empty();
    let checks: String = (1..=10)
        .map(|n| format!("    assert add({n}, 1) == {n} + 1\n"))
        .collect();
    project.write("code/adder.py", "def add(a, b):\n    return a + b\n");
    project.write(
        "code/test_sum.py",
        format!("from adder import add\ndef test_short():\n    assert add(1, 1) == 2\ndef test_long():\n{checks}"),
    );
    project.write(
        "sum.toml",
        "name = 'sum'\norigin = { kind = 'local', path = 'code' }\n\
         technique.reduce.drawn = { faults = 1, sources = ['adder.py'] }",
    );
    run(
        &project,
        "reduce-faults",
        &["--set", "subjects=['./sum.toml']", "--jobs", "1"],
    );
    let trials = project.read("out/trials.csv");
    assert_has(
        &trials,
        "test_sum.py::test_long,adder.py:2: return a + b → return a - b",
    );
    assert_has(
        project.read("out/tables/totals.csv"),
        "true,false,1,1,1,0,10,1,",
    );
}

#[test]
fn ddmin_in_python_has_the_result_and_the_count_of_runs_of_ours() {
    let project = Scratch::empty();
    project.write("code/adder.py", "def add(a, b):\n    return a + b\n");
    let body = "a = 0\nc = [a]\nfor i in range(2):\n    c.append(i)\n    d = i\nb = 2\ne = b + 1\nif a == 0:\n    f = 1\n    g = f\n\
        assert len(c) == 3\nassert add(g, b) == 3\nassert e == 3";
    let body = body.replace('\n', "\n    ");
    project.write(
        "code/test_sum.py",
        format!("from adder import add\ndef test_sum():\n    {body}\n"),
    );
    project.write(
        "sum.toml",
        SUBJECT.replace("references = [[1, 2], [3, 4]]\n", ""),
    );
    let example = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../python/examples/ddmin.py"
    );
    let variants = format!(
        "[[variant]]\nname = 'inside'\nparams.search = 'ddmin'\n[[variant]]\nname = 'outside'\ntechnique = 'command'\n\
         params = {{ run = ['python3', '{example}'], score_as = 'reduce', conversation = true }}"
    );
    project.write(
        "config.toml",
        CONFIG.split("[[variant]]").next().unwrap().to_owned() + &variants,
    );
    run(&project, "config.toml", &[]);
    let mut trials = csv::Reader::from_path(project.path("out/trials.csv")).unwrap();
    let rows: Vec<HashMap<String, String>> = trials.deserialize().map(Result::unwrap).collect();
    let scores = |row: usize| {
        ["evaluations", "left", "same_failure", "stopped"].map(|name| &rows[row][name])
    };
    assert_eq!(scores(0), scores(1));
    let [evaluations, left, ..] = scores(1).map(|score| score.parse().unwrap_or(0));
    assert!(evaluations > 5 && (1..13).contains(&left), "{rows:?}");
}
