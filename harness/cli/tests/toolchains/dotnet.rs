//! The real SDK, test host, filter and logger, with an adapter of our own.

use crate::project::Scratch;

#[test]
fn a_test_is_reduced_and_one_with_a_longer_name_does_not_run() {
    let project = Scratch::with_toolchains("dotnet");
    let before = project.checksum();
    let result = project.check("Shop.Tests/CartTests.cs", "Total", &[]);
    assert_eq!(
        result["failure"],
        "System.InvalidOperationException: expected 3, but was 9"
    );
    assert_eq!(project.checksum(), before);
}

#[test]
fn a_feature_goes_from_another_project_of_the_solution() {
    let arguments = "--target Shop/Cart.cs --sacrifice Undoes --jobs 1";
    assert_eq!(
        Scratch::with_toolchains("dotnet").removed(arguments),
        ["Total -= price;"]
    );
}
