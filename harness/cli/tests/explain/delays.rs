//! Steps that take too long.

use crate::desk::{Desk, STEPS, alarms, fixture};

/// A line for each second, thread and message.
fn timed(mut lines: Vec<(usize, &str, &str)>) -> String {
    lines.sort_by_key(|line| line.0);
    let line = |(second, thread, message): (usize, &str, &str)| {
        format!(
            "10:{:02}:{:02} INFO [{thread}] shop.Server: {message}\n",
            second / 60,
            second % 60
        )
    };
    lines.into_iter().map(line).collect()
}

/// `STEPS` a second apart, but for a pause before the fifth.
fn steps(pause: usize) -> Vec<(usize, &'static str, &'static str)> {
    let step = |(i, message)| (i + if i < 4 { 0 } else { pause }, "main", message);
    STEPS.into_iter().enumerate().map(step).collect()
}

#[test]
fn a_stall_is_a_delay_by_logs_and_by_their_model() {
    let (desk, home) = (Desk::new(), fixture("logs/stall"));
    let all = desk.explain(&format!(
        "{home}/failing.log --passing {home}/passing --save-model m.json"
    ));
    assert_eq!((alarms(&all), all.len()), (vec!["delay 3-3".to_owned()], 1));
    let sentence = all[0]["sentence"].as_str().unwrap();
    assert!(
        sentence.contains("database open” came after a pause of 30 s"),
        "{sentence}"
    );
    assert_eq!(
        desk.explain(&format!("{home}/failing.log --model m.json")),
        all
    );
}

#[test]
fn a_pause_like_that_of_one_passing_run_is_no_delay() {
    let desk = Desk::new();
    desk.write("good/1.log", timed(steps(20)));
    for (pause, expected) in [(60, vec![]), (600, vec!["delay 5-5"])] {
        desk.write("bad.log", timed(steps(pause)));
        assert_eq!(alarms(&desk.explain("bad.log --passing good")), expected);
    }
}

#[test]
fn one_thread_may_stall_while_another_writes() {
    let desk = Desk::new();
    let run = |pause| {
        let beats = (0..80).map(|second| (second, "timer-1", "Heartbeat"));
        timed(steps(pause).into_iter().chain(beats).collect())
    };
    (1..=4).for_each(|i| desk.write(&format!("good/{i}.log"), run(i % 2)));
    desk.write("bad.log", run(60));
    let all = desk.explain("bad.log --passing good");
    assert!(
        all.iter()
            .any(|found| found["type"] == "delay" && found["lines"][0] == 69),
        "{all:?}"
    );
}

#[test]
fn a_delay_after_an_error_is_its_effect() {
    let desk = Desk::new();
    let mut lines = steps(60);
    lines.insert(2, (1, "main", "Cannot reach the server"));
    desk.write("bad.log", timed(lines));
    let all = desk.explain("bad.log --passing good");
    assert_eq!(alarms(&all), ["insertion 3-3"]);
    assert!(
        all[1]["type"] == "delay" && all[1]["effect_of"] == 1,
        "{all:?}"
    );
}
