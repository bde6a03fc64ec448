//! The judge on real libraries and on a class of hazards. `examples/rule.rs` runs the whole tables.

mod table;

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use reprise_judge::{Claim, Error, Method, Ruling, judge};
use table::claim;

fn verdicts(method: &Method, claims: &[Claim]) -> Vec<&'static str> {
    let verdict = |ruling| match ruling {
        Ruling::Stands { .. } => "stands",
        Ruling::Refuted {
            only_when_it_throws: true,
            ..
        } => "throws otherwise",
        Ruling::Refuted { .. } => "refuted",
        Ruling::NotExercised { .. } => "not exercised",
    };
    judge(method, claims)
        .unwrap()
        .into_iter()
        .map(verdict)
        .collect()
}

fn verdicts_in(table: &str, class: &str, signature: &str) -> Vec<&'static str> {
    let mut methods = table::read(table).into_iter();
    let is_it = |method: &Method| method.class.ends_with(class) && method.signature == signature;
    let (method, claims) = methods.find(|(method, _)| is_it(method)).unwrap();
    verdicts(&method, &claims)
}

fn fixture(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

#[test]
fn texts_refute_what_the_first_release_reported() {
    let found = verdicts_in("released", "StringUtils", "substringAfter(String,String)");
    assert_eq!(found, ["refuted"; 3]);
    let found = verdicts_in("released", "StringUtils", "capitalize(String)");
    assert_eq!(found, ["refuted"]);
}

#[test]
fn extreme_numbers_get_inside_objects() {
    assert_eq!(verdicts_in("released", "Duration", "isZero()"), ["refuted"]);
}

#[test]
fn an_object_keeps_the_damage_of_a_call_that_threw() {
    let multimap = "com.google.common.collect.TreeMultimap<Integer,Integer>";
    let method = table::method("com.google.guava:guava:12.0", multimap, "boolean isEmpty()");
    let rulings = judge(&method, &[claim("return self.keySet().isEmpty();")]).unwrap();
    let [Ruling::Refuted { input, .. }] = &rulings[..] else {
        panic!("{rulings:?}");
    };
    assert!(input.contains("// throws NullPointerException"), "{input}");
}

#[test]
fn one_run_gives_each_claim_its_own_ruling() {
    let pop = table::method("jdk", "java.util.Stack<Integer>", "Integer pop()");
    let strictly = |body| Claim {
        also_throws_alike: true,
        ..claim(body)
    };
    let (claims, expected): (Vec<_>, Vec<_>) = [
        (claim("return self.peek();"), "refuted"),
        (claim("return self.remove(self.size() - 1);"), "stands"),
        (
            strictly("return self.remove(self.size() - 1);"),
            "throws otherwise",
        ),
        (
            strictly("self.peek(); return self.remove(self.size() - 1);"),
            "stands",
        ),
        (claim("return self.noSuchMethod();"), "not exercised"),
        (claim("while (true) { self.size(); }"), "not exercised"),
    ]
    .into_iter()
    .unzip();
    assert_eq!(verdicts(&pop, &claims), expected);
}

#[test]
fn a_copy_is_not_the_argument_but_a_hash_table_has_no_order() {
    let declaration = "static HashSet<Integer> newHashSet(Iterable<Integer>)";
    let method = table::method(
        "com.google.guava:guava:12.0",
        "com.google.common.collect.Sets",
        declaration,
    );
    let roomy = "HashSet<Integer> set = new HashSet<>(512); p0.forEach(set::add); return set;";
    let shared = format!("if (p0 instanceof HashSet<Integer> same) return same; {roomy}");
    let claims = [claim(roomy), claim(&shared)];
    assert_eq!(verdicts(&method, &claims), ["stands", "refuted"]);
}

#[test]
fn hazards_refute_nothing_and_reach_nothing_outside() {
    let [classes, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let source = fs::read_to_string(fixture("Hazards.java"))
        .unwrap()
        .replace("FOLDER", outside.path().to_str().unwrap())
        .replace("PORT", &listener.local_addr().unwrap().port().to_string());
    let file = classes.path().join("Hazards.java");
    fs::write(&file, source).unwrap();
    assert!(Command::new("javac").arg(file).status().unwrap().success());
    let method = Method {
        class_path: vec![classes.path().to_owned()],
        ..table::method("jdk", "Hazards", "int twice()")
    };

    let after = |call| claim(&format!("self.{call}; return 2 * self.getCount();"));
    let mut claims = vec![
        after("isLucky()"),
        after("recurse(self.getCount())"),
        after("add(1)"),
    ];
    claims.extend(["exit()", "write()", "create()", "spawn()", "connect()"].map(after));
    let found = verdicts(&method, &claims);
    assert_eq!(found[..3], ["stands", "stands", "refuted"]);
    assert_eq!(found[3..], ["not exercised"; 5]);
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn long_computations_in_the_jdk_are_cut_short() {
    let method = table::method("jdk", "java.math.BigInteger", "@ not()");
    let claims = [claim(
        "return self.negate().subtract(java.math.BigInteger.ONE);",
    )];
    assert_eq!(verdicts(&method, &claims), ["stands"]);
}

#[test]
fn the_users_scenarios_give_arguments() {
    let method = Method {
        scenarios: Some(fixture("Pages.java")),
        ..table::method(
            "jdk",
            "java.util.regex.Pattern",
            "static String quote(String)",
        )
    };
    let body = "return java.util.regex.Pattern.quote(p0.length() > 900 ? p0.trim() : p0);";
    let rulings = judge(&method, &[claim(body)]).unwrap();
    let [Ruling::Refuted { input, .. }] = &rulings[..] else {
        panic!("{rulings:?}");
    };
    assert!(input.contains("Pages.blank()"), "{input}");
}

#[test]
fn a_method_that_does_not_exist_is_an_error() {
    let method = table::method("jdk", "java.util.Stack<Integer>", "void missing()");
    let error = judge(&method, &[claim("self.clear();")]).unwrap_err();
    assert!(matches!(error, Error::Compile { .. }), "{error}");
}

#[test]
fn what_the_fuzzers_own_hook_throws_is_no_difference() {
    let builder = "org.apache.commons.text.TextStringBuilder";
    let method = table::method(
        "org.apache.commons:commons-text:1.12.0",
        builder,
        "boolean isEmpty()",
    );
    let claims = [
        claim(&format!("return self.equals(new {builder}());")),
        claim("return self.toStringBuilder().isEmpty();"),
    ];
    assert_eq!(verdicts(&method, &claims), ["stands", "refuted"]);
}
