//! `--emit-junit` under the real JUnit, and `--save` with `--recheck`.

use std::process::Command;

use serde_json::Value;

use crate::shell::{Shell, assert_has, fixture};

const CONSOLE: &str = "org.junit.platform:junit-platform-console-standalone:1.14.2";

#[test]
fn oracles_pass_as_written_and_fail_on_a_faulty_release() {
    let shell = Shell::with(&["shop"]);
    shell.equiv("shop.Cart --classpath shop --method count() --method addAll(String...) --method add(String) --emit-junit tests");
    shell.equiv("java.util.Stack --method pop() --method add(int,Object) --emit-junit tests");
    let junit = reprise_subject::maven_class_path(CONSOLE)
        .unwrap()
        .remove(0)
        .display()
        .to_string();
    shell.javac(&shell.path("tests"), &format!("{junit}:shop"), "classes");
    let run = |library: &str| {
        let mut java = Command::new("java");
        java.args([
            "-jar",
            &junit,
            "execute",
            "--scan-classpath",
            "classes",
            "--disable-ansi-colors",
            "-cp",
        ]);
        let output = java
            .arg(format!("classes:{library}"))
            .current_dir(shell.path(""))
            .output()
            .unwrap();
        (
            output.status.success(),
            String::from_utf8(output.stdout).unwrap(),
        )
    };
    let (passed, log) = run("shop");
    assert!(passed, "{log}");
    assert_has(&log, "agreesViaSizeRemove");
    assert_has(&log, "CartCountTest");

    let sound = std::fs::read_to_string(fixture("shop/Cart.java")).unwrap();
    std::fs::create_dir(shell.path("source")).unwrap();
    std::fs::write(
        shell.path("source/Cart.java"),
        sound.replace("return items.size();", "return Math.min(2, items.size());"),
    )
    .unwrap();
    shell.javac(&shell.path("source"), "", "faulty");
    let (passed, log) = run("faulty");
    assert!(!passed);
    assert_has(&log, "the result is 2 after the method, but ");
}

#[test]
fn a_recheck_shows_what_an_upgrade_broke() {
    let shell = Shell::with(&["shop", "shop2"]);
    // Saved in format 1, which every later release must open.
    let saved = fixture("saved-1.json").display().to_string();
    shell.expect(0, &["equiv", "--recheck", &saved, "--classpath", "shop"]);
    let ran = shell.expect(
        1,
        &[
            "equiv",
            "--recheck",
            &saved,
            "--classpath",
            "shop2",
            "--json",
        ],
    );
    let answer: Value = serde_json::from_str(&ran.stdout).unwrap();
    let fate = |body: &str| {
        answer["equivalences"]
            .as_array()
            .unwrap()
            .iter()
            .find(|one| one["body"] == body)
            .unwrap()
    };
    assert_eq!(fate("return self.view().size();")["verdict"], "spurious");
    assert_has(
        fate("return self.snapshot().size();")["reason"]
            .as_str()
            .unwrap(),
        "does not compile",
    );
}

#[test]
fn a_file_of_another_kind_or_a_later_format_is_refused() {
    let shell = Shell::with(&[]);
    for (content, message) in [
        (r#"{"format": 2}"#, "it needs a newer Reprise"),
        ("\n[1", "saved.json:2: this is not a file"),
    ] {
        std::fs::write(shell.path("saved.json"), content).unwrap();
        assert_has(
            &shell
                .expect(2, &["equiv", "--recheck", "saved.json"])
                .stderr,
            message,
        );
    }
}
