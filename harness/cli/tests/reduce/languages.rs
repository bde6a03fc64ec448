//! The languages that need no command.

use serde_json::json;

use crate::runs::{BARE, PYTHON, Scratch, assert_has, left};

const JAVA: &str = "src/test/java/shop/CartTest.java";
const CSHARP: &str = "Shop.Tests/CartTests.cs";

#[test]
fn python_tests_keep_their_failure_and_its_meaning() {
    let project = Scratch::copy_of("cart-python");
    let before = project.checksum();
    for test in [
        "test_total",
        "test_blocks",
        "test_unreached_variable",
        "test_missing_error",
        "test_missing_warning",
        "test_condition_in_loop",
        "test_act_without_effect",
        "test_frame",
        "test_cases",
        "test_helper_below",
        "tests/test_cart.py::TestOuter::TestInner::test_twice",
        "CartCase.test_twice",
    ] {
        assert_eq!(
            project.check(PYTHON, test, BARE)["warnings"],
            json!([]),
            "{test}"
        );
    }
    let one_case = project.check(PYTHON, "test_cases[6]", BARE);
    assert_eq!(one_case["failure"], "AssertionError: assert 3 == 6");
    assert_eq!(project.checksum(), before);
}

#[test]
fn what_changes_from_run_to_run_is_ignored() {
    let result = Scratch::copy_of("cart-python").check(PYTHON, "test_changing_message", BARE);
    assert_has(&result["warnings"], "change from run to run");
}

#[test]
fn a_file_that_an_earlier_run_left_does_not_mislead() {
    let result = Scratch::copy_of("cart-python").check(PYTHON, "test_left_file", BARE);
    assert_has(&result["warnings"], "a new copy of the project");
}

#[test]
fn the_match_can_be_loosened() {
    let project = Scratch::copy_of("cart-python");
    for (loosening, statements) in [
        (["--ignore", "message"], 3),
        (["--match", r"assert \d+ == 13"], 3),
    ] {
        let result = project.reduce(
            PYTHON,
            &[&["--test", "test_total"], &loosening[..], BARE].concat(),
        );
        assert_eq!(left(&result), statements, "{loosening:?}");
    }
    let result = project.reduce(PYTHON, &["--test", "test_frame", "--ignore", "frame,state"]);
    assert_eq!(left(&result), 2);
}

#[test]
fn the_classic_searches_need_more_runs() {
    let project = Scratch::copy_of("cart-python");
    let runs = ["guided", "hdd", "ddmin"].map(|search| {
        let result = project.reduce(
            PYTHON,
            &[
                "--test",
                "test_unreached_variable",
                "--search",
                search,
                "--ignore",
                "state",
            ],
        );
        assert_eq!(left(&result), 4, "{search}");
        result["evaluations"].as_u64().unwrap()
    });
    assert!(runs[0] < runs[1] && runs[0] < runs[2], "{runs:?}");
}

#[test]
fn a_file_from_windows_is_overwritten_only_when_asked() {
    let project = Scratch::copy_of("cart-python");
    let from_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let clean = project.check(PYTHON, "test_blocks", BARE);
    let file = "tests/test cart é.py";
    project.write(file, from_windows(&project.read(PYTHON)));
    let output = project
        .command(
            file,
            &["--test", "test_blocks", "--apply", "--ignore", "state"],
        )
        .output()
        .unwrap();
    assert_eq!(
        project.read(file),
        from_windows(clean["reduced"].as_str().unwrap())
    );
    assert_eq!(output.stdout, project.read(file).as_bytes());
}

#[test]
fn junit_3_and_4_run_from_sources() {
    let project = Scratch::copy_of("cart-java");
    project.write(JAVA, project.read(JAVA).replace('\n', "\r\n"));
    for test in [
        "total",
        "CartTest#frame",
        "shop.CartTest.missingError",
        "annotated",
        "reflection",
    ] {
        assert_eq!(
            project.check(JAVA, test, BARE)["warnings"],
            json!([]),
            "{test}"
        );
    }
    project.check("src/test/java/shop/OldTest.java", "testLoop", BARE);

    let result = project.reduce(JAVA, &["--test", "oneLine", "--search", "hdd"]);
    assert_has(
        &result["reduced"],
        "        assertTrue(cart.notes.remove(0).isEmpty()); // second",
    );
    assert_eq!(left(&result), 3);
}

#[test]
fn the_warm_and_the_fresh_jvm_take_javac_from_the_class_archive() {
    let (project, logs) = (Scratch::copy_of("cart-java"), Scratch::empty());
    let log = format!(
        "--jvm-arg=-Xlog:class+load:file={}",
        logs.path("%p").display()
    );
    project.check(JAVA, "total", &[&log, "--ignore", "state"]);
    let logs = Vec::from_iter(std::fs::read_dir(logs.path("")).unwrap());
    assert_eq!(logs.len(), 2);
    for log in logs {
        let loaded = std::fs::read_to_string(log.unwrap().path()).unwrap();
        assert!(loaded.contains("javac.comp.Attr source: shared objects file"));
    }
}

#[test]
fn a_java_project_with_accents_in_its_path_needs_no_locale() {
    let (project, home) = (Scratch::copy_of("cart-java"), Scratch::empty());
    std::fs::create_dir(home.path("café")).unwrap();
    std::fs::rename(project.path("src"), home.path("café/src")).unwrap();
    let mut command = home.command(&format!("café/{JAVA}"), &["--test", "oneLine", "--json"]);
    let output = command.env("LC_ALL", "C").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(left(&serde_json::from_slice(&output.stdout).unwrap()), 3);
}

#[test]
fn junit_5_runs_through_maven_and_without() {
    let project = Scratch::copy_of("cart-maven");
    std::fs::create_dir_all(project.path("src/main/java/shop")).unwrap();
    let cart = "src/main/java/shop/Cart.java";
    project.write(cart, Scratch::copy_of("cart-java").read(cart));
    for arguments in [&[][..], &["--classpath", ""]] {
        let result = project.check(
            "src/test/java/shop/NewTest.java",
            "cases",
            &[arguments, BARE].concat(),
        );
        assert_has(&result["failure"], "expected: <5> but was: <3>");
        assert_eq!(result["warnings"], json!([]));
    }
}

#[test]
fn csharp_runs_with_mono() {
    let project = Scratch::copy_of("cart-csharp");
    project.write(
        CSHARP,
        format!("\u{feff}{}", project.read(CSHARP).replace('\n', "\r\n")),
    );
    let cart = format!("\u{feff}{}", project.read("Shop/Cart.cs"));
    project.write(
        "Shop/Cart.cs",
        Vec::from_iter(cart.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    for test in [
        "Shop.Tests.CartTests.Total",
        "Frame",
        "MissingError",
        "CartTests+Inner.Cases",
    ] {
        assert_eq!(
            project.check(CSHARP, test, BARE)["warnings"],
            json!([]),
            "{test}"
        );
    }
    for test in ["Xunit", "MsTest"] {
        let result = project.check("Shop.Tests/OtherFrameworks.cs", test, BARE);
        assert_eq!(result["failure"], "System.Exception: the total is 7");
    }
}
