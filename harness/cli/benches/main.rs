//! The benchmarks. Each is an experiment, `NAME/bench.toml`, that Reprise runs and times beside a
//! peer or a baseline. This program only lays out a folder with its inputs and its peers.
//!
//! The arguments name the benchmarks to run; with none, all do. `$DATA` is as for `make reproduce`.

mod inputs;
mod peers;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::inputs::{journal, logs, long_files, long_tests, suite};

const REPRISE: &str = env!("CARGO_BIN_EXE_reprise");
const BENCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");
const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Fills a benchmark's folder, and may add to the `reprise run` that will start in it.
type Prepare = fn(&Path, &mut Command) -> Result<()>;

const BENCHMARKS: [(&str, Prepare); 15] = [
    ("overhead", |_, _| Ok(())),
    ("conversation", |folder, _| {
        let tests: String = (1..=20_000).map(|i| format!("t{i},all\n")).collect();
        fs::create_dir(folder.join("suite"))?;
        fs::write(
            folder.join("suite/tests.csv"),
            format!("test,partition\n{tests}"),
        )?;
        Ok(fs::write(
            folder.join("suite/faults.csv"),
            "fault,test\nf,t20000\n",
        )?)
    }),
    ("snakemake", |folder, _| {
        Ok(symlink(
            peers::python("snakemake==9.3.0")?,
            folder.join("peer"),
        )?)
    }),
    ("report", |folder, _| {
        let write = |trials: usize| {
            journal::write(
                &folder.join("large.toml"),
                &folder.join(trials.to_string()),
                trials,
            )
        };
        [100_000, 1_000_000].into_iter().try_for_each(write)
    }),
    ("equiv", |_, _| Ok(())),
    ("adapt", |_, run| {
        run.args(["--jobs", "1"]);
        Ok(())
    }),
    ("adapt-long", |folder, run| {
        run.args(["--jobs", "1"]);
        Ok([2000, 20_000]
            .into_iter()
            .try_for_each(|lines| long_files::write(folder, lines))?)
    }),
    ("reduce", |_, run| {
        run.args(["--jobs", "1"]).env("PEERS", peers::reducers()?);
        Ok(())
    }),
    ("reduce-inputs", |_, run| {
        run.args(["--jobs", "1"])
            .env("SHRINKRAY", peers::shrinkray()?);
        Ok(())
    }),
    ("reduce-long", |folder, _| {
        Ok([500, 1000, 2000]
            .into_iter()
            .try_for_each(|size| long_tests::write(folder, size))?)
    }),
    ("reduce-warm", |_, run| {
        run.args(["--jobs", "1"])
            .env("TOOLCHAINS", peers::toolchains()?);
        Ok(())
    }),
    ("allocate", |folder, _| Ok(suite::write(folder)?)),
    ("covrel", |folder, run| {
        // A download would be timed too.
        run.env("GIT_ALLOW_PROTOCOL", "file");
        if let Some(sir) = outside_data("sir") {
            symlink(sir, folder.join("sir"))?;
            run.args(["--set", "params.more=['--set', 'params.data=sir']"]);
        }
        Ok(())
    }),
    ("events", |folder, run| {
        logs::write_repeated(
            &logs::recordings()?,
            &folder.join("recordings-repeated.log"),
        )?;
        if let Some(loghub) = outside_data("loghub") {
            let lines = logs::joined(&loghub)?;
            logs::write_repeated(&lines, &folder.join("loghub-repeated.log"))?;
            fs::write(folder.join("loghub.log"), lines)?;
            run.args([
                "--set",
                "sweep.log=['recordings-repeated', 'loghub-repeated', 'loghub']",
            ]);
        }
        Ok(symlink(
            peers::python("drain3==0.9.11")?,
            folder.join("peer"),
        )?)
    }),
    ("explain", |folder, _| {
        let write =
            |megabytes: usize| logs::write_failure(&folder.join(megabytes.to_string()), megabytes);
        Ok([100, 1000].into_iter().try_for_each(write)?)
    }),
];

fn outside_data(name: &str) -> Option<PathBuf> {
    let data = std::env::var_os("DATA").filter(|data| !data.is_empty())?;
    Path::new(REPOSITORY)
        .join(data)
        .join(name)
        .canonicalize()
        .ok()
}

fn succeed(command: &mut Command) -> Result<()> {
    let output = reprise_process::run(command, None)?;
    ensure!(output.success(), "{command:?}: {}", output.stderr_text());
    Ok(())
}

/// Whether all its trials succeeded.
fn run(name: &str, prepare: Prepare) -> Result<bool> {
    let folder = tempfile::tempdir()?;
    succeed(
        Command::new("cp")
            .arg("-RL")
            .arg(format!("{BENCHES}/{name}/."))
            .arg(folder.path()),
    )?;
    symlink(REPRISE, folder.path().join("reprise"))?;
    // Resuming would show the times of an earlier build.
    let out = Path::new(REPOSITORY)
        .canonicalize()?
        .join("out/bench")
        .join(name);
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }
    let mut run = Command::new(REPRISE);
    run.args(["run", "bench.toml", "--fair-timing", "--out"])
        .arg(out)
        .current_dir(&folder);
    // Cargo's library path would slow the start of every program.
    run.env_remove("LD_LIBRARY_PATH");
    prepare(folder.path(), &mut run)?;
    Ok(run.status()?.success())
}

fn main() -> Result<()> {
    let names = BENCHMARKS.map(|(name, _)| name);
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    for name in &wanted {
        ensure!(
            names.contains(&name.as_str()),
            reprise_document::unknown("benchmark", name, names)
        );
    }
    let _scratch = reprise_process::own_scratch()?;
    let mut failed = Vec::new();
    for (name, prepare) in BENCHMARKS {
        if (wanted.is_empty() || wanted.iter().any(|one| one == name)) && !run(name, prepare)? {
            failed.push(name);
        }
    }
    ensure!(
        failed.is_empty(),
        "these had failures: {}",
        failed.join(", ")
    );
    Ok(())
}
