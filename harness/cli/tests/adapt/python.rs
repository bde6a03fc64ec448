use serde_json::json;

use crate::project::{Scratch, assert_has, removed};

const EDITOR: &str = "src/editor/__init__.py";
const UNDO: [&str; 2] = [
    "self.history.append(self.text)",
    "self.text = self.history.pop()",
];

#[test]
fn apply_changes_the_project_and_its_retained_tests_pass() {
    let project = Scratch::copy_of("editor-python");
    assert_eq!(
        removed(&project.adapt(EDITOR, &["--sacrifice", "test_undo*", "--apply"])),
        UNDO
    );
    let pytest = project
        .tool("python3")
        .args(["-m", "pytest", "-q"])
        .env("PYTHONPATH", "src")
        .output()
        .unwrap();
    assert_has(
        String::from_utf8_lossy(&pytest.stdout),
        "1 failed, 4 passed",
    );
}

#[test]
fn logging_goes_when_it_is_the_feature() {
    let result = Scratch::copy_of("editor-python").adapt(EDITOR, &["--sacrifice", "test_log"]);
    assert_eq!(removed(&result), ["log.debug(\"typed %s\", more)"]);
}

#[test]
fn a_file_of_labels_offers_features_resources_and_priorities() {
    let project = Scratch::copy_of("editor-python");
    let pick =
        |choice: &[&str]| project.adapt(EDITOR, &[&["--labels", "labels.csv"], choice].concat());
    assert_eq!(removed(&pick(&["--sacrifice", "Memory"])), UNDO);
    assert_eq!(
        removed(&pick(&["--sacrifice", "shouting"])),
        ["self.text = self.text.upper()"]
    );
    assert_has(
        project.refusal(EDITOR, &["--labels", "labels.csv"]),
        "several features (shouting, undo)",
    );
    project.write(
        "labels.csv",
        format!(
            "\u{feff}Labels;;;\r\n{}",
            project.read("labels.csv").replace(',', ";")
        ),
    );
    assert_eq!(removed(&pick(&["--max-priority", "1"])), UNDO);
}

#[test]
fn with_no_labels_the_output_is_a_report_that_still_applies() {
    let project = Scratch::copy_of("editor-python");
    let output = project.run(EDITOR, &[]).stdout;
    assert_has(
        String::from_utf8_lossy(&output),
        "Never reached:\n  src/editor/__init__.py:26  self.text = \"\"\n",
    );
    project.git_apply(&output);
    assert!(
        project
            .read(EDITOR)
            .ends_with("def clear(self):\n        pass\n")
    );
}

#[test]
fn heuristics_narrow_the_search() {
    let project = Scratch::copy_of("editor-python");
    let run = |more: &[&str]| {
        project.adapt(
            EDITOR,
            &[&["--sacrifice", "test_undo", "--remove", "all"], more].concat(),
        )
    };
    let guarded = run(&["--heuristic", "adfl", "--formula", "ochiai"]);
    assert_eq!(
        removed(&guarded),
        ["self.history = []", UNDO[0], UNDO[1], "self.text = \"\""]
    );
    let top = run(&["--heuristic", "adfl", "--cutoff", "25%"]);
    assert_eq!(
        (removed(&top), &top["minimal"]),
        (vec![UNDO[1], "self.text = \"\""], &json!(false))
    );
}

#[test]
fn imports_generators_exits_and_subprocesses_mislead_nothing() {
    let result = Scratch::copy_of("hazards-python").adapt("hazards.py", &[]);
    assert_eq!(removed(&result), ["unused = n", "ready = False"]);
    assert_has(&result["warnings"], "test_broken fails before any change");
    assert_has(&result["warnings"], "test_flaky is flaky");
    assert_has(
        &result["warnings"],
        "more care for test_hazards.py::test_subprocess",
    );
    assert_eq!(result["minimal"], true);
}
