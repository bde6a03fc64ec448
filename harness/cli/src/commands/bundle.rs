//! `reprise bundle`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use minijinja::{Environment, context};
use reprise_experiment::bundle::{self, Options};
use reprise_experiment::{Manifest, Results};
use reprise_report::{Layout, Report, file_stem};

use super::report;
use crate::{Exit, output, techniques};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  reprise bundle out/stack --out artefact.tar.gz --anonymous")]
pub struct Args {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A new folder, or an archive if it ends in .tar.gz [default: NAME-bundle.tar.gz]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// A further file or folder that a tool reads, relative to the config
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    /// Strip user names, hosts and paths
    #[arg(long)]
    anonymous: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let name = Manifest::read(&args.folder)?.plan().name().to_owned();
    let out = args
        .out
        .unwrap_or_else(|| format!("{}-bundle.tar.gz", file_stem(&name)).into());
    ensure!(
        !out.exists(),
        "{} exists; choose another place with --out",
        out.display()
    );
    let out = std::path::absolute(&out)?;
    let file_name = out
        .file_name()
        .context("--out needs a name")?
        .to_string_lossy();
    let archive_stem = file_name
        .strip_suffix(".tar.gz")
        .or(file_name.strip_suffix(".tgz"));
    // Beside its place, so that it appears whole or not at all.
    let parent = out.parent().unwrap_or(Path::new("/"));
    let draft = fs::create_dir_all(parent)
        .and_then(|()| tempfile::tempdir_in(parent))
        .with_context(|| parent.display().to_string())?;
    let root_name = file_stem(archive_stem.unwrap_or("bundle"));
    let root = draft.path().join(&root_name);

    let options = Options {
        binary: &std::env::current_exe()?,
        include: &args.include,
        anonymous: args.anonymous,
    };
    let contents = bundle::write(&args.folder, &root, &techniques::all(), &options)?;
    let results = root.join("results");
    let manifest = Manifest::read(&results)?;
    let layout = Layout::read(&report::stored_config(&manifest))?;
    Report::write(
        &results,
        &manifest,
        &Results::read(manifest.plan(), &results)?,
        &layout,
    )?;
    let values = context! { name => file_stem(&name), contents, version => env!("CARGO_PKG_VERSION"), arch => std::env::consts::ARCH };
    fs::write(
        root.join("README.md"),
        Environment::new().render_str(include_str!("../../templates/bundle.md"), values)?,
    )?;

    let mut finished = root;
    if archive_stem.is_some() {
        finished = draft.path().join(".archive");
        let mut tar = Command::new("tar");
        tar.current_dir(draft.path()).args([
            "--owner=0",
            "--group=0",
            "--numeric-owner",
            "-czf",
            ".archive",
            "--",
            &root_name,
        ]);
        let packed = reprise_process::run(&mut tar, None).context("cannot start `tar`")?;
        ensure!(
            packed.success(),
            "`tar` failed: {}",
            packed.stderr_text().trim()
        );
    }
    fs::rename(finished, &out).with_context(|| out.display().to_string())?;

    for file in &contents.not_anonymous {
        output::warning(format!(
            "{} names you or this machine; your own files are copied as they are",
            file.display()
        ));
    }
    if args.json {
        let mut document = serde_json::to_value(&contents)?;
        document["bundle"] = out.to_string_lossy().into();
        output::json(&document)?;
    } else {
        let needs = contents
            .packages
            .iter()
            .map(|package| format!("needs: {package}\n"));
        let lacks = contents
            .left_out
            .iter()
            .map(|data| format!("left out: {data}\n"));
        output::print(&format!(
            "{}\n{}",
            out.display(),
            needs.chain(lacks).collect::<String>()
        ))?;
    }
    Ok(Exit::Done)
}
