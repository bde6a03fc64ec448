//! A reduced test must still test its fault: it passes once that is fixed.

use serde_json::{Value, json};

use crate::runs::{Scratch, assert_has};
use crate::scratch::exits_with;

const SHELF: &str = "def test_count():\n    shelf = Shelf()\n    shelf.add_row(\"top\")\n    \
    shelf.put(\"top\", \"Éa\")\n    assert shelf.count() == 1\n";

fn removed(result: &Value) -> Vec<&str> {
    let removed = result["removed"].as_array().unwrap().iter();
    removed
        .map(|statement| statement["text"].as_str().unwrap())
        .collect()
}

#[test]
fn the_set_up_of_a_faulty_getter_stays_or_is_named() {
    let project = Scratch::copy_of("drops-set-up");
    let result = project.reduce("tests/test_el.py::test_has_class", &[]);
    assert_eq!(
        (removed(&result), &result["warnings"]),
        (vec!["assert el.has_class(\"a\")"], &json!([]))
    );
    let classic = project.reduce("tests/test_el.py::test_has_class", &["--search", "hdd"]);
    assert_has(
        &classic["warnings"][0],
        r#"test_el.py:8: `el.set_class(\"a b\")` went"#,
    );
}

#[test]
fn a_case_that_passed_still_passes() {
    let project = Scratch::copy_of("drops-set-up-async");
    project.pip_install(&["pytest-asyncio"]);
    for search in ["guided", "hdd"] {
        let result = project.reduce(
            "tests/test_q.py",
            &["--test", "test_round", "--search", search],
        );
        assert_has(
            result["reduced"].as_str().unwrap(),
            "    await store.put(key, 2)\n    assert await store.get(key) == 2\n",
        );
    }
}

#[test]
fn an_act_that_the_fault_undoes_stays_with_or_without_good_code() {
    let project = Scratch::copy_of("needed-after-the-fix");
    for good in [
        &[][..],
        &["--good", "good"],
        &["--good", "good", "--search", "ddmin"],
    ] {
        let result = project.reduce(
            "bad/test_shelf.py",
            &[&["--test", "test_count"], good].concat(),
        );
        assert!(
            result["reduced"].as_str().unwrap().ends_with(SHELF),
            "{good:?}: {result}"
        );
    }
    assert_has(
        project.refusal("bad/test_shelf.py::test_count", &["--good", "bad"]),
        "fails too",
    );
}

#[test]
fn good_code_may_be_a_revision_that_lacks_the_test() {
    let project = Scratch::copy_of("needed-after-the-fix");
    let faulty = project.read("bad/shelf.py");
    project.write("bad/shelf.py", project.read("good/shelf.py"));
    for command in [
        "init",
        "add bad/shelf.py",
        "-c user.name=a -c user.email=a@example.org commit -m good",
    ] {
        exits_with(0, project.tool("git").args(command.split(' ')));
    }
    project.write("bad/shelf.py", faulty);
    let (before, test) = (project.checksum(), "bad/test_shelf.py::test_count");
    let result = project.reduce(
        test,
        &["--project", "bad", "--good", "HEAD", "--search", "hdd"],
    );
    assert_eq!(
        (removed(&result), project.checksum()),
        (vec!["spare = Shelf()"], before)
    );
    assert_has(
        project.refusal(test, &["--good", "v9"]),
        "`v9` is no folder, and git cannot read it",
    );
}

/// Only the run shows that `join` and `serve` change the queue, and that `first` does not.
#[test]
fn what_a_run_shows_to_change_the_state_stays_in_a_test_from_another_file() {
    for (project, id, base) in [
        (
            "state-python",
            "test_line.py::TestLine::test_waits",
            "base.py",
        ),
        (
            "state-java",
            "till.TillTest#waits",
            "src/test/java/shop/Base.java",
        ),
    ] {
        let project = Scratch::copy_of(project);
        let result = project.reduce(id, &[]);
        let marked = |text: &str| text.matches(" stays").count();
        let (stay, reduced) = (
            marked(&project.read(base)),
            result["reduced"].as_str().unwrap(),
        );
        assert_eq!(
            (crate::runs::left(&result), marked(reduced)),
            (stay, stay),
            "{reduced}"
        );
        assert_eq!(
            (&result["removed"][0]["file"], &result["warnings"]),
            (&json!(base), &json!([]))
        );
    }
}

#[test]
fn an_inherited_test_has_its_runners_name_and_those_that_are_offered() {
    let project = Scratch::copy_of("inherited");
    let file = "tests/test_x.py";
    assert_has(
        project.refusal(file, &["--test", "test_basic"]),
        "one of: `_Base.test_basic`, `TestUnrelated.test_basic`",
    );
    assert_has(
        project.refusal(file, &["--test", "TestUnrelated.test_basic"]),
        "passes",
    );
    for name in ["TestSub::test_basic", "_Base.test_basic"] {
        assert_eq!(removed(&project.reduce(file, &["--test", name])), ["a = 1"]);
    }
}

#[test]
fn the_options_of_a_plug_in_that_shuffles_stay_valid() {
    let project = Scratch::copy_of("random-order-plugin");
    project.pip_install(&["pytest-randomly"]);
    assert_eq!(
        removed(&project.reduce("test_shop.py", &["--test", "test_bad"])),
        ["b = 2"]
    );
}
