use crate::project::Scratch;

#[test]
fn two_copies_share_a_build_folder_and_examples_in_comments_are_tests() {
    let arguments = "--target src/lib.rs --sacrifice undoes --remove all --jobs 2";
    assert_eq!(
        Scratch::copy_of("rust").removed(arguments),
        ["*total -= 1;"]
    );
}

#[test]
fn a_suite_is_measured_and_run_live() {
    let project = Scratch::with_toolchains("rust");
    project.json(0, "measure . --out suite");
    let undoing = project.tests_of("src/lib.rs:2");
    assert!(
        matches!(&undoing[..], [one] if one.ends_with("::undoes")),
        "{undoing:?}"
    );
    assert_eq!(
        project.failures_after("src/lib.rs", ["-= 1", "+= 1"], "."),
        undoing
    );
}
