//! Go modules and Cargo packages, through their own tools.

use crate::project::{Scratch, assert_has, removed};

#[test]
fn the_tests_after_one_that_panics_are_retained_too() {
    let arguments = ["--sacrifice", "TestUndo", "--remove", "all"];
    let result = Scratch::copy_of("shop-go").adapt("shop.go", &arguments);
    assert_eq!(removed(&result), ["s.undone++"]);
    assert_has(&result["warnings"], "TestPanics");
}

#[test]
fn two_copies_share_a_build_folder_and_examples_in_comments_are_tests() {
    let arguments = ["--sacrifice", "undoes", "--remove", "all", "--jobs", "2"];
    let result = Scratch::copy_of("shop-rust").adapt("src/lib.rs", &arguments);
    assert_eq!(removed(&result), ["*total -= 1;"]);
}
