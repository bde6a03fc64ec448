//! Saved, drawn and written models.

use crate::desk::{Desk, STEPS, alarms, fixture, log, repository};

#[test]
fn a_saved_model_gives_the_answer_of_its_logs() {
    let (desk, home) = (Desk::new(), repository("subjects/logs/tomcat"));
    for ranking in ["contrast", "ava"] {
        let failing = format!("{home}/failing/missing-class.log --ranking {ranking}");
        let direct = desk.explain(&format!(
            "{failing} --passing {home}/passing --save-model m.json"
        ));
        assert!(!direct.is_empty());
        assert_eq!(desk.explain(&format!("{failing} --model m.json")), direct);
    }
}

#[test]
fn format_1_opens_and_newer_or_damaged_models_do_not() {
    let desk = Desk::new();
    let saved = std::fs::read_to_string(fixture("model-1.json")).unwrap();
    desk.write("m.json", &saved);
    desk.write("bad.log", log(&STEPS[..7]));
    let all = desk.explain("bad.log --model m.json");
    assert_eq!(
        (alarms(&all), all.len()),
        (vec!["early-termination 7-7".to_owned()], 1)
    );
    let damaged = [
        (
            saved.replace("\"format\":1", "\"format\":2"),
            "it needs a newer Reprise",
        ),
        (
            "{\"format\": 2, \"other\": 1}".to_owned(),
            "it needs a newer Reprise",
        ),
        (
            "format = 2\nother = 1".to_owned(),
            "it needs a newer Reprise",
        ),
        (saved.replace("\"file\":0", "\"file\":9"), "damaged"),
        (saved[..200].to_owned(), "not a saved model"),
    ];
    for (text, cause) in damaged {
        desk.write("m.json", text);
        desk.refuses("explain bad.log --model m.json", cause);
    }
}

#[test]
fn a_specification_is_a_model() {
    let desk = Desk::new();
    let specification = std::fs::read_to_string(fixture("specification-1.toml")).unwrap();
    desk.write("s.toml", &specification);
    desk.write(
        "ok.log",
        log(&[
            "Listening on port 1",
            "Heartbeat 7",
            "Request from ann",
            "Replied",
            "Stopped",
        ]),
    );
    assert!(desk.explain("ok.log --model s.toml").is_empty());
    desk.write(
        "bad.log",
        log(&["Listening on port 1", "Request from ann", "Stopped"]),
    );
    for ranking in ["contrast", "ava"] {
        let all = desk.explain(&format!("bad.log --model s.toml --ranking {ranking}"));
        assert_eq!(
            (alarms(&all), &all[0]["deleted"][0]),
            (vec!["deletion 3-3".to_owned()], &"Replied".into())
        );
    }
    desk.write(
        "s.toml",
        specification.replace("accept = [\"down\"]", "accept = [\"dawn\"]"),
    );
    desk.refuses(
        "explain ok.log --model s.toml",
        "s.toml:3: no transition has the state `dawn`",
    );
}

#[test]
fn a_drawing_keeps_text_as_text() {
    let desk = Desk::new();
    desk.write("a.log", "Say \"hi\" to \\N & me\nDone\n");
    desk.text("explain a.log --passing a.log --dot m.dot");
    let dot = desk.read("m.dot");
    assert!(
        dot.contains(r#"s0_0 -> s0_1 [label="Say \"hi\" to \\N &amp; me"];"#),
        "{dot}"
    );
    assert!(dot.contains("s0_2 [shape=doublecircle"), "{dot}");
}
