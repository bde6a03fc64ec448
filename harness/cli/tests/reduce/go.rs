//! Go modules, with no flag beyond the test's name.

use serde_json::json;

use crate::runs::{Scratch, assert_has};

const CART: &str = "cart/cart_test.go";

#[test]
fn the_first_complaint_is_the_failure_and_a_log_is_none() {
    let result = Scratch::copy_of("cart-go").check(CART, "TestTotal", &[]);
    assert_eq!(result["failure"], "TestTotal: got 2, want 3");
    assert_eq!(result["warnings"], json!([]));
}

/// Each call does nothing, which is its fault, so the test fails alike without it.
#[test]
fn a_call_that_should_have_filled_the_object_stays() {
    let project = Scratch::copy_of("cart-go");
    for call in [
        "err := load(\"2\", &got) // stays\n\tif err != nil { // stays",
        "if err := got.load(\"2\"); err != nil { // stays",
    ] {
        project.write(
            "load_test.go",
            format!(
                "package shop
import \"testing\"
type item struct{{ price int }}
func load(text string, into *item) error {{ return nil }}
func (into *item) load(text string) error {{ return nil }}
func TestLoad(t *testing.T) {{
\tvar got item // stays
\t{call}
\t\tt.Fatalf(\"%v in %v\", err, got)
\t}}
\tif got.price != 2 {{ // stays
\t\tt.Fatalf(\"got %d\", got.price) // stays
\t}}
}}
"
            ),
        );
        assert_eq!(
            project.check("load_test.go", "TestLoad", &[])["warnings"],
            json!([])
        );
    }
}

/// `size` is always 0, so each test fails alike without the `add` that the correct code needs.
#[test]
fn set_up_stays_where_the_failure_is_in_a_helper_or_a_subtest() {
    let project = Scratch::copy_of("cart-go");
    project.write(
        "size_test.go",
        r#"package shop
import "testing"
type list struct{}
func (l *list) add() {}
func (l *list) size() int { return 0 }
func expect(t *testing.T, got, want int) {
	if got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}
func TestOuter(t *testing.T) {
	other := &list{}
	other.add()
	l := &list{} // stays
	l.add() // stays
	expect(t, l.size(), 1) // stays
	l.add()
}
func TestInner(t *testing.T) {
	check := func(got, want int) { // stays
		if got != want { // stays
			t.Errorf("got %d, want %d", got, want) // stays
		}
	}
	l := &list{} // stays
	l.add() // stays
	check(l.size(), 1) // stays
	l.add()
}
func TestSubtest(t *testing.T) {
	t.Run("one", func(t *testing.T) { // stays
		other := &list{}
		other.add()
		l := &list{} // stays
		l.add() // stays
		if l.size() != 1 { // stays
			t.Error("not one") // stays
		}
	})
}
"#,
    );
    for test in ["TestOuter", "TestInner", "TestSubtest"] {
        assert_eq!(
            project.check("size_test.go", test, &[])["warnings"],
            json!([]),
            "{test}"
        );
    }
}

#[test]
fn a_subtest_that_panics() {
    let result = Scratch::copy_of("cart-go").check(CART, "TestEmpty/with_nothing", &[]);
    assert_has(
        &result["failure"],
        "panic: runtime error: index out of range [-1]",
    );
}

#[test]
fn a_test_that_cannot_be_reduced() {
    let project = Scratch::copy_of("cart-go");
    let slow = "package shop\nimport \"testing\"\nfunc TestSlow(t *testing.T) { select {} }\n";
    project.write("slow_test.go", slow);
    assert_has(
        project.refusal(CART, &["--test", "TestCurrency"]),
        "give --after",
    );
    assert_has(
        project.refusal(
            "slow_test.go",
            &["--test", "TestSlow", "--test-timeout", "1s"],
        ),
        "hangs",
    );
    let after = ["--test", "TestSlow", "--test-timeout", "1s", "--after", "."];
    assert_has(
        project.refusal("slow_test.go", &after),
        "hangs with no test",
    );
    assert_has(
        project.refusal(CART, &["--test", "TestDollars/none"]),
        "has no test",
    );
    project.write("cart/cart.go", "package cart\n");
    assert_has(
        project.refusal(CART, &["--test", "TestTotal"]),
        "undefined: Cart",
    );
}
