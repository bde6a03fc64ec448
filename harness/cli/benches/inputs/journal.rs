//! A results folder of any size. Its first records are from a real run. Running a million would
//! take a quarter of an hour, so the rest are copies with other values, under the plan's identities.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use rand::{Rng, SeedableRng};
use reprise_experiment::Manifest;
use serde_json::Value;

use crate::{REPRISE, succeed};

/// Makes the results of `config` in `folder`, with so many trials.
pub fn write(config: &Path, folder: &Path, trials: usize) -> anyhow::Result<()> {
    succeed(
        Command::new(REPRISE)
            .arg("run")
            .arg(config)
            .arg("--out")
            .arg(folder),
    )?;
    let configurations = Manifest::read(folder)?.plan().trial_count();
    let path = folder.join("journal/manifest.json");
    let mut manifest: Value = serde_json::from_slice(&fs::read(&path)?)?;
    manifest["plan"]["repetitions"] = (trials / configurations).into();
    fs::write(path, manifest.to_string())?;
    let real = fs::read_to_string(folder.join("journal/000001.jsonl"))?;
    let [header, record] = [0, 1].map(|line| real.lines().nth(line).unwrap_or_default());
    let mut record: Value = serde_json::from_str(record)?;
    let mut journal = BufWriter::new(File::create(folder.join("journal/000002.jsonl"))?);
    writeln!(journal, "{header}")?;
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for trial in Manifest::read(folder)?.plan().trials() {
        record["trial"] = trial.id.into();
        record["seconds"] = (f64::from(random.random_range(500..90_000)) / 1e6).into();
        record["outcome"]["metrics"]["size"] = random.random_range(1..100_000).into();
        record["outcome"]["metrics"]["score"] = random.random::<f64>().into();
        writeln!(journal, "{record}")?;
    }
    Ok(journal.flush()?)
}
