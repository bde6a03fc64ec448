//! Seeded random logs through the whole crate. `FUZZ_FACTOR` makes the run longer.

use std::path::Path;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Events, Inference, Model, Options, Ranking, Reading};

#[rustfmt::skip]
const PIECES: [&str; 56] = [
    "2024-05-01", "10:00:00,123", "May", "1", "1714557600", "UTC", "+02:00", "INFO", "ERROR:", "warn", "[", "]", "(", ")",
    "<", ">", "[main]", "[db]", "a.b.C", "sshd[7]:", "x:", ":", "-", "|", "=", "\"", "'", "\\", "{", "}", ",", "...",
    "{\"msg\":\"hi\",\"a\":{\"b\":[1]}}", "level=info", "msg=\"a \\\" b\"", "\tat a.B", "Caused by: ", "é", "日本語", "\u{1}",
    "\x1b[31m", "\x1b", "\r", "status=500", "1,234", "deadbeef", "/a/b", "ms", "open", "close", "file", "user7", " ", " ", " ", "\t",
];

pub(crate) fn rounds(usual: u64) -> impl Iterator<Item = ChaCha8Rng> {
    let factor: u64 = std::env::var("FUZZ_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    (0..usual * factor).map(ChaCha8Rng::seed_from_u64)
}

pub(crate) fn odd_line(random: &mut ChaCha8Rng) -> String {
    let gap = *["", " ", " "].choose(random).unwrap();
    let pieces: Vec<_> = (0..random.random_range(0..12))
        .map(|_| *PIECES.choose(random).unwrap())
        .collect();
    pieces.join(gap) + "\n"
}

#[test]
fn any_text_becomes_events_in_the_order_of_its_lines() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for mut random in rounds(300) {
        let text = "plain words ".repeat(100)
            + "\n"
            + &(0..50).map(|_| odd_line(&mut random)).collect::<String>();
        std::fs::write(&file, &text).unwrap();
        let (mut events, mut last, mut count) = (Events::read(file.path(), None).unwrap(), 0, 0);
        let visited = events.for_each(|event| {
            assert!(
                last < event.lines[0] && event.lines[0] <= event.lines[1],
                "{text}"
            );
            assert!(
                event.parameters().all(|parameter| !parameter.is_empty()),
                "{text}"
            );
            (last, count) = (event.lines[1], count + 1);
            Ok(())
        });
        assert!(visited.is_ok() && last <= 51);
        assert_eq!(
            events.templates().map(|(_, count)| count).sum::<usize>(),
            count
        );
    }
}

/// A variation of `lines`: some are dropped, repeated or exchanged.
fn write_variation(path: &Path, lines: &[String], random: &mut ChaCha8Rng) -> usize {
    let mut lines = lines.to_vec();
    for _ in 0..*[0, 1, 2, 10].choose(random).unwrap() {
        let [a, b] = [(); 2].map(|()| random.random_range(0..lines.len()));
        match random.random_range(0..4) {
            0 if lines.len() > 1 => drop(lines.remove(a)),
            1 => lines.insert(a, lines[b].clone()),
            2 => lines[a.min(b)..=a.max(b)].rotate_left(1),
            _ => lines.swap(a, b),
        }
    }
    std::fs::write(path, lines.concat()).unwrap();
    lines.len()
}

#[test]
fn any_logs_give_ranked_interpretations_within_the_failing_one() {
    for mut random in rounds(300) {
        let folder = tempfile::tempdir().unwrap();
        let line = |random: &mut ChaCha8Rng| {
            let [thread, component, word] =
                [3, 3, 12].map(|choices| random.random_range(0..choices));
            let names = [
                "ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "owl", "pig", "ram", "yak",
            ];
            format!(
                "10:00:00 INFO [t-{thread}] {}: {} {}\n",
                names[component],
                names[word],
                random.random_range(0..3)
            )
        };
        let mut lines: Vec<_> = (0..random.random_range(1..15))
            .map(|_| line(&mut random))
            .collect();
        lines.extend_from_within(..);
        let passing: Vec<_> = (0..random.random_range(1..6))
            .map(|i| folder.path().join(i.to_string()))
            .collect();
        for path in &passing {
            let turns = random.random_range(1..4);
            write_variation(path, &vec![lines.clone(); turns].concat(), &mut random);
        }
        let failing = folder.path().join("failing");
        lines.insert(random.random_range(0..lines.len()), line(&mut random));
        let length = write_variation(&failing, &lines, &mut random) as u32;
        let reading = Reading {
            values: random.random(),
            ..Reading::default()
        };
        let model = Model::learn(&passing, &reading).unwrap();
        for ranking in [Ranking::Contrast, Ranking::Ava] {
            let inference = *[Inference::KBehavior, Inference::KTails]
                .choose(&mut random)
                .unwrap();
            let options = Options {
                ranking,
                inference,
                k: random.random_range(1..4),
                per_component: random.random(),
                ..Options::default()
            };
            let explain = || model.explain(&failing, &options).unwrap();
            let (explanation, again) = (explain(), explain());
            assert_eq!(serde_json::json!(explanation), serde_json::json!(again));
            assert!(
                explanation
                    .interpretations
                    .is_sorted_by(|a, b| a.score >= b.score)
            );
            for found in &explanation.interpretations {
                let [first, last] = found.lines;
                assert!(
                    (0.0..=1.0).contains(&found.score)
                        && 1 <= first
                        && first <= last
                        && last <= length,
                    "{found:?}"
                );
            }
            std::fs::copy(&passing[0], folder.path().join("copy")).unwrap();
            let own = model
                .explain(&folder.path().join("copy"), &options)
                .unwrap();
            assert!(
                own.interpretations.is_empty(),
                "a passing run has no anomalies: {own:?}"
            );
        }
    }
}

#[test]
fn only_the_anomalies_of_another_detector_are_interpreted() {
    let folder = tempfile::tempdir().unwrap();
    let [good, bad] = ["good", "bad"].map(|name| folder.path().join(name));
    std::fs::write(&good, "one\ntwo\nthree\nfour\nfive\nsix\nseven\n").unwrap();
    std::fs::write(&bad, "one\nodd\ntwo\nthree\nfour\nsix\nseven\n").unwrap();
    let model = Model::learn(&[good], &Reading::default()).unwrap();
    let found = model
        .interpret(&bad, &[6], &Options::default())
        .unwrap()
        .interpretations;
    assert_eq!(
        (found.len(), &found[0].deleted[..]),
        (1, &["five".to_owned()][..])
    );
}
