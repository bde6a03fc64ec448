//! Failures that are a hang, that come and go, or that need other tests.

use serde_json::json;

use crate::runs::{Scratch, assert_has};

#[test]
fn an_input_that_hangs() {
    let project = Scratch::copy_of("hang");
    let command = ["--test-command", "python3 prog.py {file}", "--hang", "1s"];
    assert_eq!(project.reduce("in.txt", &command)["reduced"], "loop");
    project.write("in.txt", "1\n");
    assert_has(project.refusal("in.txt", &command), "ends within 1s");
}

#[test]
fn a_test_that_hangs_keeps_its_loops_whole() {
    let project = Scratch::empty();
    let looping = "    left = 3\n    while left:\n        left = abs(left - 2)\n";
    project.write(
        "test_it.py",
        format!("def test_it():\n    other = 1\n{looping}    assert other\n"),
    );
    let result = project.reduce("test_it.py", &["--test", "test_it", "--hang", "500ms"]);
    assert_eq!(result["reduced"], format!("def test_it():\n{looping}"));
    assert_has(&result["warnings"], "may fail for another reason");
}

#[test]
fn a_flaky_test_stays_flaky() {
    let project = Scratch::copy_of("flaky");
    let result = project.reduce("test_flaky.py", &["--test", "test_race", "--flaky"]);
    let removed = result["removed"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(removed.map(|statement| &statement["text"])),
        [r#"b = {"k": 1}"#, r#"b["j"] = 2"#, "assert len(b) == 2"]
    );
    assert_eq!(result["flaky"]["confidence"], 0.95);
}

#[test]
fn an_input_that_fails_in_one_run_of_three() {
    let project = Scratch::empty();
    project.write("input", "a\nboom\nb\n");
    let script = "echo >>\"$COUNT\"; [ $(($(wc -l <\"$COUNT\") % 3)) = 0 ] && grep -q boom input";
    project.write("check.sh", script);
    let run = |more: &[&str]| {
        let mut command =
            project.command("input", &["--interesting", "sh check.sh", "--jobs", "1"]);
        project.write("count", "");
        command
            .args(more)
            .env("COUNT", project.path("count"))
            .output()
            .unwrap()
    };
    assert_eq!(run(&["--flaky"]).stdout, b"boom");
    assert_eq!(run(&[]).status.code(), Some(2));
}

#[test]
fn the_test_that_breaks_another() {
    let project = Scratch::copy_of("polluted");
    let (file, test) = ("tests/test_b.py", ["--test", "test_default"]);
    assert_has(project.refusal(file, &test), "give --after");
    let after = [&test[..], &["--after", "tests"]].concat();
    assert_eq!(
        project.reduce(file, &after)["polluters"],
        json!(["tests/test_a.py::test_dollars"])
    );

    project.write(
        "tests/test_a.py",
        "import settings\nsettings.CURRENCY = 'USD'\n",
    );
    assert_has(project.refusal(file, &after), "when it is imported");
    project.write("tests/test_a.py", "def test_nothing(): pass\n");
    assert_has(project.refusal(file, &after), "none of them breaks it");
}

#[test]
fn two_tests_that_break_it_only_together_and_usually_run_later() {
    let project = Scratch::copy_of("polluted");
    project.write("tests/test_a.py", "def test_nothing(): pass\n");
    project.write(
        "tests/test_c.py",
        "import pytest, settings
seen = []
@pytest.mark.parametrize('n', range(8))
def test_n(n):
    seen.append(n)
    if 2 in seen and 5 in seen:
        settings.CURRENCY = 'USD'
",
    );
    let output = project
        .command("tests/test_b.py::test_default", &["--after", "tests"])
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "tests/test_c.py::test_n[2]\ntests/test_c.py::test_n[5]\n",
        "{output:?}"
    );
}

#[test]
fn the_test_that_breaks_another_in_go() {
    let arguments = ["--test", "TestCurrency", "--after", "cart"];
    let result = Scratch::copy_of("cart-go").reduce("cart/cart_test.go", &arguments);
    assert_eq!(result["polluters"], json!(["cart::TestDollars"]));
}

#[test]
fn the_tests_that_break_another_in_java() {
    let project = Scratch::copy_of("cart-java");
    let class = |name: &str, tests: &str| {
        let text = format!(
            "package till;\nimport org.junit.*;\npublic class {name} {{ static int rate; {tests} }}"
        );
        project.write(&format!("src/test/java/till/{name}.java"), text);
    };
    class(
        "ATest",
        "@Test public void euros() { Assert.assertFalse(rate > 0 && Boolean.getBoolean(\"usd\")); }
        @Test public void rates() { rate = 2; }",
    );
    class(
        "BTest",
        "@Test public void nothing() {}
        @Test public void dollars() { System.setProperty(\"usd\", \"true\"); }",
    );
    let after = ["--test", "euros", "--after", "src/test/java/till"];
    assert_eq!(
        project.reduce("src/test/java/till/ATest.java", &after)["polluters"],
        json!(["till.BTest#dollars", "till.ATest#rates"])
    );
}

#[test]
fn the_test_that_breaks_another_in_rust() {
    let (project, file) = (Scratch::copy_of("cart-rust"), "cart/tests/rates.rs");
    let tests = "static RATE: std::sync::OnceLock<u8> = std::sync::OnceLock::new();
#[test] fn cents() {}
#[test] fn dollars() { RATE.set(2).unwrap(); }
#[test] fn euros() { assert_eq!(RATE.get(), None); }";
    project.write(file, tests);
    let result = project.reduce(file, &["--test", "euros", "--after", "cart"]);
    assert_eq!(result["polluters"], json!([format!("{file}::dollars")]));
}
