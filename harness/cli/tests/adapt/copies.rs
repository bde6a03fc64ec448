//! The tests must run our copy of the project, and not the user's own folder.

use serde_json::json;

use crate::project::{Scratch, assert_has, removed};

pub const UNDO: [&str; 2] = ["stack.pop()", "return stack"];
pub const WITHOUT_UNDO: [&str; 4] = ["--sacrifice", "test_undo", "--remove", "all"];
const CORE: &str = "python/acme/shop/core.py";

#[test]
fn an_editable_namespace_package_is_imported_from_the_copy() {
    let project = Scratch::copy_of("namespace-package");
    project.pip_install(&["--editable", "."]);
    let result = project.adapt(CORE, &WITHOUT_UNDO);
    assert_eq!(
        (removed(&result), &result["warnings"]),
        (UNDO.to_vec(), &json!([]))
    );
}

#[test]
fn an_absolute_import_path_leads_to_the_copy_too() {
    let project = Scratch::copy_of("namespace-package");
    let path = json!(project.path("python"));
    project.write(
        "conftest.py",
        format!("import sys\nsys.path.insert(0, {path})\n"),
    );
    let before = project.checksum();
    assert_eq!(removed(&project.adapt(CORE, &WITHOUT_UNDO)), UNDO);
    assert_eq!(project.checksum(), before);
    assert!(!project.path("python/acme/shop/__pycache__").exists());
}

#[test]
fn a_package_in_a_namespace_hides_no_module_of_python() {
    let project = Scratch::copy_of("package-named-logging");
    assert_eq!(
        removed(&project.adapt("src/acme/logging/core.py", &WITHOUT_UNDO)),
        UNDO
    );
}

#[test]
fn tests_that_read_the_original_are_refused() {
    let project = Scratch::copy_of("subtests");
    let original = json!(project.path("shop.py"));
    let tests = project.read("test_shop.py");
    project.write(
        "test_shop.py",
        tests.replace(
            "from shop import *",
            &format!("exec(open({original}).read())"),
        ),
    );
    let before = project.checksum();
    assert_has(
        project.refusal("shop.py", &[&WITHOUT_UNDO[..], &["--apply"]].concat()),
        "still pass when the copy of shop.py is emptied or broken",
    );
    assert_eq!(project.checksum(), before);
}

#[test]
fn a_command_that_only_compiles_the_copy_is_refused() {
    let project = Scratch::copy_of("counter-c");
    for command in ["true", "cc -c {file}"] {
        assert_has(
            project.refusal("counter.c", &["--test-command", command]),
            "could not judge a change",
        );
    }
}

#[test]
fn a_target_that_no_test_loads_stays_whole() {
    let project = Scratch::copy_of("subtests");
    project.write("tool.py", "def main():\n    print(1)\n");
    let result = project.adapt("shop.py", &[&["tool.py"], &WITHOUT_UNDO[..]].concat());
    assert_eq!(
        (removed(&result), &result["minimal"]),
        (UNDO.to_vec(), &json!(false))
    );
    assert_has(&result["warnings"], "the copy of tool.py");
}

/// pytest imports `py` before it reads any project, as it does `pluggy`.
#[test]
fn a_target_that_pytest_itself_imports_is_seen_to_run() {
    let project = Scratch::copy_of("subtests");
    let for_pytest = "class path:\n    class local: ...\n";
    project.write("py.py", project.read("shop.py") + for_pytest);
    let tests = project.read("test_shop.py");
    project.write("test_shop.py", tests.replace("from shop", "from py"));
    let result = project.adapt("py.py", &["--sacrifice", "test_undo"]);
    assert_eq!(
        (removed(&result), &result["warnings"]),
        (UNDO.to_vec(), &json!([]))
    );
}
