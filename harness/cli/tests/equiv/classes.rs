//! Synthesis on classes of many kinds.

use std::collections::BTreeSet;

use crate::shell::{Shell, assert_finds, assert_has, bodies, fixture};

#[test]
fn each_set_of_methods_is_listed_once_and_the_target_never() {
    let report = Shell::with(&[]).equiv("java.util.Stack --method firstElement() --method pop()");
    let [first, pop] = &report["methods"].as_array().unwrap()[..] else {
        panic!("{report}")
    };
    assert_finds(first, "return self.get(0);");
    assert_finds(first, "return self.elementAt(0);");
    // Lists have `removeLast` from JDK 21.
    let (by_index, last) = (
        "return self.remove(self.size() - 1);",
        "return self.removeLast();",
    );
    let plainest = if bodies(pop).contains(&last) {
        last
    } else {
        by_index
    };
    assert_eq!(bodies(pop)[0], plainest);
    assert_finds(pop, by_index);
    assert_eq!(pop["equivalences"][0]["verdict"], "equivalent-when-defined");
    assert!(bodies(pop).iter().all(|body| !body.contains("self.pop()")));
    assert_eq!(
        bodies(first)
            .iter()
            .filter(|body| body.contains("self.get("))
            .count(),
        1
    );
}

#[test]
fn the_papers_search_finds_equivalents_too() {
    let report = Shell::with(&[]).equiv("java.util.Stack --method clear() --search genetic");
    assert_finds(&report["methods"][0], "self.removeAllElements();");
}

/// A property of every result: it holds under another seed, and not without any one of its statements.
#[test]
fn results_are_sound_and_minimal() {
    let shell = Shell::with(&[]);
    let mut report = shell.equiv("java.util.LinkedList --method set(int,Object) --method pollLast() --method addFirst(Object) --save a.json");
    shell.expect(0, &["equiv", "--recheck", "a.json", "--seed", "7"]);
    let mut shortened = 0;
    for method in report["methods"].as_array_mut().unwrap() {
        let mut shorter = BTreeSet::new();
        for body in bodies(method) {
            let statements: Vec<_> = body.split_inclusive("; ").collect();
            shorter.extend((0..statements.len()).map(|gone| {
                [&statements[..gone], &statements[gone + 1..]]
                    .concat()
                    .concat()
            }));
        }
        shortened += shorter.len();
        let claim = |body| serde_json::json!({"body": body, "verdict": "equivalent-when-defined", "scenarios": 0});
        method["equivalences"] = shorter.into_iter().map(claim).collect();
    }
    assert!(shortened >= 5);
    std::fs::write(shell.path("b.json"), report.to_string()).unwrap();
    assert_has(
        &shell.expect(1, &["equiv", "--recheck", "b.json"]).stdout,
        &format!("0 of {shortened} saved"),
    );
}

#[test]
fn builders_varargs_and_chains_work() {
    let report = Shell::with(&["shop"])
        .equiv("shop.Cart --classpath shop --method add(String) --method count() --method view()");
    assert_finds(&report["methods"][0], "self.addAll(p0); return self;");
    assert_finds(&report["methods"][1], "return self.view().size();");
    assert_eq!(bodies(&report["methods"][2]), [""; 0]);
}

#[test]
fn a_users_scenarios_build_what_we_cannot() {
    let shell = Shell::with(&["shop"]);
    let report = shell.equiv("shop.Voucher --classpath shop --method isUnused()");
    assert_has(
        report["methods"][0]["reason"].as_str().unwrap(),
        "no shop.Voucher could be built",
    );

    std::fs::copy(fixture("Vouchers.java"), shell.path("Vouchers.java")).unwrap();
    let methods = "--method isUnused() --method matches(String) --method redeem(String)";
    let report = shell.equiv(&format!(
        "shop.Voucher --classpath shop --scenarios Vouchers.java {methods}"
    ));
    assert_finds(&report["methods"][0], "return self.uses() == 0;");
    // The fuzzer reads the code from the comparison.
    for method in [&report["methods"][1], &report["methods"][2]] {
        assert!(method["reason"].is_null(), "{method:#}");
    }
}

#[test]
fn a_maven_artifact_with_an_immutable_class_works() {
    let report = Shell::with(&[])
        .equiv("org.joda.time.DateTime --maven joda-time:joda-time:2.12.7 --method getYear()");
    assert_finds(&report["methods"][0], "return self.year().get();");
}

#[test]
fn a_difference_that_shows_only_in_utc_refutes_a_claim() {
    let arguments = "equiv org.joda.time.DateTime --maven joda-time:joda-time:2.12.7 --method withTimeAtStartOfDay() --check";
    let mut arguments = Vec::from_iter(arguments.split(' '));
    arguments.push("return self.millisOfDay().withMinimumValue();");
    assert_has(&Shell::with(&[]).expect(1, &arguments).stdout, "spurious");
}

#[test]
fn a_time_limit_ends_the_search_and_says_so() {
    let arguments = "equiv java.util.Stack --method pop() --search genetic --budget 999999999 --time-limit 2s --json";
    let ran = Shell::with(&[]).expect(0, &arguments.split(' ').collect::<Vec<_>>());
    assert_has(&ran.stdout, r#""stopped": "time""#);
}

#[test]
fn paths_with_accents_work_where_there_is_no_locale() {
    let shell = Shell::with(&["shop"]);
    for locale in ["C", "xx_XX.UTF-8"] {
        let mut check = shell.command(&[
            "equiv",
            "shop.Cart",
            "--classpath",
            "shop",
            "--method",
            "count()",
        ]);
        check.args(["--check", "return -1;"]).env("LC_ALL", locale);
        check
            .env("TMPDIR", shell.root())
            .env("REPRISE_CACHE", shell.path(locale));
        assert_has(crate::scratch::exits_with(1, &mut check).stdout, "spurious");
    }
}
