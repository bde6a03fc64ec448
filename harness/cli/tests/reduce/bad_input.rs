//! Each kind of test that cannot be reduced gets a message that says which it is.

use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::runs::{PYTHON, Scratch, assert_has, left};

#[test]
fn a_test_that_cannot_be_reduced() {
    let project = Scratch::copy_of("cart-python");
    for (test, message) in [
        ("test_passes", "`test_passes` passes"),
        ("test_flaky", "is flaky"),
        ("test_hangs", "hangs: it did not end within 1s"),
        ("test_skipped", "did not run"),
        ("check", "does not collect it"),
        (
            "test_totl",
            "no test named `test_totl`; the nearest name is `test_total`",
        ),
        (
            "test_twice",
            "ambiguous; give one of: `TestOuter.TestInner.test_twice`, `CartCase.test_twice`",
        ),
    ] {
        let limit = if test == "test_hangs" { "1s" } else { "1m" };
        assert_has(
            project.refusal(PYTHON, &["--test", test, "--test-timeout", limit]),
            message,
        );
    }
    project.write("cart.py", "import missing\n");
    assert_has(
        project.refusal(PYTHON, &["--test", "test_total"]),
        "No module named 'missing'",
    );
}

#[test]
fn a_java_test_that_hangs_or_does_not_build() {
    let (project, file) = (
        Scratch::copy_of("cart-java"),
        "src/test/java/shop/CartTest.java",
    );
    assert_has(
        project.refusal(file, &["--test", "hangs", "--test-timeout", "1s"]),
        "hangs",
    );
    project.write(
        file,
        project.read(file).replace("other.total()", "other.sum()"),
    );
    assert_has(
        project.refusal(file, &["--test", "frame"]),
        &format!("\n{file}:14: error"),
    );
}

#[test]
fn a_request_that_cannot_work() {
    let project = Scratch::copy_of("commands");
    project.write("deep.json", "[".repeat(5000) + &"]".repeat(5000));
    project.write("large.txt", vec![b'a'; 17 << 20]);
    let failing = [
        "--test-command",
        "sh -c 'echo boom; exit 1'",
        "--match",
        "other",
    ];
    for (file, arguments, message) in [
        (
            "missing.py",
            &["--test", "a"][..],
            "missing.py: No such file",
        ),
        ("sum.c", &["--test", "test_sum"], "give --test-command"),
        ("sum.c", &[], "name a test in the file with --test"),
        ("sum.c", &failing[..2], "give --match"),
        (
            "sum.c",
            &failing,
            "--match does not find its pattern in the failure:\nboom",
        ),
        (
            "sum.c",
            &["--test-command", "true", "--match", "("],
            "not a regular expression",
        ),
        (
            "sum.c",
            &["--test-command", "true", "--match", "a"],
            "the command passes",
        ),
        ("go.mod", &["--test", "a"], "to judge by its extension"),
        ("deep.json", &failing, "deeper than the limit of 1000"),
        ("large.txt", &failing, "the limit of 16 MiB"),
    ] {
        assert_has(project.refusal(file, arguments), message);
    }
}

/// Sends Ctrl-C once a file outside the copies shows that the run has come far enough.
fn interrupt(project: &Scratch, file: &str, arguments: &[&str]) -> std::process::Output {
    let mut command = project.command(file, arguments);
    command
        .env("SIGN", project.path("sign"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let (child, started) = (command.spawn().unwrap(), Instant::now());
    while !project.path("sign").exists() && started.elapsed() < Duration::from_secs(120) {
        std::thread::sleep(Duration::from_millis(20));
    }
    project
        .tool("kill")
        .args(["-INT", &child.id().to_string()])
        .status()
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130), "{output:?}");
    output
}

#[test]
fn ctrl_c_gives_the_best_result_so_far() {
    let project = Scratch::empty();
    let lines = "a\nb\nc\nd\ne\nf\ng\nh\n";
    project.write("input", lines);
    let script = "sh -c 'if [ $(wc -l < input) -lt 4 ]; then [ -s input ] || exit 0; touch \"$SIGN\"; sleep 600; fi; echo boom; exit 1'";
    for search in ["hdd", "guided"] {
        _ = std::fs::remove_file(project.path("sign"));
        let arguments = [
            "--test-command",
            script,
            "--match",
            "boom",
            "--json",
            "--apply",
            "--jobs",
            "1",
            "--search",
            search,
        ];
        let output = interrupt(&project, "input", &arguments);
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            (left(&result), &result["stopped"]),
            (4, &Value::from("interrupted"))
        );
        assert_eq!(project.read("input"), lines);
    }
}

#[test]
fn ctrl_c_does_not_wait_for_a_hung_test() {
    let project = Scratch::copy_of("cart-java");
    let file = "src/test/java/shop/CartTest.java";
    let sign = "new java.io.File(System.getenv(\"SIGN\")).mkdir(); Thread.sleep";
    project.write(file, project.read(file).replace("Thread.sleep", sign));
    // Were it waited for, the test would end, and pass.
    let output = interrupt(&project, file, &["--test", "hangs", "--test-timeout", "1h"]);
    assert!(
        output.stderr.ends_with(b"interrupted\n") && output.stdout.is_empty(),
        "{output:?}"
    );
}
