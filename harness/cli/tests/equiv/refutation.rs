//! False claims that blindly drawn scenarios let pass, and the evidence that comes with a verdict.

use serde_json::{Value, json};

use crate::shell::{Shell, assert_finds, assert_has, bodies};

const LANG: &str =
    "org.apache.commons.lang3.StringUtils --maven org.apache.commons:commons-lang3:3.14.0";
const GSON: &str = "com.google.gson.JsonArray --maven com.google.code.gson:gson:2.11.0";
const GUAVA: &str = "com.google.common.collect.TreeMultimap --maven com.google.guava:guava:12.0";

/// Rechecks saved claims, which must all be spurious, and returns their counterexamples. In a body,
/// `@` stands for the class.
fn refute(subject: &str, claims: &[(&str, &[&str])]) -> Vec<String> {
    let shell = Shell::with(&["hard"]);
    let class = subject.split(' ').next().unwrap();
    let saved = |(method, bodies): &(&str, &[&str])| {
        let claim = |body: &&str| json!({"body": body.replace('@', class), "verdict": "equivalent-when-defined", "scenarios": 0});
        json!({"method": method, "seconds": 0, "equivalences": Vec::from_iter(bodies.iter().map(claim)), "stopped": "complete",
            "reason": null, "left_out": [], "evaluations": 0, "discarded": 0, "counterexamples": []})
    };
    shell.write(
        "saved.json",
        json!({"format": 1, "class": class, "methods": Vec::from_iter(claims.iter().map(saved))})
            .to_string(),
    );
    let words = format!("equiv {subject} --recheck saved.json --json --jobs 1");
    let answer: Value =
        serde_json::from_str(&shell.expect(1, &Vec::from_iter(words.split(' '))).stdout).unwrap();
    let counterexample = |claim: &Value| {
        assert_eq!(claim["verdict"], "spurious", "{claim:#}");
        claim["counterexample"].as_str().unwrap().to_owned()
    };
    answer["equivalences"]
        .as_array()
        .unwrap()
        .iter()
        .map(counterexample)
        .collect()
}

#[test]
fn claims_about_text_meet_overlaps_patterns_odd_cases_and_white_space() {
    let remove_start = [
        "return @.replace(p0, p1, @.difference(p0, p1), 1);",
        "return @.replaceOnce(p0, p1, @.difference(p0, p1));",
        "return @.replaceFirst(p0, p1, @.difference(p0, p1));",
        r#"return @.replace(p0, p1, "", @.indexOfDifference(p0, p1));"#,
        "return @.removeFirst(@.prependIfMissing(p0, p1), p1);",
        "return @.removeFirst(@.prependIfMissingIgnoreCase(p0, p1), p1);",
        "return org.apache.commons.lang3.RegExUtils.replaceFirst(p0, p1, @.difference(p0, p1));",
        "return org.apache.commons.lang3.RegExUtils.removeFirst(@.prependIfMissing(p0, p1), p1);",
        "return org.apache.commons.lang3.RegExUtils.removeFirst(@.prependIfMissingIgnoreCase(p0, p1), p1);",
    ];
    let substring_after = [
        "return @.removeFirst(@.removeFirst(p0, p1), @.substringBefore(p0, p1));",
        "return @.removeStart(@.removeFirst(p0, p1), @.substringBefore(p0, p1));",
        "return @.removeStartIgnoreCase(@.removeFirst(p0, p1), @.substringBefore(p0, p1));",
    ];
    refute(
        LANG,
        &[
            ("removeStart(String,String)", &remove_start),
            ("substringAfter(String,String)", &substring_after),
            (
                "capitalize(String)",
                &["return @.swapCase(@.uncapitalize(@.swapCase(p0)));"],
            ),
            (
                "isBlank(CharSequence)",
                &[r#"return p0 == null || p0.toString().replace(" ", "").isEmpty();"#],
            ),
        ],
    );
}

#[test]
fn a_search_on_text_reports_only_what_holds_and_reads_briefly() {
    let shell = Shell::with(&[]);
    let methods = "--method removeStart(String,String) --method substringAfter(String,String) --method capitalize(String) --method isBlank(CharSequence)";
    let words = format!("equiv {LANG} {methods} --jobs 1 --save a.json");
    let text = shell.expect(0, &Vec::from_iter(words.split(' '))).stdout;
    let report: Value = serde_json::from_str(&shell.read("a.json")).unwrap();
    for body in bodies(&report["methods"][0]) {
        assert!(
            body.contains("removeStartIgnoreCase(") && body.contains("prependIfMissing("),
            "{body}"
        );
    }
    assert_eq!(
        [1, 2].map(|index| bodies(&report["methods"][index]).len()),
        [0, 0]
    );
    assert!(
        (3..20).contains(&bodies(&report["methods"][3]).len()),
        "{text}"
    );
    assert_has(&text, "\n  = return !StringUtils.isNotBlank(p0);\n");
    assert_has(&text, "unruly members were not used (--all says why).");
    assert!(!text.contains("lang3.StringUtils."), "{text}");
}

#[test]
fn extreme_numbers_get_inside_objects() {
    let found = refute(
        "java.time.Duration",
        &[("isZero()", &["return self.equals(self.plus(self));"])],
    );
    assert_has(&found[0], "throws java.lang.ArithmeticException");
    let via =
        |getter| format!("return new com.google.gson.JsonPrimitive(self.{getter}()).getAsInt();");
    let [a, b, c, d] = ["getAsLong", "getAsShort", "getAsFloat", "getAsDouble"].map(via);
    refute(
        GSON,
        &[(
            "getAsInt()",
            &[
                "return self.getAsBigDecimal().intValue();",
                "return self.getAsBigInteger().intValue();",
                &a,
                &b,
                &c,
                &d,
            ],
        )],
    );
}

#[test]
fn an_object_on_which_a_call_has_thrown_is_tried() {
    let found = refute(
        GUAVA,
        &[("isEmpty()", &["return self.keySet().isEmpty();"])],
    );
    assert_has(&found[0], "); } catch (Exception expected) { }");
}

#[test]
fn a_container_inside_itself_does_not_cost_a_sound_method() {
    let report = Shell::with(&[]).equiv(&format!("{GSON} --method deepCopy() --method getAsInt()"));
    assert!(report["methods"][0]["reason"].is_null(), "{report:#}");
    // `addAll(self)` on a new array would be a shallow copy.
    assert_eq!(bodies(&report["methods"][0]), [""; 0]);
    assert!(
        !report["methods"][1]["left_out"]
            .to_string()
            .contains("deepCopy"),
        "{report:#}"
    );
    assert_finds(&report["methods"][1], "return self.get(0).getAsInt();");
    assert!(
        bodies(&report["methods"][1])
            .iter()
            .all(|body| !body.contains("getAsBig") && !body.contains("getAsLong")),
        "{report:#}"
    );
}

#[test]
fn the_codes_own_comparisons_lead_to_a_counterexample() {
    let found = refute(
        "hard.Codes --classpath hard",
        &[("weigh(String,long)", &["return p0.length();"])],
    );
    assert_has(
        &found[0],
        "String p0 = \"ref:\\u2603\";\nlong p1 = 918273645563L;",
    );
}

#[test]
fn work_that_no_scenario_reached_gives_no_verdict() {
    let shell = Shell::with(&["hard"]);
    let method = &shell.equiv("hard.Codes --classpath hard --method unpack(String)")["methods"][0];
    assert_eq!(bodies(method), [""; 0]);
    assert_eq!(method["inconclusive"], true);
    assert_eq!(method["branches"], json!({"covered": 3, "total": 4}));
    let check = [
        "equiv",
        "hard.Codes",
        "--classpath",
        "hard",
        "--method",
        "unpack(String)",
        "--check",
        "return p0;",
    ];
    let said = shell.expect(1, &check).stdout;
    assert!(
        said.starts_with("inconclusive: it only gave back p0"),
        "{said}"
    );
    assert_has(&said, "the branch at Codes.unpack, line 21");
    assert_has(&said, "--scenarios");
}

#[test]
fn native_code_has_no_branches_to_count() {
    let check = "equiv java.lang.Float --method floatToRawIntBits(float) --json --check";
    let arguments = [
        Vec::from_iter(check.split(' ')),
        vec!["return Float.floatToIntBits(p0 + 0);"],
    ]
    .concat();
    let answer: Value =
        serde_json::from_str(&Shell::with(&[]).expect(1, &arguments).stdout).unwrap();
    assert_eq!(
        (&answer["verdict"], &answer["branches"]),
        (&json!("spurious"), &Value::Null)
    );
}

#[test]
fn a_result_does_not_depend_on_what_the_jvm_ran_before() {
    let shell = Shell::with(&[]);
    let alone = shell.equiv("java.util.ArrayDeque --method peekLast()");
    let after = shell.equiv("java.util.ArrayDeque --method size() --method peekLast()");
    for field in ["equivalences", "counterexamples", "branches", "evaluations"] {
        assert_eq!(alone["methods"][0][field], after["methods"][1][field]);
    }
}

#[test]
fn the_oracles_have_the_scenarios_that_only_the_fuzzer_finds() {
    let shell = Shell::with(&["hard"]);
    shell.equiv("hard.Codes --classpath hard --method score(String,long) --emit-junit tests");
    assert_has(
        shell.read("tests/CodesScoreStringLongTest.java"),
        "918273645563L",
    );
}

#[test]
fn a_claim_must_hold_for_the_librarys_subclasses() {
    let found = refute(
        "hard.Plane --classpath hard",
        &[("fill(int)", &["self.set(p0, p0);"])],
    );
    assert_has(&found[0], "new hard.Space()");
}

#[test]
fn the_key_that_is_asked_for_gets_odd_values() {
    let has = [
        "return !self.isNull(p0);",
        r#"return self.optString(p0).startsWith("", 1);"#,
    ];
    refute(
        "org.json.JSONObject --maven org.json:json:20240303",
        &[("has(String)", &has)],
    );
}

#[test]
fn an_object_that_a_callback_has_misled_is_tried() {
    let found = refute(
        "org.apache.commons.text.TextStringBuilder --maven org.apache.commons:commons-text:1.12.0",
        &[("isEmpty()", &["return self.toStringBuilder().isEmpty();"])],
    );
    assert_has(&found[0], "catch (Exception expected)");
}

#[test]
fn the_owner_of_an_object_is_wrapped_and_has_its_modes_switched() {
    let edge = "org.graphstream.graph.Edge --maven org.graphstream:gs-core:1.2";
    let opposite = "return self.getOpposite(self.getNode1());";
    let found = refute(edge, &[("getNode0()", &[opposite])]);
    assert_has(&found[0], "Graphs.synchronizedGraph(");

    // The two differ only in what they throw once the graph takes a missing attribute for an error.
    let words = format!("equiv {edge} --json --method getFirstAttributeOf(String[]) --check");
    let mut arguments = Vec::from_iter(words.split(' '));
    arguments.push("return self.getFirstAttributeOf(Object.class, p0);");
    let answer: Value =
        serde_json::from_str(&Shell::with(&[]).expect(0, &arguments).stdout).unwrap();
    assert_eq!(answer["verdict"], "equivalent-when-defined");
}

#[test]
fn null_gets_inside_what_a_constructor_is_given() {
    let found = refute(
        "com.fasterxml.jackson.databind.node.ArrayNode --maven com.fasterxml.jackson.core:jackson-databind:2.17.2",
        &[("isEmpty()", &["return !self.has(0);"])],
    );
    assert_has(&found[0], "null");
}

#[test]
fn a_linked_list_is_not_an_array_list() {
    let linked = "List<Integer> list = new LinkedList<>(p0); list.addAll(p1); return list;";
    let found = refute(
        "org.apache.commons.collections4.ListUtils --maven org.apache.commons:commons-collections4:4.4",
        &[("union(List,List)", &[linked])],
    );
    assert_has(&found[0], "not RandomAccess");
}

#[test]
fn a_body_must_not_trip_an_assertion() {
    let body = r#"assert p0 != 1 : "one"; return Math.max(p0, -p0);"#;
    let found = refute("java.lang.Math", &[("abs(int)", &[body])]);
    assert_has(&found[0], "AssertionError");
}

#[test]
fn a_sorted_container_may_have_an_order_that_takes_null() {
    let copy = "return new TreeSet<Integer>(new ArrayList<>(self)).size();";
    let found = refute("java.util.TreeSet", &[("size()", &[copy])]);
    assert_has(&found[0], "nullsFirst(");
}
