use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const PROGRAM: &str = "/* é */ #include <a.h>\nstruct p { int x, y; };\nstatic int twice(int value) { return value * 2; }\nint main(void) {\n    for (int i = 0; i < 10; i++) {\n        if (i) puts(\"a ü b\"); else total += twice(i) / 0;\n    }\n}\n";

fn shrunk(
    file: &str,
    text: &str,
    jobs: usize,
    wanted: &(dyn Fn(&[u8]) -> bool + Sync),
) -> (Vec<u8>, usize) {
    let mut shrinker = Shrinker::new(Draft::of_file(file, text.as_bytes()));
    let open = || Ok(Box::new(|text: &[u8]| Ok(wanted(text))) as Judge);
    let ended = shrinker.run(jobs, &open, Deadline::after(None), &mut |_, _, _| Ok(()));
    ended.unwrap();
    (shrinker.draft.text(), shrinker.evaluations)
}

/// Wants an arbitrary share of the texts that have a division: the worst case for any memory.
fn arbitrary(seed: u64, text: &[u8]) -> bool {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((seed, text));
    text == PROGRAM.as_bytes() || (text.contains(&b'/') && hash % 100 < 2 + seed)
}

#[test]
fn the_result_is_wanted_stays_text_and_has_no_character_to_spare() {
    for (seed, file) in (0..24).zip(["a.c", "a.py", "a.json", "a.txt"].iter().cycle()) {
        let (result, _) = shrunk(file, PROGRAM, 1, &|text| arbitrary(seed, text));
        assert!(arbitrary(seed, &result));
        let result = String::from_utf8(result).unwrap();
        for (at, _) in result.char_indices() {
            let mut shorter = result.clone();
            shorter.remove(at);
            assert!(!arbitrary(seed, shorter.as_bytes()), "{result}");
        }
    }
}

#[test]
fn neither_the_jobs_nor_their_timing_change_anything() {
    let calls = AtomicU64::new(0);
    for seed in 0..6 {
        let unsteady = |text: &[u8]| {
            std::thread::sleep(Duration::from_micros(calls.fetch_add(1, Relaxed) % 7 * 50));
            arbitrary(seed, text)
        };
        let alone = shrunk("a.c", PROGRAM, 1, &|text| arbitrary(seed, text));
        for jobs in [2, 5] {
            assert_eq!(shrunk("a.c", PROGRAM, jobs, &unsteady), alone);
        }
    }
}

#[test]
fn two_words_in_a_megabyte_take_few_runs() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let mut lines =
        Vec::from_iter((0..50_000).map(|_| format!("line {}\n", random.random::<u64>())));
    lines[random.random_range(0..20_000)] += "AB\n";
    lines[random.random_range(20_000..50_000)] += "CD\n";
    let has = |text: &[u8], word: &str| str::from_utf8(text).unwrap().contains(word);
    let (result, runs) = shrunk("log", &lines.concat(), 1, &|text| {
        has(text, "AB") && has(text, "CD")
    });
    assert_eq!(result, b"ABCD");
    assert!(runs < 200, "{runs}");
}
