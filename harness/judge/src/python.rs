//! The judge for Python, which draws its inputs with Hypothesis from a subject's own strategies.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use reprise_process::End;
use serde::Deserialize;
use serde_json::json;

use crate::{Claim, Error, Result, Ruling};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/python");
const HYPOTHESIS: &str = "hypothesis==6.179.0";
/// A backstop: the work is bounded by counting.
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// A method of a Python class, or a function of a module.
#[derive(Debug, Clone)]
pub struct PythonMethod {
    /// The folders from which it is imported, if the `python3` on the PATH does not have it.
    pub import_path: Vec<PathBuf>,
    /// The import path of the class or module.
    pub subject: String,
    /// Such as `insert(p0,p1)`.
    pub signature: String,
    /// The file with the strategies for its inputs. Only rulings need one.
    pub strategies: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Answer {
    rulings: Vec<Ruling>,
    keys: Vec<BTreeSet<String>>,
}

impl PythonMethod {
    /// A ruling for each claim, in their order.
    pub fn judge(&self, claims: &[Claim]) -> Result<Vec<Ruling>> {
        match claims {
            [] => Ok(Vec::new()),
            _ => Ok(self.ask(claims, &[])?.rulings),
        }
    }

    /// For each body, the members by which it is known.
    pub fn keys(&self, bodies: &[&str]) -> Result<Vec<BTreeSet<String>>> {
        Ok(self.ask(&[], bodies)?.keys)
    }

    fn ask(&self, claims: &[Claim], keys_of: &[&str]) -> Result<Answer> {
        let scratch = tempfile::tempdir()?;
        SOURCES.extract(scratch.path())?;
        let request = json!({
            "subject": self.subject, "method": self.signature, "strategies": self.strategies,
            "claims": claims, "keys_of": keys_of,
        });
        fs::write(scratch.path().join("request.json"), request.to_string())?;
        let mut path = [&[scratch.path().to_owned()], &self.import_path[..]].concat();
        if !claims.is_empty() {
            path.push(reprise_subject::cached("judge", HYPOTHESIS, install)?);
        }
        let mut python = Command::new("python3");
        python
            .current_dir(scratch.path())
            .env("PYTHONDONTWRITEBYTECODE", "1");
        python.env(
            "PYTHONPATH",
            std::env::join_paths(path).map_err(std::io::Error::other)?,
        );
        run(python.args(["-m", "reprise_judge", "request.json", "answer.json"]))?;
        let answer = fs::read(scratch.path().join("answer.json"))?;
        serde_json::from_slice(&answer).map_err(|error| Error::Python(error.to_string()))
    }
}

fn install(folder: &Path) -> Result<()> {
    let mut pip = Command::new("python3");
    run(pip
        .args(["-m", "pip", "install", "--quiet", HYPOTHESIS, "--target"])
        .arg(folder))
}

fn run(command: &mut Command) -> Result<()> {
    match reprise_process::run(command, Some(TIME_LIMIT))? {
        output if output.end == End::Interrupted => Err(Error::Interrupted),
        output if output.success() => Ok(()),
        output => Err(Error::Python(output.stderr_text().trim().to_owned())),
    }
}
