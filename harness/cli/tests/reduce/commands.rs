//! Tests and inputs through `--test-command`.

use serde_json::json;

use crate::runs::{BARE, PYTHON, Scratch, assert_has};

fn check(file: &str, test: &str, command: &str, pattern: &str) {
    let project = Scratch::copy_of("commands");
    let result = project.check(
        file,
        test,
        &[&["--test-command", command, "--match", pattern], BARE].concat(),
    );
    assert_eq!(result["warnings"], json!([]));
}

#[test]
fn javascript() {
    check(
        "sum.test.js",
        "a list > adds up",
        "node --test {file}",
        "3 !== 4",
    );
}

/// Node 20 runs no TypeScript, so the command drops the types.
#[test]
fn typescript() {
    let project = Scratch::copy_of("commands");
    let typed = project
        .read("sum.test.js")
        .replace("const list =", "const list: Array<number> =");
    assert_has(&typed, "Array<number>");
    project.write("sum.test.ts", typed);
    let command = "sh -c 'sed \"s/: Array<number>//\" {file} >plain.js && node --test plain.js'";
    let arguments = [&["--test-command", command, "--match", "3 !== 4"], BARE].concat();
    let result = project.reduce(
        "sum.test.ts",
        &[&["--test", "adds up"], &arguments[..]].concat(),
    );
    assert_has(&result["reduced"], "const list: Array<number> =");
    assert!(result["removed"].as_array().unwrap().len() > 2, "{result}");
}

#[test]
fn go() {
    check(
        "sum/sum_test.go",
        "TestSum",
        "go test ./sum -run {tests}",
        "got 3, want 4",
    );
}

#[test]
fn rust() {
    check(
        "sum.rs",
        "tests::sum",
        "sh -c 'rustc --test {file} -o check && ./check'",
        "left: 3",
    );
}

#[test]
fn c() {
    check(
        "sum.c",
        "test_sum",
        "sh -c 'cc -Wall {file} && ./a.out'",
        "sum == 4' failed",
    );
}

#[test]
fn cpp() {
    check(
        "sum.cpp",
        "List.Size",
        "sh -c 'c++ {file} && ./a.out'",
        "Which is: 1",
    );
}

#[test]
fn a_report_tells_the_failure_without_a_pattern() {
    let command = "python3 -m pytest -q {file} -k {tests} --junit-xml {report}";
    let result = Scratch::copy_of("cart-python").check(
        PYTHON,
        "test_frame",
        &[&["--test-command", command], BARE].concat(),
    );
    assert_has(&result["failure"], "bad item");
}

#[test]
fn the_classic_searches_reduce_json_by_structure() {
    let project = Scratch::copy_of("commands");
    let items = r#"{"id": 1, "price": 2}, {"tags": [1, 2], "price": -1, "id": 2}, {}"#;
    project.write("my order.JSON", format!("\u{feff}{{\r\n  \"name\": \"a, b\",\r\n  \"items\": [{items}],\r\n  \"paid\": true\r\n}}\r\n"));
    for search in ["hdd", "ddmin"] {
        let arguments = [
            "--test-command",
            "python3 load.py {file}",
            "--match",
            "^negative price$",
            "--search",
            search,
        ];
        let result = project.reduce("my order.JSON", &arguments);
        assert_eq!(
            result["reduced"],
            "\u{feff}{\r\n  \"items\": [{\"price\": -1}]\r\n}\r\n"
        );
        assert_eq!(result["statements"], 13);
    }
}

#[test]
fn hdd_reduces_any_other_file_by_lines() {
    let project = Scratch::empty();
    let lines: Vec<u8> = (0..2000)
        .flat_map(|n| [format!("line {n} ").as_bytes(), b"\xE9\r\n"].concat())
        .collect();
    project.write("-log.txt", lines);
    // Status 125 says that a candidate cannot be tested.
    let script = "sh -c 'grep -qa \"line 7 \" {file} || { echo boom; exit 125; }; ! grep -qa \"line 1500 \" {file} || { echo boom; exit 3; }'";
    let output = project
        .command(
            "./-log.txt",
            &[
                "--test-command",
                script,
                "--match",
                "boom",
                "--search",
                "hdd",
            ],
        )
        .output()
        .unwrap();
    assert_eq!(output.stdout, b"line 7 \xE9\r\nline 1500 \xE9\r\n");
}

#[test]
fn an_input_behind_a_link_out_of_the_project_is_only_read() {
    let (project, elsewhere) = (Scratch::empty(), Scratch::empty());
    elsewhere.write("input", "a\nboom\nb\n");
    std::os::unix::fs::symlink(elsewhere.path("input"), project.path("input")).unwrap();
    let command = "sh -c 'cat {file}; exit 1'";
    for (search, expected) in [("hdd", "boom\n"), ("guided", "boom")] {
        let arguments = [
            "--project",
            ".",
            "--test-command",
            command,
            "--match",
            "boom",
            "--search",
            search,
        ];
        assert_eq!(project.reduce("input", &arguments)["reduced"], expected);
    }
    assert_eq!(elsewhere.read("input"), "a\nboom\nb\n");
}

#[test]
fn a_report_may_hold_an_escape_and_a_damaged_one_is_named() {
    let project = Scratch::copy_of("escape-in-report");
    let with = |command| ["--test", "bad", "--test-command", command];
    let node = "node --test --test-reporter=junit --test-reporter-destination={report} {file}";
    assert_eq!(
        project.reduce("b.test.js", &with(node))["removed"][0]["text"],
        "const x = 1;"
    );
    assert_has(
        project.refusal("b.test.js", &with("sh -c 'echo \"<a\" > {report}; exit 1'")),
        "the JUnit XML that the command wrote to {report} cannot be read",
    );
}

#[test]
fn a_command_that_reads_the_original_is_refused() {
    let project = Scratch::copy_of("commands");
    project.write("my input", "a\nboom\n");
    let before = project.checksum();
    let root = shlex::try_quote(project.root().to_str().unwrap()).unwrap();
    let input = format!("sh -c 'cat \"$0/my input\"; exit 1' {root}");
    assert_has(
        project.refusal(
            "my input",
            &["--test-command", &input, "--match", "boom", "--apply"],
        ),
        "nothing shows that it reads it",
    );
    let test = format!("env -C {root} node --test {{file}}");
    assert_has(
        project.refusal(
            "sum.test.js",
            &[
                "--test",
                "adds up",
                "--test-command",
                &test,
                "--match",
                "3 !== 4",
                "--apply",
            ],
        ),
        "does not run the copy of sum.test.js",
    );
    assert_eq!(project.checksum(), before);
}

#[test]
fn with_no_watched_run_all_that_acts_on_the_state_stays() {
    let arguments = [
        "--test",
        "adds up",
        "--test-command",
        "node --test {file}",
        "--match",
        "3 !== 4",
    ];
    let result = Scratch::copy_of("commands").reduce("sum.test.js", &arguments);
    let reduced = result["reduced"].as_str().unwrap();
    assert_has(reduced, "if (other.length) {\n      list.push(3);");
    assert!(
        !reduced.contains("(other.length, 1)") && !reduced.contains("pop"),
        "{reduced}"
    );
}
