//! Cargo workspaces, with no flag beyond the test's name.

use serde_json::json;

use crate::runs::{Scratch, assert_has};

const OUTSIDE: &str = "cart/tests/outside.rs";

#[test]
fn a_unit_test_in_a_member_of_a_workspace() {
    let project = Scratch::copy_of("cart-rust");
    let before = project.checksum();
    let result = project.check("cart/src/cart.rs", "tests::total", &[]);
    assert_has(&result["failure"], "left: 2");
    assert_eq!(
        (&result["warnings"], project.checksum()),
        (&json!([]), before)
    );
}

#[test]
fn a_panic_in_the_code_is_traced_to_its_statement() {
    let result = Scratch::copy_of("cart-rust").check(OUTSIDE, "total", &[]);
    assert_eq!(
        result["failure"],
        "panic: attempt to subtract with overflow"
    );
    assert_eq!(result["warnings"], json!([]));
}

#[test]
fn a_returned_error_is_traced_to_its_statement() {
    let result = Scratch::copy_of("cart-rust").reduce(OUTSIDE, &["--test", "returns_an_error"]);
    assert_has(&result["failure"], "ParseIntError");
    assert_eq!(result["removed"][0]["text"], "let _other = 1;");
    assert_eq!(result["warnings"], json!([]));
}

#[test]
fn a_test_that_cannot_be_reduced() {
    let project = Scratch::copy_of("cart-rust");
    assert_has(
        project.refusal(OUTSIDE, &["--test", "ignored"]),
        "is ignored",
    );
    assert_has(
        project.refusal(OUTSIDE, &["--test", "helper"]),
        "does not list",
    );
    project.write("cart/src/lib.rs", "");
    assert_has(
        project.refusal(OUTSIDE, &["--test", "total"]),
        "could not find `cart`",
    );
}
