//! Files and folders under all passes.

use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::runs::{Scratch, assert_has};
use crate::scratch::exits_with;

#[test]
fn a_c_reduce_script_works_unchanged_with_any_jobs() {
    let project = Scratch::copy_of("one-line");
    let before = project.checksum();
    let [alone, together] = ["1", "3"]
        .map(|jobs| project.reduce("big.c", &["--interesting", "./check.sh", "--jobs", jobs]));
    assert_eq!(project.checksum(), before);
    for field in ["reduced", "evaluations", "removed"] {
        assert_eq!(alone[field], together[field]);
    }
    let reduced = alone["reduced"].as_str().unwrap();
    assert!(reduced.len() <= 20, "{reduced}");
    project.write("big.c", reduced);
    exits_with(0, &mut project.tool("./check.sh"));
}

#[test]
fn json_loses_more_than_members() {
    let project = Scratch::copy_of("commands");
    project.write(
        "in.json",
        r#"{"name": "a", "items": [{"price": 2}, {"id": 2, "price": -1234}]}"#,
    );
    let result = project.reduce(
        "in.json",
        &[
            "--test-command",
            "python3 load.py {file}",
            "--match",
            "^negative price$",
        ],
    );
    let reduced = result["reduced"].as_str().unwrap();
    assert_eq!(
        reduced.replace(char::is_numeric, "9"),
        r#"{"items":[{"price":-9}]}"#
    );
    let removed = result["removed"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(removed.map(|part| &part["text"])),
        [
            r#""name": "a""#,
            r#"{"price": 2}"#,
            r#""price": 2"#,
            r#""id": 2"#
        ]
    );
}

#[test]
fn a_folder_loses_files_and_their_parts() {
    let project = Scratch::empty();
    project.write(
        "my input/main.py",
        "import os\nfrom lib import a\nprint(os.sep)\na.crash()\n",
    );
    project.write("my input/lib/a.py", "def fine():\n    return 1\ndef crash():\n    if fine():\n        print(1)\n        1 / 0\n");
    project.write("my input/docs/old/notes.txt", "nothing\n");
    let script = "sh -c 'python3 -SB \"my input/main.py\" 2>&1 | grep -q ZeroDivisionError'";
    let command = "python3 -SB {file}/main.py";
    for (out, judge) in [
        ("one", &["--interesting", script][..]),
        (
            "other",
            &["--test-command", command, "--match", "ZeroDivisionError"],
        ),
    ] {
        let result = project.reduce("my input", &[judge, &["--out", out]].concat());
        assert_eq!(result["removed"][0]["file"], "my input/docs/old/notes.txt");
        assert!(!project.path(out).join("docs").exists());
        assert!(result["bytes"][1].as_u64().unwrap() < 45, "{result}");
        let ran = exits_with(
            1,
            project
                .tool("python3")
                .args(["-B", &format!("{out}/main.py")]),
        );
        assert_has(ran.stderr, "ZeroDivisionError");
    }
    let with =
        |more: &[&str]| project.refusal("my input", &[&["--interesting", script], more].concat());
    assert_has(with(&[]), "give --out DIR");
    assert_has(with(&["--out", "one"]), "is not empty");
    assert_has(
        with(&["--out", "my input/new"]),
        "would change what is being reduced",
    );
    assert_has(
        with(&["--out", "new", "--apply"]),
        "--apply is for one file",
    );
}

#[test]
fn a_script_that_cannot_judge_is_refused() {
    let project = Scratch::copy_of("one-line");
    assert_has(
        project.refusal("big.c", &["--interesting", "test -f check.sh"]),
        "holds only the candidate",
    );
    let original =
        shlex::try_join(["grep", "main", project.path("big.c").to_str().unwrap()]).unwrap();
    assert_has(
        project.refusal("big.c", &["--interesting", &original]),
        "nothing shows that it reads it",
    );
}

#[test]
fn the_best_so_far_outlives_a_kill() {
    let project = Scratch::empty();
    project.write("input", "a\nb\nboom\nc\nd\ne\nf\ng\n".repeat(4));
    let script = "sh -c 'grep -q boom input || exit 1; [ $(wc -c <input) -gt 20 ] || { touch \"$SIGN\"; sleep 600; }'";
    let mut command = project.command("input", &["--interesting", script, "--jobs", "1"]);
    command
        .env("SIGN", project.path("sign"))
        .env("REPRISE_CACHE", project.path("cache"));
    let (mut child, started) = (
        command.stderr(Stdio::null()).spawn().unwrap(),
        Instant::now(),
    );
    while !project.path("sign").exists() && started.elapsed() < Duration::from_secs(120) {
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let mut kept = std::fs::read_dir(project.path("cache/best-so-far")).unwrap();
    let best = std::fs::read_to_string(kept.next().unwrap().unwrap().path()).unwrap();
    assert!(
        best.contains("boom") && best.len() < project.read("input").len(),
        "{best}"
    );
}

#[test]
fn what_a_script_leaves_does_not_judge_the_next_candidate() {
    let project = Scratch::empty();
    project.write("input", "a\nboom\nb\n");
    let script = "sh -c 'grep boom input >>found; test -s found'";
    let result = project.reduce("input", &["--interesting", script]);
    assert_eq!(
        (&result["reduced"], &result["warnings"]),
        (&json!("boom"), &json!([]))
    );
}

#[test]
fn a_pipe_cannot_hold_the_best_so_far() {
    let arguments = ["--interesting", "./check.sh", "--out", "/dev/stdout"];
    let message = Scratch::copy_of("one-line").refusal("big.c", &arguments);
    assert_has(message, "is not a plain file");
}
