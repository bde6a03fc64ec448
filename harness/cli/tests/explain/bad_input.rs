//! Bad input gives a result with a warning, or a message that names the cause.

use crate::desk::{Desk, STEPS, alarms, log};

/// The alarms, given that a warning has `cause`.
fn warns(desk: &Desk, arguments: &str, cause: &str) -> Vec<String> {
    let answer = desk.json(&format!("explain {arguments}"));
    assert!(
        answer["warnings"].to_string().contains(cause),
        "{}",
        answer["warnings"]
    );
    alarms(answer["interpretations"].as_array().unwrap())
}

#[test]
fn empty_and_binary_files_are_refused_or_left_out() {
    let desk = Desk::new();
    desk.write("ok.log", log(&STEPS));
    for (content, cause) in [
        (b"\n \n".to_vec(), "empty"),
        ((0..=255).cycle().take(5000).collect(), "binary"),
        (vec![0; 100], "binary"),
    ] {
        desk.write("odd", &content);
        desk.refuses("explain odd --passing good", cause);
        desk.refuses("explain ok.log --passing odd", cause);
        desk.write("good/odd", &content);
        assert!(warns(&desk, "ok.log --passing good", cause).is_empty());
    }
    desk.refuses("explain missing.log --passing good", "missing.log");
    desk.refuses("explain good --passing good", "folder");
    desk.refuses("explain ok.log --passing good -k 0", "k must be");
}

#[test]
fn stray_bytes_and_a_huge_line_cost_only_their_line() {
    let desk = Desk::new();
    let around = |middle: &[u8]| {
        [
            log(&STEPS[..4]).as_bytes(),
            b"10:00:00 INFO ",
            middle,
            b"\n",
            log(&STEPS[4..]).as_bytes(),
        ]
        .concat()
    };
    desk.write("bad.log", around(b"caf\xe9 \xff"));
    assert_eq!(
        warns(
            &desk,
            "bad.log --passing good",
            "bad.log:5: bytes that are not UTF-8"
        ),
        ["insertion 5-5"]
    );
    desk.write("bad.log", around("é ".repeat(5_000_000).as_bytes()));
    assert_eq!(
        warns(
            &desk,
            "bad.log --passing good",
            "bad.log:5: only the first 64 KiB"
        ),
        ["insertion 5-5"]
    );
}

#[test]
fn doubtful_comparisons_say_so() {
    let desk = Desk::new();
    desk.write("bad.log", log(&STEPS[1..]));
    assert_eq!(
        warns(
            &desk,
            "bad.log --passing good/1.log",
            "only one passing run"
        ),
        ["deletion 1-1"]
    );
    desk.write("good/bad.log", log(&STEPS[1..]));
    assert_eq!(
        warns(
            &desk,
            "good/bad.log --passing good",
            "among the passing logs"
        ),
        ["deletion 1-1"]
    );
    desk.write(
        "other.log",
        "May  1 10:00:00 box sshd[1]: error: no host key\nMay  1 10:00:01 box cron[2]: job done\n",
    );
    for ranking in ["contrast", "ava"] {
        assert!(
            warns(
                &desk,
                &format!("other.log --passing good --ranking {ranking}"),
                "another program"
            )
            .is_empty()
        );
    }
}

#[test]
fn no_log_is_overwritten() {
    let desk = Desk::new();
    desk.write("bad.log", log(&STEPS));
    for output in [
        "--html bad.log",
        "--save-model good/1.log",
        "--dot good/new.dot",
    ] {
        desk.refuses(
            &format!("explain bad.log --passing good {output}"),
            "choose another place",
        );
    }
    assert_eq!(desk.read("bad.log"), log(&STEPS));
}
