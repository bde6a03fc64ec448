//! The seven patterns, in plain runs, in loops and among threads.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::desk::{Desk, STEPS, alarms, gist, log, repository};

type Change = fn(&mut Vec<&'static str>);

const CHANGES: [(&str, Change); 7] = [
    ("deletion 3-3", |steps| drop(steps.drain(2..4))),
    ("insertion 5-5", |steps| {
        steps.insert(4, "Consulting the oracle")
    }),
    ("replacement 5-5", |steps| {
        steps[4] = "Consulting the oracle"
    }),
    ("early-termination 6-6", |steps| steps.truncate(6)),
    ("anticipation 2-2", |steps| steps[1..7].rotate_right(1)),
    ("postponement 7-8", |steps| steps[1..8].rotate_left(2)),
    ("swap 2-8", |steps| steps.swap(1, 7)),
];

#[test]
fn both_rankings_name_each_pattern() {
    let desk = Desk::new();
    for (expected, change) in CHANGES {
        let mut steps = STEPS.to_vec();
        change(&mut steps);
        desk.write("bad.log", log(&steps));
        assert_eq!(alarms(&desk.explain("bad.log --passing good")), [expected]);
        for inference in ["k-behavior", "k-tails"] {
            let all = desk.explain(&format!(
                "bad.log --passing good --ranking ava --inference {inference}"
            ));
            assert_eq!(
                (gist(&all[0]), &all[0]["score"]),
                (expected.to_owned(), &json!(1.0))
            );
        }
    }
}

#[test]
fn an_interpretation_names_its_events_and_both_places() {
    let desk = Desk::new();
    let mut steps = STEPS;
    steps[3] = "Skipping a beat";
    desk.write("bad.log", log(&steps));
    let best = &desk.explain("bad.log --passing good")[0];
    let lists = ["deleted", "inserted", "replaced", "replacing"].map(|name| best[name].clone());
    assert_eq!(
        json!(lists),
        json!([[], [], ["Warming caches"], ["Skipping a beat"]])
    );
    assert_eq!(best["component"], "shop.Server");
    assert_eq!(
        best["passing"],
        json!({"file": "good/1.log", "lines": [4, 4]})
    );
    let text = "1. “Skipping a beat” happened instead of “Warming caches”.
   replacement, score 0.88; bad.log:4, compare good/1.log:4
   4 | 2024-05-01 10:00:03,123 INFO [main] shop.Server: Skipping a beat
";
    assert_eq!(desk.text("explain bad.log --passing good"), text);
    desk.write("bad.log", log(&STEPS));
    assert!(
        desk.text("explain bad.log --passing good")
            .starts_with("No anomalies")
    );
}

#[test]
fn early_noise_hides_no_later_cause_and_effects_follow_theirs() {
    let desk = Desk::new();
    let mut steps = STEPS.to_vec();
    steps.remove(9);
    steps.insert(1, "A new version is available");
    desk.write("bad.log", log(&steps));
    assert_eq!(
        alarms(&desk.explain("bad.log --passing good")),
        ["deletion 11-11", "insertion 2-2"]
    );

    desk.write(
        "bad.log",
        log(&STEPS[..2]) + "2024-05-01 10:00:03,000 ERROR [main] shop.Server: Disk is full\n",
    );
    let all = desk.explain("bad.log --passing good");
    assert_eq!(alarms(&all), ["insertion 3-3"]);
    assert_eq!(
        (gist(&all[1]), &all[1]["effect_of"]),
        ("early-termination 3-3".to_owned(), &json!(1))
    );
}

#[test]
fn the_papers_default_factory_is_set_too_late() {
    let home = repository("subjects/logs/ava-example");
    let all = Desk::new().explain(&format!(
        "{home}/failing/late-factory.log --passing {home}/passing"
    ));
    assert_eq!(alarms(&all), ["postponement 10-11"]);
    assert_eq!(
        all[0]["inserted"],
        json!(["Setting JspRuntimeContext", "Setting default factory"])
    );
}

/// Three workers that go through `STEPS` some times each. `label` names a worker in its lines.
fn workers(seed: u64, label: fn(usize) -> String, change: Option<Change>) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut queues: Vec<_> = (0..3)
        .map(|_| STEPS.repeat(random.random_range(4..9)))
        .collect();
    if let Some(change) = change {
        let mut steps = STEPS.to_vec();
        change(&mut steps);
        queues[0].splice(12..12, steps);
    }
    let mut text = String::new();
    while queues.iter().any(|queue| !queue.is_empty()) {
        let worker = random.random_range(0..3);
        if !queues[worker].is_empty() {
            text += &format!(
                "10:00:00 INFO {}{}\n",
                label(worker),
                queues[worker].remove(0)
            );
        }
    }
    text
}

#[test]
fn interleaving_is_no_anomaly_and_hides_none() {
    let labels: [fn(usize) -> String; 2] =
        [|worker| format!("[worker-{worker}] "), |_| String::new()];
    for (label, patterns) in labels.into_iter().zip([&[0, 1, 2, 4, 5, 6][..], &[0]]) {
        let desk = Desk::new();
        (0..8).for_each(|seed| desk.write(&format!("busy/{seed}.log"), workers(seed, label, None)));
        desk.write("other.log", workers(8, label, None));
        assert!(alarms(&desk.explain("other.log --passing busy")).is_empty());
        for &pattern in patterns {
            let (expected, change) = CHANGES[pattern];
            desk.write("bad.log", workers(9, label, Some(change)));
            let best = &desk.explain("bad.log --passing busy")[0];
            assert_eq!(
                best["type"],
                expected.split(' ').next().unwrap(),
                "{best:#}"
            );
        }
    }
}

#[test]
fn a_move_is_found_whole_where_it_passes_or_takes_along_events_of_a_loop() {
    let desk = Desk::new();
    let run = |requests: usize| {
        [
            &STEPS[..7],
            &["Got a request", "Sent the page"].repeat(requests),
            &STEPS[7..],
        ]
        .concat()
    };
    (3..9).for_each(|requests| desk.write(&format!("busy/{requests}.log"), log(&run(requests))));
    let changes: [(&str, Change); 3] = [
        ("anticipation 4-5", |steps| steps[3..9].rotate_right(2)),
        ("postponement 21-22", |steps| steps[15..22].rotate_left(2)),
        ("swap 6-13", |steps| {
            (5..7).for_each(|at| steps.swap(at, at + 6))
        }),
    ];
    for (expected, change) in changes {
        let mut steps = run(5);
        change(&mut steps);
        desk.write("bad.log", log(&steps));
        assert_eq!(alarms(&desk.explain("bad.log --passing busy")), [expected]);
    }
    desk.write("other.log", log(&run(10)));
    assert!(desk.explain("other.log --passing busy").is_empty());
}

#[test]
fn a_value_that_should_recur_is_checked_on_request() {
    let desk = Desk::new();
    let files = |first: u32, closed: u32| {
        log(&(first..first + 6)
            .flat_map(|file| {
                [
                    format!("Volume 1 opened file {file}"),
                    format!(
                        "Volume 1 closed file {}",
                        if file == 903 { closed } else { file }
                    ),
                ]
            })
            .collect::<Vec<_>>())
    };
    (1..5).for_each(|i| desk.write(&format!("files/{i}.log"), files(i * 100, 0)));
    desk.write("bad.log", files(900, 77));
    assert!(desk.explain("bad.log --passing files").is_empty());
    for ranking in ["contrast", "ava"] {
        assert_eq!(
            alarms(&desk.explain(&format!(
                "bad.log --passing files --values --ranking {ranking}"
            ))),
            ["replacement 8-8"]
        );
    }
}

#[test]
fn a_model_for_each_component_ignores_the_order_between_them() {
    let desk = Desk::new();
    desk.write(
        "a.log",
        "[db] opening\n[db] opened\n[web] binding\n[web] bound\n",
    );
    desk.write("b.log", "[web] binding\n[db] opening\n[web] bound\n");
    let all = desk.explain("b.log --passing a.log --ranking ava --per-component");
    assert_eq!(
        (alarms(&all), &all[0]["component"]),
        (vec!["deletion 3-3".to_owned()], &json!("db"))
    );
}

#[test]
fn the_only_difference_from_a_single_run_is_the_best_guess() {
    let desk = Desk::new();
    let mut steps = ["auth", "mail", "shop", "news", "blog", "wiki"]
        .map(|name| format!("Loading the module {name} now"))
        .to_vec();
    desk.write("one.log", log(&steps));
    steps.remove(3);
    desk.write("bad.log", log(&steps));
    assert_eq!(
        gist(&desk.explain("bad.log --passing one.log")[0]),
        "deletion 4-4"
    );
}

#[test]
fn steps_that_differ_in_one_word_are_different_events() {
    let desk = Desk::new();
    let verbs = [
        "Accepted", "Checked", "Loaded", "Priced", "Stored", "Answered",
    ];
    let requests = |count: usize| {
        (0..count)
            .flat_map(|id| verbs.map(|verb| format!("{verb} the request {id}")))
            .collect::<Vec<_>>()
    };
    (3..7).for_each(|count| desk.write(&format!("busy/{count}.log"), log(&requests(count))));
    let mut bad = requests(5);
    bad.remove(15);
    desk.write("bad.log", log(&bad));
    assert_eq!(
        alarms(&desk.explain("bad.log --passing busy")),
        ["deletion 16-16"]
    );
}
