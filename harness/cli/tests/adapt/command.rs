use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::project::{Scratch, assert_has, removed};

const CHECK: &str = "sh -c 'cc {file} check.c -o check || exit 125; ./check {report}'";
const PEAK: [&str; 2] = ["if (total > peak) {", "peak = total;"];

#[test]
fn a_c_project_loses_a_feature_through_its_report() {
    let result = Scratch::copy_of("counter-c").adapt(
        "counter.c",
        &["--test-command", CHECK, "--sacrifice", "peaks"],
    );
    assert_eq!(removed(&result), PEAK);
    assert_eq!(
        (&result["removed"][0]["reason"], &result["warnings"]),
        (&json!(null), &json!([]))
    );
}

#[test]
fn named_tests_need_no_report() {
    let command = "sh -c 'for word in {tests}; do grep -q \"$word\" counter.c || exit 1; done'";
    let arguments = [
        "--test-command",
        command,
        "--tests",
        "+=",
        "--sacrifice",
        "peak.=",
    ];
    let result = Scratch::copy_of("counter-c").adapt("counter.c", &arguments);
    assert_eq!(removed(&result), PEAK);
    assert_has(&result["warnings"], "cannot tell when no test ran");
}

#[test]
fn a_run_in_which_no_test_ran_is_no_pass() {
    let command = format!(
        "sh -c 'echo \"<testsuite/>\" > \"$0\"; ! grep -q += counter.c || \"$@\"' {{report}} {CHECK}"
    );
    let result = Scratch::copy_of("counter-c").adapt("counter.c", &["--test-command", &command]);
    assert_eq!(
        (removed(&result).len(), &result["minimal"]),
        (0, &json!(true))
    );
}

#[test]
fn rust_s_own_tests_stay() {
    let project = Scratch::empty();
    project.write("a.rs", "fn f() -> u8 {\n    dbg!(1);\n    u8::from(true)\n}\n#[test]\nfn t() {\n    assert_eq!(f(), 1);\n}\n");
    let result = project.adapt(
        "a.rs",
        &["--test-command", "sh -c 'rustc --test a.rs && ./a'"],
    );
    assert_eq!(removed(&result), ["dbg!(1);"]);
}

/// Every other statement is needed, so the search is long and gains as it goes.
fn slow_project() -> (Scratch, [&'static str; 5]) {
    let project = Scratch::empty();
    project.write(
        "a.c",
        format!("void f() {{\n{}}}\n", "keep();\ndrop();\n".repeat(500)),
    );
    (
        project,
        [
            "--search",
            "greedy",
            "--json",
            "--test-command",
            "sh -c 'sleep 0.05; test $(grep -c keep a.c) = 500'",
        ],
    )
}

fn assert_cut_short(result: &Value, stopped: &str) {
    assert_eq!(
        (&result["stopped"], &result["minimal"]),
        (&json!(stopped), &json!(false))
    );
    assert!(!removed(result).is_empty() && removed(result).iter().all(|&text| text == "drop();"));
}

#[test]
fn a_time_limit_gives_the_best_patch_so_far_and_a_pipe_gets_the_progress() {
    let (project, arguments) = slow_project();
    let output = project.run("a.c", &[&arguments[..], &["--time-limit", "11s"]].concat());
    assert_has(
        String::from_utf8_lossy(&output.stderr),
        " candidates judged, ",
    );
    assert_cut_short(&serde_json::from_slice(&output.stdout).unwrap(), "time");
}

#[test]
fn ctrl_c_gives_the_best_patch_so_far_and_applies_nothing() {
    let (project, arguments) = slow_project();
    let before = project.checksum();
    let mut child = project
        .command("a.c", &arguments)
        .arg("--apply")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The warning about the missing report comes as the search starts.
    BufReader::new(child.stderr.as_mut().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_cut_short(
        &serde_json::from_slice(&output.stdout).unwrap(),
        "interrupted",
    );
    assert_eq!(project.checksum(), before);
}

#[test]
fn the_first_run_builds_the_targets_even_if_they_were_built() {
    let project = Scratch::copy_of("counter-c");
    project.write("built", "");
    let command = "sh -c 'test counter.c -nt built && grep += counter.c'";
    assert_eq!(
        removed(&project.adapt("counter.c", &["--test-command", command])),
        PEAK
    );
}
