//! One sweep under Reprise and under Snakemake, timed by Reprise. The baseline is `xargs`.

use std::path::Path;
use std::process::Command;

const SNAKEMAKE: &str = "snakemake==9.3.0";

fn run(command: &mut Command) -> anyhow::Result<()> {
    anyhow::ensure!(command.status()?.success(), "{command:?} failed");
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let tools = Path::new(env!("CARGO_TARGET_TMPDIR")).join("snakemake");
    if !tools.join("bin/snakemake").exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(&tools))?;
        run(Command::new(tools.join("bin/pip")).args(["install", "--quiet", SNAKEMAKE]))?;
    }
    let (folder, reprise) = (
        tempfile::tempdir()?,
        Path::new(env!("CARGO_BIN_EXE_reprise")),
    );
    for name in ["Snakefile", "compress.sh", "peers.toml", "sweep.toml"] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("benches/snakemake")
            .join(name);
        std::fs::copy(source, folder.path().join(name))?;
    }
    std::os::unix::fs::symlink(reprise, folder.path().join("reprise"))?;
    std::os::unix::fs::symlink(tools.join("bin/snakemake"), folder.path().join("snakemake"))?;
    let mut timing = Command::new(reprise);
    // Cargo's library path would slow the start of every program.
    run(timing
        .args(["run", "peers.toml", "--out", "timings"])
        .current_dir(&folder)
        .env_remove("LD_LIBRARY_PATH"))
}
