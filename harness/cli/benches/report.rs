//! `reprise report` on a million trials, and on a tenth of them. The baseline only parses the journal.
//!
//! The first records are from a real run. Running the rest would take a quarter of an hour, so they
//! are copies with other values, under the identities that the plan gives.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use rand::{Rng, SeedableRng};
use reprise_experiment::Manifest;
use serde_json::Value;

type Result<T = ()> = anyhow::Result<T>;

const CONFIG: &str = r#"
name = "large"
technique = "command"
params.run = ["echo", '{{"size": 1, "score": 0.5, "kind": "plain"}}']
sweep = { level = { from = 1, to = 10 }, mode = ["a", "b", "c", "d"] }
table = [
  { by = "level", pivot = "mode", total = "All", columns = [{ mean = "score", interval = true }, { median = "size" }] },
  { significance = "score", between = "mode" },
]
figure = [
  { kind = "box", x = "level", y = "size", series = "mode" },
  { kind = "line", x = "level", y = "score", series = "mode" },
]
"#;
const CONFIGURATIONS: usize = 40;

fn reprise(folder: &Path, arguments: &[&str]) -> Result<reprise_process::Output> {
    let output = reprise_process::run(
        Command::new(env!("CARGO_BIN_EXE_reprise"))
            .args(arguments)
            .current_dir(folder),
        None,
    )?;
    anyhow::ensure!(output.success(), "{}", output.stderr_text());
    Ok(output)
}

fn fill(folder: &Path, trials: usize) -> Result {
    fs::write(folder.join("large.toml"), CONFIG)?;
    reprise(folder, &["run", "large.toml", "--out", "out"])?;
    let path = folder.join("out/journal/manifest.json");
    let mut manifest: Value = serde_json::from_slice(&fs::read(&path)?)?;
    manifest["plan"]["repetitions"] = (trials / CONFIGURATIONS).into();
    fs::write(path, manifest.to_string())?;
    let real = fs::read_to_string(folder.join("out/journal/000001.jsonl"))?;
    let [header, record] = [0, 1].map(|line| real.lines().nth(line).unwrap_or_default());
    let mut record: Value = serde_json::from_str(record)?;
    let mut journal = BufWriter::new(File::create(folder.join("out/journal/000002.jsonl"))?);
    writeln!(journal, "{header}")?;
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for trial in Manifest::read(&folder.join("out"))?.plan().trials() {
        record["trial"] = trial.id.into();
        record["seconds"] = (f64::from(random.random_range(500..90_000)) / 1e6).into();
        record["outcome"]["metrics"]["size"] = random.random_range(1..100_000).into();
        record["outcome"]["metrics"]["score"] = random.random::<f64>().into();
        writeln!(journal, "{record}")?;
    }
    Ok(journal.flush()?)
}

fn main() -> Result {
    // A child's peak memory starts at its parent's, so another process writes the journal.
    if let Some(trials) = std::env::var_os("FILL_TRIALS") {
        return fill(Path::new("."), trials.to_string_lossy().parse()?);
    }
    println!("   trials  parsing alone  reprise report     MB");
    for trials in [100_000, 1_000_000] {
        let folder = tempfile::tempdir()?;
        let mut filler = Command::new(std::env::current_exe()?);
        anyhow::ensure!(
            filler
                .env("FILL_TRIALS", trials.to_string())
                .current_dir(&folder)
                .status()?
                .success()
        );
        let started = Instant::now();
        for line in
            BufReader::new(File::open(folder.path().join("out/journal/000002.jsonl"))?).lines()
        {
            serde_json::from_str::<Value>(&line?)?;
        }
        let parsing = started.elapsed().as_secs_f64();
        let output = reprise(folder.path(), &["report", "out"])?;
        anyhow::ensure!(output.stderr_text().contains(&format!("{trials} done")));
        let (seconds, megabytes) = (
            output.elapsed.as_secs_f64(),
            output.usage.peak_bytes / 1_000_000,
        );
        println!("{trials:>9}  {parsing:>11.1} s  {seconds:>12.1} s  {megabytes:>5}");
    }
    Ok(())
}
