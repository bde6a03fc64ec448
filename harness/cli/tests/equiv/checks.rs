//! `--check`, and the errors that a user can make.

use serde_json::Value;

use crate::shell::{Shell, assert_has};

fn check(shell: &Shell, class: &str, method: &str, body: &str, verdict: &str) -> Value {
    let mut arguments = vec![
        "equiv", class, "--method", method, "--check", body, "--json",
    ];
    if class.starts_with("shop.") {
        arguments.extend(["--classpath", "shop"]);
    }
    let ran = shell.expect(i32::from(!verdict.starts_with("equivalent")), &arguments);
    let answer: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(answer["verdict"], verdict, "{answer:#}");
    answer
}

#[test]
fn a_false_claim_gets_a_counterexample_of_two_elements() {
    let arguments = [
        "equiv",
        "java.util.Stack",
        "--method",
        "pop()",
        "--check",
        "return self.remove(0);",
    ];
    let ran = Shell::with(&[]).expect(1, &arguments);
    assert!(ran.stdout.starts_with("spurious"));
    let elements = ran
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("// self is "))
        .unwrap();
    assert!(["[0, 1]", "[1, 0]"].contains(&elements), "{}", ran.stdout);
}

#[test]
fn the_class_of_the_exception_decides_between_the_two_good_verdicts() {
    let shell = Shell::with(&[]);
    check(
        &shell,
        "java.util.Stack",
        "pop()",
        "return self.remove(self.size() - 1);",
        "equivalent-when-defined",
    );
    check(
        &shell,
        "java.util.Stack",
        "pop()",
        "Integer top = self.peek(); self.setSize(self.size() - 1); return top;",
        "equivalent",
    );
}

#[test]
fn spare_capacity_is_no_state() {
    check(
        &Shell::with(&[]),
        "java.util.Stack",
        "clear()",
        "self.setSize(0); self.trimToSize();",
        "equivalent",
    );
}

#[test]
fn the_constants_of_a_claim_and_unshared_boxes_are_tried() {
    let shell = Shell::with(&[]);
    let odd_one_out = "if (p0 != null && p0 == 424242) { p0 = 0; } self.add(p0);";
    let answer = check(
        &shell,
        "java.util.Stack",
        "addElement(Object)",
        odd_one_out,
        "spurious",
    );
    assert_has(answer["counterexample"].as_str().unwrap(), "424242");
    let by_identity = "for (Integer e : self) { if (e == p0) { return true; } } return false;";
    check(
        &shell,
        "java.util.Stack",
        "contains(Object)",
        by_identity,
        "spurious",
    );
    check(
        &shell,
        "java.util.Stack",
        "isEmpty()",
        "return self.size() == 0 || self.size() == 37;",
        "spurious",
    );
}

#[test]
fn a_copy_is_neither_a_view_nor_the_receiver() {
    let shell = Shell::with(&["shop"]);
    let answer = check(
        &shell,
        "shop.Cart",
        "view()",
        "return self.snapshot();",
        "spurious",
    );
    assert_has(
        answer["counterexample"].as_str().unwrap(),
        "// then: self.add",
    );
    let answer = check(
        &shell,
        "shop.Cart",
        "add(String)",
        "self.addAll(p0); return self.copy();",
        "spurious",
    );
    assert_has(
        answer["counterexample"].as_str().unwrap(),
        "returns self itself",
    );
}

#[test]
fn arguments_and_the_sign_of_zero_count() {
    let shell = Shell::with(&["shop"]);
    check(
        &shell,
        "shop.Cart",
        "drain(List)",
        "self.addAll(p0.toArray(new String[0]));",
        "spurious",
    );
    check(
        &shell,
        "shop.Cart",
        "halve(double)",
        "return p0 * 0.5;",
        "equivalent",
    );
    let answer = check(
        &shell,
        "shop.Cart",
        "halve(double)",
        "return p0 * 0.5 + 0;",
        "spurious",
    );
    assert_has(answer["counterexample"].as_str().unwrap(), "p0 = -0.0");
}

#[test]
fn want_of_evidence_is_no_equivalence() {
    let answer = check(
        &Shell::with(&["shop"]),
        "shop.Voucher",
        "uses()",
        "return 0;",
        "inconclusive",
    );
    assert_has(answer["reason"].as_str().unwrap(), "--scenarios");
}

#[test]
fn mistakes_are_named() {
    let shell = Shell::with(&[]);
    for (arguments, message) in [
        (
            &["java.util.Stak"][..],
            "there is no class `java.util.Stak`",
        ),
        (&["java.util.Stack", "--method", "pip()"], "pop()"),
        (
            &["java.util.Stack", "--method", "add(Integer)"],
            "add(Object), add(int,Object)",
        ),
        (
            &[
                "java.util.Stack",
                "--method",
                "pop()",
                "--check",
                "return self.pip();",
            ],
            "line 1: cannot find symbol",
        ),
        (
            &["a.B", "--classpath", "absent.jar"],
            "absent.jar: no such jar",
        ),
        (&["java.io.File"], "--allow-io"),
    ] {
        assert_has(
            &shell.expect(2, &[&["equiv"], arguments].concat()).stderr,
            message,
        );
    }
}
