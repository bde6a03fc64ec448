//! Logs as programs write them.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::desk::{Desk, STEPS, alarms, log};

fn events(desk: &Desk, arguments: &str, field: &str) -> Value {
    let all = desk.json(&format!("events {arguments}"));
    all["events"]
        .as_array()
        .unwrap()
        .iter()
        .map(|event| event[field].clone())
        .collect()
}

#[test]
fn every_format_gives_the_same_events() {
    let desk = Desk::new();
    let formats = [
        "2024-05-01 10:00:00,123 INFO [main] shop: MESSAGE\r\n",
        "May  1 10:00:00 box shop[77]: MESSAGE\n",
        "{\"ts\":\"2024-05-01T10:00:00Z\",\"level\":\"info\",\"logger\":\"shop\",\"msg\":\"MESSAGE\"}\n",
        "time=2024-05-01T10:00:00Z level=info component=shop msg=\"MESSAGE\"\n",
        "\x1b[2m10:00:00\x1b[0m \x1b[32mINFO\x1b[0m shop: MESSAGE\n\n",
        "May 01, 2024 10:00:00\u{202f}AM shop run\nINFO: MESSAGE\n",
    ];
    for format in formats {
        let messages = ["Took 1,200 ms for /a/b", "Idle again", "Took 7 ms for /c/d"];
        desk.write(
            "a.log",
            messages
                .map(|message| format.replace("MESSAGE", message))
                .concat(),
        );
        assert_eq!(
            events(&desk, "a.log", "event"),
            json!([1, 2, 1]),
            "{format}"
        );
        assert_eq!(
            events(&desk, "a.log", "template")[0],
            "Took <*> ms for <*>",
            "{format}"
        );
        assert_eq!(
            events(&desk, "a.log", "parameters"),
            json!([["1,200", "/a/b"], [], ["7", "/c/d"]]),
            "{format}"
        );
    }
}

#[test]
fn each_event_of_a_long_log_keeps_its_own_values() {
    let desk = Desk::new();
    let values = |i: usize| {
        [
            format!("/a\\{}", i * i),
            format!("{:x}7", i * 0x9e37_79b9),
            format!("é\u{1}{i}"),
        ]
    };
    let message = |i| {
        let [path, id, odd] = values(i);
        let odd = if i % 2 == 0 {
            odd
        } else {
            "\"ann\"".to_owned()
        };
        format!("Sent {path} as {id} to {odd} today")
    };
    desk.write("a.log", log(&(1..=3000).map(message).collect::<Vec<_>>()));
    let expected = (1..=3000).map(|i| {
        let [path, id, odd] = values(i);
        json!([path, id, if i % 2 == 0 { &odd } else { "ann" }])
    });
    assert_eq!(
        events(&desk, "a.log", "parameters"),
        expected.collect::<Value>()
    );
    assert_eq!(events(&desk, "a.log", "lines")[2999], json!([3000, 3000]));
}

#[test]
fn two_fields_with_one_role_do_not_run_together() {
    let desk = Desk::new();
    desk.write(
        "a.log",
        "date=2024-05-01 time=10:00:00 level=error severity=ERROR thread=main tid=7 msg=Broke\n",
    );
    assert_eq!(
        ["time", "level", "thread", "template"]
            .map(|field| events(&desk, "a.log", field)[0].clone()),
        ["2024-05-01 10:00:00", "error", "main", "Broke"]
    );
}

#[test]
fn a_stack_trace_belongs_to_its_line() {
    let desk = Desk::new();
    let java = "java.lang.IllegalStateException: no\n\tat a.B.c(B.java:3)\nCaused by: java.io.IOException\n\t... 3 more\n";
    let python = "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    run()\nValueError: no\n";
    for trace in [java, python] {
        desk.write(
            "a.log",
            log(&["Request broke"]) + trace + &log(&["Going on"]),
        );
        assert_eq!(events(&desk, "a.log", "lines"), json!([[1, 5], [6, 6]]));
    }
}

#[test]
fn a_format_names_the_parts() {
    let desk = Desk::new();
    desk.write("a.log", "alpha~db~opened\nmore\nbeta~db~opened\n");
    let arguments = r"a.log --format '^(?<thread>\w+)~(?<component>\w+)~(?<message>.*)'";
    assert_eq!(
        events(&desk, arguments, "template"),
        json!(["opened", "opened"])
    );
    assert_eq!(events(&desk, arguments, "thread"), json!(["alpha", "beta"]));
    assert_eq!(events(&desk, arguments, "lines"), json!([[1, 2], [3, 3]]));
    desk.refuses("events a.log --format '(.*)'", "names no part");
    desk.refuses(
        "events a.log --format '(?<message>'",
        "not a regular expression",
    );
    desk.refuses(
        "events a.log --format '^x(?<message>.*)'",
        "no line matches",
    );
}

#[test]
fn a_zero_at_the_end_of_a_line_changes_no_event() {
    let desk = Desk::new();
    let line = "May  1 10:00:00 box shop[77]: Took 7 ms";
    let earlier = format!("{line}\n").repeat(500);
    desk.write("a.log", format!("{earlier}{line}\0\n{line} \0 \r\n"));
    assert_eq!(
        events(&desk, "a.log", "template"),
        json!(vec!["Took <*> ms"; 502])
    );
}

#[test]
fn gzip_utf_16_and_pipes_are_read() {
    let desk = Desk::new();
    let text = log(&[&STEPS[..4], &STEPS[5..]].concat());
    desk.write(
        "wide.log",
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    desk.write("packed", &text);
    assert!(
        Command::new("gzip")
            .arg(desk.path("packed"))
            .arg(desk.path("good/1.log"))
            .status()
            .unwrap()
            .success()
    );
    for name in ["wide.log", "packed.gz"] {
        assert_eq!(
            alarms(&desk.explain(&format!("{name} --passing good"))),
            ["deletion 5-5"]
        );
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_reprise"));
    let mut child = command
        .args(["explain", "-", "--passing"])
        .arg(desk.path("good"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
    assert!(
        String::from_utf8(child.wait_with_output().unwrap().stdout)
            .unwrap()
            .contains("5 | 2024-05-01 10:00:04")
    );
}

#[test]
fn one_file_is_split_at_a_start_or_by_a_session() {
    let desk = Desk::new();
    desk.write("all.log", log(&STEPS.repeat(4)));
    desk.write("bad.log", log(&[&STEPS[..], &STEPS[..5]].concat()));
    let answer =
        desk.json("explain bad.log --passing all.log --split '(Reading|Loading) the settings'");
    assert_eq!(answer["passing_runs"], 4);
    assert_eq!(
        alarms(answer["interpretations"].as_array().unwrap()),
        ["early-termination 17-17"]
    );

    let sessions = |ids: &[u32]| {
        STEPS
            .iter()
            .flat_map(|step| ids.iter().map(move |id| format!("{step} job={id}")))
            .collect::<Vec<_>>()
    };
    desk.write("all.log", log(&sessions(&[1, 2, 3])));
    let mut bad = sessions(&[8, 9]);
    bad.remove(4);
    desk.write("bad.log", log(&bad));
    for split in [r"job=(?<session>\d+)", r"job=(\d+)"] {
        assert_eq!(
            alarms(&desk.explain(&format!("bad.log --passing all.log --split '{split}'"))),
            ["deletion 6-6"]
        );
    }
}
