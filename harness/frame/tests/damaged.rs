//! Damaged tables are read or refused, and never end the program. `FUZZ_FACTOR` lengthens the run.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use reprise_frame::{Cell, Column, Frame, Wanted, read_rows};

const COLUMNS: [Wanted; 2] = [Wanted::required(&["name"]), Wanted::optional(&["count"])];

/// Some of the files must be read, and some refused.
fn try_each(file_name: &str, contents: impl Iterator<Item = Vec<u8>>) {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut outcomes) = (folder.path().join(file_name), [0; 2]);
    for bytes in contents {
        std::fs::write(&path, bytes).unwrap();
        let read = read_rows(&path, &COLUMNS, |row| {
            row.name(0).and(row.amount(1)).map(drop)
        });
        outcomes[usize::from(read.is_err())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn text_with_random_scraps() {
    let scraps = [
        ",", ";", "\t", "\"", "\r", "\n", "\0", "%", "é", "\u{feff}", "\u{a0}", "-", ".", "1e999",
        "'", " ", "name",
    ];
    let factor: u64 = std::env::var("FUZZ_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    let damaged = |seed| {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        let mut bytes = b"A title\nname;count\n\"a;b\";1.234,5\nc;12 %\n".to_vec();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..bytes.len());
            match random.random_range(0..4) {
                0 => bytes[at] = random.random(),
                1 => bytes.truncate(at + 1),
                _ => drop(bytes.splice(at..at, scraps.choose(&mut random).unwrap().bytes())),
            }
        }
        bytes
    };
    try_each("a.csv", (0..3000 * factor).map(damaged));
}

#[test]
fn parquet_cut_short_or_with_one_byte_inverted() {
    let (mut frame, mut clean) = (Frame::default(), Vec::new());
    frame.insert(
        "name",
        Column::new(
            (0..40)
                .map(|i| format!("t{}", i % 7).as_str().into())
                .collect(),
        ),
    );
    frame.insert("count", Column::new((0..40).map(Cell::Int).collect()));
    frame.write_parquet(&mut clean).unwrap();
    let damaged = |at: usize| {
        [
            clean[..at].to_vec(),
            [&clean[..at], &[!clean[at]], &clean[at + 1..]].concat(),
        ]
    };
    try_each("a.parquet", (0..clean.len()).flat_map(damaged));
}
