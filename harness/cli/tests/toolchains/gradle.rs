//! A build of two modules, one in each of Gradle's languages.

use crate::project::{Scratch, assert_has};

const CART: &str = "core/src/main/java/shop/Cart.java";

#[test]
fn a_test_is_reduced_warm_though_the_wrapper_cannot_download() {
    let project = Scratch::with_toolchains("gradle");
    project.write("gradlew", "echo 'no route to the distribution' >&2; exit 1");
    let before = project.checksum();
    let result = project.check("till/src/test/java/till/TillTest.java", "total", &[]);
    assert_has(&result["failure"], "expected: <3> but was: <9>");
    // Any trouble with the warm JVM, such as a mock of an earlier run's class, would be a second warning.
    assert_eq!(result["warnings"].as_array().unwrap().len(), 1, "{result}");
    assert_has(&result["warnings"], "no route to the distribution");
    assert_eq!(project.checksum(), before);
}

#[test]
fn a_test_of_another_module_keeps_what_it_needs() {
    let project = Scratch::with_toolchains("gradle");
    project.write("gradlew", "exec gradle \"$@\"");
    let arguments = "--sacrifice undoes --remove all --ignore-set-aside --jobs 1";
    assert_eq!(
        project.removed(&format!("--target {CART} {arguments}")),
        ["total -= price;"]
    );
}
