//! Which words are parameters, and which a sentence shows.

use serde_json::json;

use crate::desk::{Desk, alarms, fixture, log};

#[test]
fn a_value_of_several_words_is_one_parameter() {
    let (desk, names) = (Desk::new(), fixture("logs/long-names.log"));
    assert_eq!(
        desk.templates(&names),
        ["gate Unknown account <*> from <*>"]
    );
    let events = desk.events(&names, &["parameters"]);
    assert_eq!(events[4], json!([["guest", "10.0.3.62"]]));
    assert_eq!(events[10], json!([["night batch job", "10.0.8.166"]]));

    let passing = std::fs::read_to_string(&names).unwrap();
    for (words, is_new) in [("early shift lead", false), ("guest was locked", true)] {
        desk.write("bad.log", passing.replacen("backup", words, 1));
        let all = desk.explain(&format!("bad.log --passing {names}"));
        assert_eq!(!alarms(&all).is_empty(), is_new, "{words}: {all:?}");
    }
}

#[test]
fn a_message_that_goes_on_is_no_value() {
    let desk = Desk::new();
    let rests = ["ann", "bob", "eve", "joe", "ann failed", "bob not found"];
    desk.write(
        "a.log",
        log(&rests.map(|rest| format!("Looking for {rest}"))),
    );
    assert_eq!(desk.templates("a.log").len(), 3);
}

#[test]
fn a_word_that_names_a_state_is_no_parameter() {
    let desk = Desk::new();
    let states = [
        "created", "started", "stopped", "deleted", "paused", "resumed",
    ];
    assert_eq!(
        desk.templates(&fixture("logs/state-words.log")),
        states.map(|state| format!("compute.manager [guest <*>] machine {state} (state change)"))
    );
    for message in [
        "The link is #",
        "Link seen state=#",
        "Link turned '#' today",
    ] {
        for (words, count) in [("up down idle failed", 4), ("ahmed jared ann bob", 1)] {
            let messages: Vec<_> = words
                .split(' ')
                .map(|word| message.replace('#', word))
                .collect();
            desk.write("a.log", log(&messages));
            assert_eq!(desk.templates("a.log").len(), count, "{messages:?}");
        }
    }
}

#[test]
fn a_sentence_shows_the_word_that_differs() {
    let (desk, home) = (Desk::new(), fixture("logs/long-lines"));
    let sentence = |arguments: &str| {
        desk.explain(arguments)[0]["sentence"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let said = sentence(&format!("{home}/failing.log --passing {home}/passing"));
    assert!(
        said.contains(" FAILED” happened instead of") && said.ends_with(" PASSED”."),
        "{said}"
    );

    let filler = "some words that go on and on ".repeat(5);
    let [usual, odd] = ["granted", "withheld"].map(|word| format!("{filler}{word} {filler}"));
    desk.write("good.log", log(&["Begin", &usual, "End"]));
    for messages in [
        vec!["Begin", &odd, "End"],
        vec!["Begin", &usual, "End", &odd],
    ] {
        desk.write("bad.log", log(&messages));
        let said = sentence("bad.log --passing good.log");
        assert!(said.contains("withheld") && said.len() < 260, "{said}");
    }
}
