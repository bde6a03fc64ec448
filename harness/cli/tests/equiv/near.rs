//! Conditional equivalences and suspects, in Java.

use serde_json::Value;

use crate::shell::{Shell, assert_has, bodies};

#[test]
fn a_body_holds_under_its_weakest_condition() {
    let report = Shell::with(&[]).equiv("java.util.Stack --method add(int,Object) --conditional");
    let method = &report["methods"][0];
    let mut conditional = method["conditional"].as_array().unwrap().iter();
    let push = conditional.find(|it| it["body"] == "self.push(p1);");
    assert_eq!(push.expect("it is found")["condition"], "p0 == self.size()");
    assert!(!bodies(method).contains(&"self.push(p1);"));
}

#[test]
fn a_rare_difference_and_broken_laws_are_suspects() {
    let arguments = "faulty.Till --classpath faulty --suspects --method equals(Object) --method ring(int) --method twice()";
    let report = Shell::with(&["faulty"]).equiv(arguments);
    let suspects = report["suspects"].as_array().unwrap();
    let of = |method: &str| {
        suspects
            .iter()
            .find(|it| it["method"] == method)
            .expect(method)
    };
    assert_has(&of("equals(Object)")["law"], "hashes differ");
    assert_has(
        &of("ring(int)")["law"],
        "throws, and yet changes its object",
    );
    assert_eq!(of("ring(int)")["body"], Value::Null);
    assert_eq!(of("twice()")["body"], "return self.times(2);");
    assert_has(&of("twice()")["counterexample"], "class SuspectTest");
    assert_has(&of("twice()")["account"], "2024");
}
