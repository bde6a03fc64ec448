//! `technique = "adapt"`, on a subject of the user's own.

use std::collections::HashMap;

use crate::project::{Scratch, assert_has};

const EDITOR: &str = "src/editor/__init__.py";

/// Runs `config` on the editor, with `table` as the subject's `table.csv`. Returns the rows of the
/// trials, and all that was printed.
fn run(config: &str, case: &str, table: &str) -> (Vec<HashMap<String, String>>, String) {
    let (project, lab) = (Scratch::copy_of("editor-python"), Scratch::empty());
    let origin = format!(
        "{{ kind = 'local', path = '{}' }}",
        project.path("").display()
    );
    lab.write("table.csv", table);
    lab.write(
        "editor.toml",
        format!(
            "name = 'editor'\ndata = ['table.csv']\norigin = {origin}\n\
             [technique.adapt.cases.undo]\ntargets = ['{EDITOR}']\n{case}"
        ),
    );
    lab.write(
        "run.toml",
        format!("name = 'run'\ntechnique = 'adapt'\nsubjects = ['editor.toml']\n{config}"),
    );
    let mut reprise = lab.tool(env!("CARGO_BIN_EXE_reprise"));
    let output = reprise
        .args(["run", "run.toml", "--out", "out"])
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let mut trials = csv::Reader::from_path(lab.path("out/trials.csv")).expect(&printed);
    (trials.deserialize().map(Result::unwrap).collect(), printed)
}

#[test]
fn our_search_and_a_rival_are_scored_against_a_ground_truth() {
    let config = format!(
        "[[variant]]\nname = 'inside'\n\
         [[variant]]\nname = 'outside'\ntechnique = 'command'\nparams.score_as = 'adapt'\n\
         params.run = ['{}', 'adapt', '{{project}}', '--json', '--target', '{{targets}}', '--sacrifice', '{{sacrificed}}']",
        env!("CARGO_BIN_EXE_reprise")
    );
    let case = "sacrifice = ['test_undo']\ntruth = 'table.csv'\nconsuming_role = 'fills'";
    let truth = format!("file\tline\trole\n{EDITOR}\t15.0\tfills\n{EDITOR}\t11\tstores\n");
    let (rows, printed) = run(&config, case, &truth);
    let scores = [
        "removed",
        "missed_removals",
        "false_removals",
        "consuming_removed",
        "labelled_disabled",
    ];
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| scores.map(|name| row[name].as_str()))),
        [["2", "1", "1", "1", "1"]; 2],
        "{printed}"
    );

    let (rows, _) = run("", case, &truth.replace("fills", "filling"));
    assert_has(&rows[0]["reason"], "no row has the role `fills`");
}

#[test]
fn labels_come_from_a_table_of_draws_as_a_spreadsheet_saves_it() {
    let config = "params = { draws = 'table.csv', labelled_percent = 10, draw = 2 }";
    let draws = "class;percent;draw;test\r\nundo;10%;2,0;test_undo\r\nundo;10;2;test_gone\r\nundo;10;1;test_log\r\n";
    let (rows, printed) = run(config, "", draws);
    assert_eq!(
        ["labelled", "removed"].map(|name| &rows[0][name]),
        ["1", "2"]
    );
    assert_has(printed, "missing or fail: test_gone");
}

#[test]
fn a_greedy_pass_in_python_has_the_result_and_the_count_of_runs_of_ours() {
    let example = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../python/examples/greedy.py"
    );
    let config = format!(
        "[[variant]]\nname = 'inside'\nparams = {{ search = 'greedy', remove = 'all', heuristic = 'none' }}\n\
         [[variant]]\nname = 'outside'\ntechnique = 'command'\n\
         params = {{ run = ['python3', '{example}'], score_as = 'adapt', conversation = true, remove = 'all' }}"
    );
    let (rows, printed) = run(&config, "sacrifice = ['test_undo']", "");
    let scores = |row: usize| {
        ["status", "evaluations", "removed", "labelled_disabled"]
            .map(|name| rows[row][name].as_str())
    };
    assert_eq!(scores(0), scores(1), "{printed}");
    assert!(
        scores(1)[0] == "ok" && !scores(1).contains(&"0"),
        "{rows:?}"
    );
}
