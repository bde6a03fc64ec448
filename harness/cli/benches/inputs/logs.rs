//! Logs for `events` and `explain`.

use std::fs::{self, File};
use std::io::{BufWriter, Result, Write};
use std::path::Path;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::REPOSITORY;

const EVENT_LINES: usize = 300_000;
const PASSING_LOGS: usize = 9;

/// The recorded passing logs of four servers.
pub fn recordings() -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for server in ["tomcat", "glassfish", "redis", "nginx"] {
        for run in 1..=12 {
            text.extend(fs::read(format!(
                "{REPOSITORY}/subjects/logs/{server}/passing/{run:02}.log"
            ))?);
        }
    }
    Ok(text)
}

/// The logs in `folder`, one after another.
pub fn joined(folder: &Path) -> Result<Vec<u8>> {
    let mut logs: Vec<_> = folder
        .read_dir()?
        .flatten()
        .map(|entry| entry.path())
        .collect();
    logs.retain(|log| log.extension().is_some_and(|extension| extension == "log"));
    logs.sort();
    let mut text = Vec::new();
    for log in logs {
        text.extend(fs::read(log)?.trim_ascii_end().iter().chain(b"\n"));
    }
    Ok(text)
}

/// Writes the lines of `text` over and over, with the last digit of each long number drawn anew.
pub fn write_repeated(text: &[u8], path: &Path) -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut file = BufWriter::new(File::create(path)?);
    for line in text
        .split_inclusive(|&byte| byte == b'\n')
        .cycle()
        .take(EVENT_LINES)
    {
        for piece in line.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            match piece {
                [start @ .., b'0'..=b'9'] if start.len() >= 3 => {
                    file.write_all(&[start, &[random.random_range(b'0'..=b'9')]].concat())?
                }
                _ => file.write_all(piece)?,
            }
        }
    }
    file.flush()
}

/// `bad.log`, and passing logs of its size in `good/`, of so many megabytes in all.
pub fn write_failure(folder: &Path, megabytes: usize) -> Result<()> {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let bytes = megabytes * 1_000_000 / (PASSING_LOGS + 1);
    fs::create_dir_all(folder.join("good"))?;
    write_service(&folder.join("bad.log"), bytes, true, random)?;
    (0..PASSING_LOGS).try_for_each(|i| {
        write_service(&folder.join(format!("good/{i}.log")), bytes, false, random)
    })
}

/// Eight threads that serve 20 kinds of request, of six steps each. A failing log skips one step
/// after half of its bytes.
fn write_service(
    path: &Path,
    bytes: usize,
    mut must_skip: bool,
    random: &mut ChaCha8Rng,
) -> Result<()> {
    const STEPS: [&str; 6] = [
        "Accepted",
        "Authorised",
        "Loaded",
        "Priced",
        "Stored",
        "Answered",
    ];
    const KINDS: [&str; 20] = [
        "Cart", "Order", "Refund", "Invoice", "Coupon", "Review", "Search", "Stock", "Parcel",
        "Label", "User", "Card", "Gift", "List", "Offer", "Price", "Tax", "Rate", "Page", "Feed",
    ];
    let mut file = BufWriter::new(File::create(path)?);
    let mut threads = [(0, STEPS.len(), 0); 8];
    let (mut written, mut lines) = (0, 0);
    while written < bytes || threads.iter().any(|thread| thread.1 < STEPS.len()) {
        let thread = random.random_range(0..threads.len());
        let (kind, step, id) = &mut threads[thread];
        if *step == STEPS.len() {
            if written >= bytes {
                continue;
            }
            (*kind, *step, *id) = (
                random.random_range(0..KINDS.len()),
                0,
                random.random::<u32>(),
            );
        }
        lines += 1;
        if must_skip && written > bytes / 2 && *step == 3 {
            (*step, must_skip) = (4, false);
        }
        let (time, millis) = (lines / 1000, lines % 1000);
        let line = format!(
            "2024-05-01 {:02}:{:02}:{:02},{millis:03} INFO [worker-{thread}] shop.{}Service: {} request {id:08x} after {} ms\n",
            time / 3600 % 24,
            time / 60 % 60,
            time % 60,
            KINDS[*kind],
            STEPS[*step],
            random.random_range(0..500)
        );
        file.write_all(line.as_bytes())?;
        (written, *step) = (written + line.len(), *step + 1);
    }
    file.flush()
}
