use crate::project::{Scratch, assert_has};

#[test]
fn bad_labels_are_named() {
    let project = Scratch::copy_of("editor-python");
    let refusal = |arguments: &[&str]| project.refusal("src/editor/__init__.py", arguments);
    assert_has(
        refusal(&["--sacrifice", "test_undoo"]),
        "`test_undoo` matches no test; of the 5 tests, the nearest is `tests/test_editor.py::test_undo`",
    );
    assert_has(
        refusal(&["--sacrifice", "*"]),
        "every passing test is sacrificed",
    );
    project.write("labels.csv", "test,priority\n\ntest_gone,high\n");
    assert_has(
        refusal(&["--labels", "labels.csv"]),
        "labels.csv, row 3: `test_gone` matches no test",
    );
    assert_has(
        refusal(&["--labels", "labels.csv", "--max-priority", "1"]),
        "labels.csv, row 3: `high` is not a number",
    );
    for (table, message) in [
        (
            "test,priority\ntest_undo,NaN\n",
            "row 2: `NaN` is not a number",
        ),
        (
            "test,priority\ntest_undo,\"1,000\"\n",
            "may have a decimal mark or a thousands mark",
        ),
        (
            "test,prio\ntest_undo,1\n",
            "the columns `test`, and `priority`",
        ),
        ("test,priority\n", "the table has no rows"),
    ] {
        project.write("labels.csv", table);
        assert_has(
            refusal(&["--labels", "labels.csv", "--max-priority", "1"]),
            message,
        );
    }
}

#[test]
fn bad_targets_are_named() {
    let project = Scratch::copy_of("counter-c");
    assert_has(
        project.refusal("gone.c", &[]),
        "the target gone.c does not exist",
    );
    assert_has(project.refusal(".", &[]), "is a folder");
    assert_has(
        project.refusal(concat!(env!("CARGO_MANIFEST_DIR"), "/src/main.rs"), &[]),
        "lies outside the project",
    );
    assert_has(
        project.refusal("counter.c", &[]),
        "--test-command 'make check'",
    );
    project.write("a.py", "def f():\n    return (\n");
    project.write("test_a.py", "import a\n");
    assert_has(project.refusal("a.py", &[]), "SyntaxError");
    for line_end in ["\r", "\r\r\n"] {
        project.write("a.c", "void f() {\n  g();\n}\n".replace('\n', line_end));
        assert_has(project.refusal("a.c", &[]), "save it with LF or CRLF");
    }
}

#[test]
fn a_project_that_does_not_build_or_has_no_tests_is_refused() {
    let project = Scratch::copy_of("editor-java");
    project.write("src/Broken.java", "class Broken { Missing m; }");
    let message = project.refusal("src/app/Editor.java", &[]);
    assert_has(&message, "does not build");
    assert_has(&message, "Broken.java:1");

    let project = Scratch::empty();
    project.write("a.py", "def f():\n    return 1\n");
    assert_has(project.refusal("a.py", &[]), "no test ran");
    project.write("test_a.py", "import missing_module\n");
    assert_has(
        project.refusal("a.py", &[]),
        "No module named 'missing_module'",
    );
    project.write("conftest.py", "def pytest_configure(unknown):\n    pass\n");
    assert_has(project.refusal("a.py", &[]), "PluginValidationError");
}

#[test]
fn bad_commands_are_explained() {
    let project = Scratch::copy_of("counter-c");
    let refusal = |command, more: &[&str]| {
        project.refusal("counter.c", &[&["--test-command", command], more].concat())
    };
    assert_has(refusal("false", &[]), "fails before any change");
    assert_has(refusal("no-such-tool", &[]), "could not run `no-such-tool`");
    assert_has(refusal("make && ./check", &[]), "no shell");
    assert_has(refusal("true {report}", &[]), "wrote no JUnit XML");
    assert_has(
        refusal("true", &["--sacrifice", "peaks"]),
        "must write JUnit XML to {report}",
    );
    assert_has(
        refusal("grep += counter.c", &["--heuristic", "cbls"]),
        "need coverage",
    );
}
