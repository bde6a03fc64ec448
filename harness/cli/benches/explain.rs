//! `reprise events` against Drain3 on one file, and `reprise explain` on a gigabyte of logs and on a
//! tenth of it. Set `EVENTS_LOG` to time a log of your own.

use std::fs::{self, File};
use std::io::{BufWriter, Result, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use reprise_process::Output;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const EVENT_LINES: usize = 300_000;
const PASSING_LOGS: usize = 9;

fn run(command: &mut Command) -> Result<Output> {
    let output = reprise_process::run(command, None)?;
    assert!(output.success(), "{}", output.stderr_text());
    Ok(output)
}

fn install_drain3() -> Result<PathBuf> {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("drain3");
    if !home.join("bin/python").exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(&home))?;
    }
    run(Command::new(home.join("bin/pip")).args(["install", "--quiet", "drain3==0.9.11"]))?;
    Ok(home.join("bin/python"))
}

/// The recorded passing logs of four servers over and over, with the last digit of each long
/// number drawn anew.
fn write_recordings(path: &Path, random: &mut ChaCha8Rng) -> Result<()> {
    let mut text = Vec::new();
    for server in ["tomcat", "glassfish", "redis", "nginx"] {
        for run in 1..=12 {
            text.extend(fs::read(format!(
                "{REPOSITORY}/subjects/logs/{server}/passing/{run:02}.log"
            ))?);
        }
    }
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

fn events(folder: &Path, random: &mut ChaCha8Rng) -> Result<()> {
    let python = install_drain3()?;
    let own = std::env::var_os("EVENTS_LOG").map(PathBuf::from);
    let log = own.clone().unwrap_or(folder.join("recordings.log"));
    if own.is_none() {
        write_recordings(&log, random)?;
    }
    let lines = fs::read(&log)?
        .iter()
        .filter(|&&byte| byte == b'\n')
        .count();
    println!(
        "\nMining {lines} lines, {} MB; the median of three rounds\n",
        log.metadata()?.len() / 1_000_000
    );
    let tools = [
        "Drain3, raw",
        "Drain3, masked",
        "reprise events --json",
        "reprise events --templates",
    ];
    let mut times = tools.map(|_| Vec::new());
    for _ in 0..3 {
        for (tool, times) in tools.iter().zip(&mut times) {
            let mode = tool.rsplit(' ').next().unwrap_or_default();
            times.push(if tool.starts_with("Drain3") {
                let peer = format!("{REPOSITORY}/harness/explain/python/drain_peer.py");
                let output = run(Command::new(&python).arg(peer).arg(&log).arg(mode))?;
                output
                    .stdout_text()
                    .split(' ')
                    .next()
                    .and_then(|seconds| seconds.parse().ok())
                    .expect("it prints its seconds")
            } else {
                let line = [
                    r#"exec "$0" events "$1" "$2" >/dev/null"#,
                    env!("CARGO_BIN_EXE_reprise"),
                ];
                run(Command::new("sh").arg("-c").args(line).arg(&log).arg(mode))?
                    .elapsed
                    .as_secs_f64()
            });
        }
    }
    let medians = times.map(|mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[1]
    });
    println!("tool                        seconds   lines/s  against the faster Drain3");
    for (tool, seconds) in tools.iter().zip(medians) {
        println!(
            "{tool:<27} {seconds:>7.2} {:>9.0} {:>6.1}",
            lines as f64 / seconds,
            medians[0].min(medians[1]) / seconds
        );
    }
    Ok(())
}

/// Eight threads that serve 20 kinds of request, of six steps each. A failing log skips one step
/// after half of its bytes. Returns the number of lines, and that of the first after the gap.
fn write_service(
    path: &Path,
    bytes: usize,
    fails: bool,
    random: &mut ChaCha8Rng,
) -> Result<[usize; 2]> {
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
    let (mut written, mut lines, mut gap) = (0, 0, 0);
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
        if fails && gap == 0 && written > bytes / 2 && *step == 3 {
            (*step, gap) = (4, lines);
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
    file.flush().map(|()| [lines, gap])
}

fn explain(folder: &Path, random: &mut ChaCha8Rng) -> Result<()> {
    println!("Explaining one log by {PASSING_LOGS} of its size\n");
    println!("     MB     lines  seconds  CPU seconds  peak MB  first interpretation");
    let (good, bad) = (folder.join("good"), folder.join("bad.log"));
    fs::create_dir(&good)?;
    for megabytes in [100, 1000] {
        let bytes = megabytes * 1_000_000 / (PASSING_LOGS + 1);
        let [mut lines, gap] = write_service(&bad, bytes, true, random)?;
        for i in 0..PASSING_LOGS {
            lines += write_service(&good.join(format!("{i}.log")), bytes, false, random)?[0];
        }
        let mut reprise = Command::new(env!("CARGO_BIN_EXE_reprise"));
        let output = run(reprise
            .args(["explain", "--json"])
            .arg(&bad)
            .arg("--passing")
            .arg(&good))?;
        let best = &serde_json::from_str::<serde_json::Value>(&output.stdout_text())?["interpretations"]
            [0];
        assert_eq!(best["type"], "deletion", "the skipped step was not found");
        println!(
            "{megabytes:>7} {lines:>9} {:>8.1} {:>12.1} {:>8}  {} at line {}, injected at {gap}",
            output.elapsed.as_secs_f64(),
            output.usage.cpu.as_secs_f64(),
            output.usage.peak_bytes / 1_000_000,
            best["type"],
            best["lines"][0]
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    let (folder, mut random) = (tempfile::tempdir()?, ChaCha8Rng::seed_from_u64(1));
    // A child's peak memory starts at its parent's, so the part that holds a log comes last.
    explain(folder.path(), &mut random)?;
    events(folder.path(), &mut random)
}
