use crate::project::{Scratch, assert_has};

#[test]
fn the_tests_after_one_that_panics_are_retained_too() {
    let project = Scratch::copy_of("go");
    let result = project.json(
        0,
        "adapt . --target shop.go --sacrifice TestUndo --remove all",
    );
    assert_eq!(result["removed"].as_array().unwrap().len(), 1);
    assert_eq!(result["removed"][0]["text"], "s.undone++");
    assert_has(&result["warnings"], "TestPanics");
}

#[test]
fn a_suite_is_measured_and_run_live() {
    let project = Scratch::copy_of("go");
    let measured = project.json(0, "measure . --out suite");
    assert_eq!([&measured["functions"], &measured["statements"]], [3, 3]);
    assert_eq!(project.tests_of("shop.go:10"), ["TestUndo"]);
    assert_eq!(
        project.failures_after("shop.go", ["++", "--"], "."),
        ["TestUndo"]
    );
}
