//! Logs as collectors leave them, and fields between bars or commas.

use serde_json::{Value, json};

use crate::desk::{Desk, alarms, fixture};

/// Each puts a line of the program `shop` into its wrapper.
const WRAPPERS: [fn(&str) -> String; 11] = [
    |line| {
        json!({"log": format!("{line}\n"), "stream": "stderr", "time": "2024-05-01T10:00:00.1Z"})
            .to_string()
    },
    |line| format!("2024-05-01T10:00:00.123456789+02:00 stderr F {line}"),
    |line| format!("2024-05-01T10:00:00.123456789Z {line}"),
    |line| journal(line.into(), "6"),
    |line| journal(format!("\x1b[31m{line}").into_bytes().into(), "6"),
    |line| format!("2024-05-01T10:00:00.1234567Z {line}"),
    |line| format!("test (linux)\tRun the tests\t\u{feff}2024-05-01T10:00:00.1234567Z {line}"),
    |line| format!("<30>May  1 10:00:00 web-1.example.com shop[42]: {line}"),
    |line| {
        format!(
            "May  1 10:00:00 10.0.0.7 shop: {}",
            line.replace('\t', "#011")
        )
    },
    |line| format!("2024-05-01T10:00:00.123456+02:00 web1 shop[42]: {line}"),
    |line| {
        format!(
            "<30>1 2024-05-01T10:00:00Z web1 shop 42 ID7 [a b=\"\\] c\"][d e=\"f\"] \u{feff}{line}"
        )
    },
];

fn journal(message: Value, priority: &str) -> String {
    let entry = json!({
        "__CURSOR": "s=739a;i=4ece7", "__REALTIME_TIMESTAMP": "1714557600123456", "_HOSTNAME": "web1",
        "PRIORITY": priority, "SYSLOG_IDENTIFIER": "shop", "_PID": "42", "MESSAGE": message,
    });
    entry.to_string()
}

/// Some fields of each event of these lines.
fn read(desk: &Desk, lines: &[String], fields: &[&str]) -> Value {
    desk.write("a.log", lines.join("\n") + "\n");
    desk.events("a.log", fields)
}

#[test]
fn a_wrapper_changes_no_event() {
    let desk = Desk::new();
    let lines = [
        "Starting up",
        "10:00:00 ERROR [main] shop.Server: Request broke",
        "java.lang.IllegalStateException: no",
        "\tat a.B.c(B.java:3)",
        "Caused by: java.io.IOException",
        r#"{"level":"warn","msg":"Trying again"}"#,
        "Traceback (most recent call last):",
        "  File \"a.py\", line 1, in <module>",
        "",
        "    run()",
        "ValueError: no",
        "level=debug msg=\"Took 7 ms\"",
    ];
    for wrap in WRAPPERS {
        let lines = lines.map(wrap);
        let mut events = read(&desk, &lines, &["lines", "template", "level"]);
        // Only some wrappers have a level of their own.
        let first_level = events[0][2].take();
        assert!(first_level.is_null() || first_level == "info");
        let expected = json!([
            [[1, 1], "Starting up", null],
            [[2, 5], "Request broke", "ERROR"],
            [[6, 11], "Trying again", "warn"],
            [[12, 12], "Took <*> ms", "debug"],
        ]);
        assert_eq!(events, expected, "{}", lines[0]);
    }
}

#[test]
fn a_wrapper_gives_its_level_and_program() {
    let lines = [
        journal("Broke\n\tat a.B.c(B.java:3)".into(), "3"),
        "<12>May  1 10:00:00 shop[42]: Low stock".to_owned(),
        "<165>1 - - - - - - Odd".to_owned(),
        "2024-05-01T10:00:00.1234567Z ##[group]Run make".to_owned(),
        "2024-05-01T10:00:00.1234567Z ##[endgroup]".to_owned(),
        "2024-05-01T10:00:00.1234567Z ##[error]Process completed".to_owned(),
    ];
    let fields = ["level", "component", "thread", "template"];
    let expected = json!([
        ["error", "shop", "42", "Broke"],
        ["warning", "shop", "42", "Low stock"],
        ["notice", null, null, "Odd"],
        [null, null, null, "Run make"],
        ["error", null, null, "Process completed"],
    ]);
    assert_eq!(read(&Desk::new(), &lines, &fields), expected);
}

#[test]
fn a_known_host_is_dropped_where_the_tag_is_odd() {
    let lines = [
        "2024-05-01T10:00:00+0000 web.example.com kernel: Booting",
        "2024-05-01T10:00:00+0000 web.example.com sudo: Granted",
        "May  1 10:00:00 web.example.com last message repeated",
        "2024-05-01T10:00:00+0000 opening file: none",
    ];
    let expected = json!([
        ["kernel", "Booting"],
        ["sudo", "Granted"],
        [null, "last message repeated"],
        [null, "opening file: none"],
    ]);
    assert_eq!(
        read(
            &Desk::new(),
            &lines.map(String::from),
            &["component", "template"]
        ),
        expected
    );
}

#[test]
fn the_parts_of_a_cut_line_are_joined() {
    let long = format!(
        r#"{{"msg":"Sent","level":"info","pid":"{}"#,
        "7".repeat(16 << 10)
    );
    let docker =
        |log: &str| json!({"log": log, "stream": "stdout", "time": "10:00:00"}).to_string();
    let cri = |rest: &str| format!("2024-05-01T10:00:00Z stdout {rest}");
    let lines = [
        docker(&long),
        docker("\"}\n"),
        cri("P Conn"),
        cri("F ected"),
        cri("P Cut"),
    ];
    assert_eq!(
        read(&Desk::new(), &lines, &["lines", "template"]),
        json!([[[1, 2], "Sent"], [[3, 4], "Connected"], [[5, 5], "Cut"]])
    );
}

#[test]
fn a_wrapped_failure_is_found_on_another_host() {
    let desk = Desk::new();
    for case in ["syslog-hosts", "rfc-5424", "cri", "docker"] {
        let home = fixture(&format!("logs/{case}"));
        let answer = desk.json(&format!(
            "explain {home}/failing.log --passing {home}/passing"
        ));
        let all = answer["interpretations"].as_array().unwrap();
        assert_eq!(alarms(all), ["replacement 3-3"], "{case}");
        assert_eq!(answer["warnings"], json!([]), "{case}");
        let level = (case != "syslog-hosts").then_some("error");
        assert_eq!(
            desk.events(&format!("{home}/failing.log"), &["level", "template"])[2],
            json!([level, "Connection refused"])
        );
    }
}

#[test]
fn models_that_know_the_wrapped_messages_still_fit() {
    let desk = Desk::new();
    let (failing, model) = (
        fixture("logs/docker/failing.log"),
        fixture("model-1-docker.json"),
    );
    for arguments in [
        format!("{model} --save-model again.json"),
        "again.json".to_owned(),
    ] {
        let all = desk.explain(&format!("{failing} --model {arguments}"));
        assert_eq!(alarms(&all), ["replacement 3-3"]);
    }
    desk.write("a.log", "10:00:00|INFO|LOGIN|ann|ok\n");
    for event in ["ok", "LOGIN|<*>|ok"] {
        let transitions = format!("transitions = [['a', '{event}', 'b']]");
        desk.write(
            "s.toml",
            format!("start = 'a'\naccept = ['b']\n{transitions}"),
        );
        assert!(desk.explain("a.log --model s.toml").is_empty(), "{event}");
    }
}

#[test]
fn fields_between_bars_or_commas_are_kept() {
    let desk = Desk::new();
    let bars = std::fs::read_to_string(fixture("logs/bars.log")).unwrap();
    // Parameters with only a comma between them are shown as one.
    for (separator, values) in [("|", "<*>|<*>"), (" | ", "<*> | <*>"), (",", "<*>")] {
        desk.write("a.log", bars.replace('|', separator));
        let templates = ["LOGOUT", "LOGIN"].map(|action| [action, values, "ok"].join(separator));
        assert_eq!(desk.templates("a.log"), templates);
        assert_eq!(
            desk.events("a.log", &["level", "thread", "parameters"])[1],
            json!(["INFO", null, ["admin", "10.0.0.1"]])
        );
    }
    let lines = [
        "10:00:00|INFO|main|a.b.Shop|ann|Signed in",
        "10:00:00,INFO,LOGIN,ann,7,access denied: locked",
        "10:00:00,123,10.0.0.1,sent",
    ];
    let expected = json!([
        ["10:00:00", "main", "a.b.Shop", "ann|Signed in"],
        [
            "10:00:00",
            null,
            null,
            "LOGIN,ann,<*>,access denied: locked"
        ],
        ["10:00:00,123", null, null, "<*>,sent"],
    ]);
    let fields = ["time", "thread", "component", "template"];
    assert_eq!(read(&desk, &lines.map(String::from), &fields), expected);
}
