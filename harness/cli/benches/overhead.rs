//! What the harness adds to each trial: `reprise run overhead` beside a bare loop that starts the
//! same commands.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 5;

fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// All of a run, from reading the config to writing the page.
fn harness(folder: &Path, jobs: usize) {
    let mut reprise = Command::new(env!("CARGO_BIN_EXE_reprise"));
    reprise.args(["run", "overhead", "--jobs", &jobs.to_string(), "--out"]);
    let output = reprise.arg(folder).output().expect("reprise starts");
    assert!(output.status.success(), "{output:?}");
}

fn seeds(folder: &Path) -> Vec<String> {
    let mut trials = csv::Reader::from_path(folder.join("trials.csv")).expect("the run wrote it");
    let column = trials
        .headers()
        .unwrap()
        .iter()
        .position(|name| name == "seed")
        .unwrap();
    trials
        .records()
        .map(|row| row.unwrap()[column].to_owned())
        .collect()
}

fn bare_loop(seeds: &[String], jobs: usize) {
    std::thread::scope(|scope| {
        for share in seeds.chunks(seeds.len().div_ceil(jobs)) {
            scope.spawn(move || {
                for seed in share {
                    assert!(Command::new("true").arg(seed).status().unwrap().success());
                }
            });
        }
    });
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    // SAFETY: no other thread exists yet. Cargo's library path would slow the start of every program.
    unsafe { std::env::remove_var("LD_LIBRARY_PATH") };
    println!("Harness overhead, median of {ROUNDS} alternating rounds\n");
    println!("jobs  trials  bare loop  reprise run  added to each trial");
    for jobs in [1, 2] {
        let (mut ours, mut bare, mut trials) = (Vec::new(), Vec::new(), 0);
        for _ in 0..ROUNDS {
            let folder = tempfile::tempdir().expect("a scratch folder");
            ours.push(seconds(|| harness(folder.path(), jobs)));
            let seeds = seeds(folder.path());
            bare.push(seconds(|| bare_loop(&seeds, jobs)));
            trials = seeds.len();
        }
        let (ours, bare) = (median(ours), median(bare));
        let added = (ours - bare) * 1000.0 / trials as f64;
        println!("{jobs:>4}  {trials:>6}  {bare:>7.2} s  {ours:>9.2} s  {added:>16.2} ms");
    }
}
