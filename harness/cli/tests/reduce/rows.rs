//! The rows of a test's tables, and its cases.

use serde_json::json;

use crate::runs::{PYTHON, Scratch, assert_has};

#[test]
fn only_the_failing_row_stays() {
    let project = Scratch::copy_of("table-rows");
    let mut expected = project.read("t_test.go");
    for row in [r#"{"zero", 0, 0}"#, r#"{"one", 1, 1}"#, r#"{"big", 9, 9}"#] {
        expected = expected.replace(&format!("\t\t{row},\n"), "");
    }
    for test in ["TestAbs", "TestAbs/neg"] {
        let result = project.reduce("t_test.go", &["--test", test]);
        assert_eq!(result["reduced"], expected);
        assert_eq!(result["lines"], json!([7, 20]));
    }
}

/// Without its first row, each of these would fail alike, and on the correct code too.
#[test]
fn a_row_that_may_prepare_for_the_failing_one_stays() {
    let result =
        Scratch::copy_of("cart-go").reduce("cart/cart_test.go", &["--test", "TestRunningTotal"]);
    assert_eq!(result["removed_rows"], json!(["{4, 7}"]));

    let project = Scratch::empty();
    project.write(
        "test_it.py",
        "import unittest
class Last:
    def add(self, price):
        return price
shared = Last()
class T(unittest.TestCase):
    def add(self, price):
        return shared.add(price)
    def test_member(self):
        for price, total in [(1, 1), (2, 3), (4, 7)]:
            self.assertEqual(self.add(price), total)
def test_global():
    rows = [(1, 1), (2, 3), (4, 7)]
    for price, total in rows:
        got = shared.add(price)
        assert got == total
",
    );
    for test in ["test_member", "test_global"] {
        let result = project.reduce("test_it.py", &["--test", test]);
        assert_eq!(result["removed_rows"], json!(["(4, 7)"]), "{test}");
    }
}

#[test]
fn only_the_failing_case_stays() {
    let project = Scratch::copy_of("cart-python");
    let result = project.reduce(PYTHON, &["--test", "test_cases"]);
    assert_has(&result["reduced"], r#"[5])\ndef test_cases("#);
    assert_eq!(result["lines"][0], 96);
    let result = project.reduce(PYTHON, &["--test", "test_cases[6]"]);
    assert_eq!(result["removed_rows"], json!(["1", "5"]));
}
