//! The findings for a class as one document, which can be saved and checked again after an upgrade.

use std::path::Path;

use reprise_document::{read_stored, save_file};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::findings::{Findings, Verdict};
use crate::options::Library;
use crate::session::Session;
use crate::{check, junit};

const FORMAT: u32 = 1;

/// The findings for the methods of one class.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    format: u32,
    /// The name of the class.
    pub class: String,
    /// One for each method.
    pub methods: Vec<Findings>,
}

/// What has become of a saved equivalence.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Recheck {
    /// The method's signature.
    pub method: String,
    /// The saved body.
    pub body: String,
    /// The saved verdict.
    pub was: Verdict,
    /// The verdict now; none if the method has gone or the body no longer compiles.
    pub verdict: Option<Verdict>,
    /// Whether the saved verdict no longer stands.
    pub broken: bool,
    /// As [`Check::counterexample`](crate::Check::counterexample).
    pub counterexample: Option<String>,
    /// Why there is no verdict, or an inconclusive one.
    pub reason: Option<String>,
}

impl Report {
    /// A report of these findings.
    pub fn new(class: &str, methods: Vec<Findings>) -> Self {
        Self {
            format: FORMAT,
            class: class.to_owned(),
            methods,
        }
    }

    /// Reads what [`Self::save`] wrote.
    pub fn load(path: &Path) -> Result<Self> {
        Ok(read_stored(path, "file of equivalences", FORMAT)?)
    }

    /// Writes the report as JSON. An existing file is replaced whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        save_file(path, |file| Ok(serde_json::to_writer_pretty(file, self)?))
            .map_err(Error::file(path))
    }

    /// Writes a JUnit 5 class for each method that has equivalences, and returns how many tests
    /// they hold. It needs findings made with [`Options::oracles`](crate::Options::oracles).
    pub fn write_junit(&self, library: &Library, folder: &Path) -> Result<usize> {
        junit::write(self, library, folder)
    }
}

pub(crate) fn recheck(
    session: &Session,
    class: &str,
    saved: &Findings,
    seed: u64,
) -> Result<Vec<Recheck>> {
    let bodies: Vec<_> = saved
        .equivalences
        .iter()
        .map(|equivalence| equivalence.body.as_str())
        .collect();
    let checks = match session.target(class, &saved.method) {
        Err(Error::Method(gone)) => bodies
            .iter()
            .map(|_| Err(Error::Method(gone.clone())))
            .collect(),
        target => check::check(session, &target?, &bodies, seed)?,
    };
    let compare = |(saved_one, check): (&crate::Equivalence, Result<crate::Check>)| {
        let (verdict, counterexample, reason) = match check {
            Ok(check) => (Some(check.verdict), check.counterexample, check.reason),
            Err(error) => (None, None, Some(error.to_string())),
        };
        let was = saved_one.verdict;
        let broken = verdict != Some(was) && verdict != Some(Verdict::Equivalent);
        Recheck {
            method: saved.method.clone(),
            body: saved_one.body.clone(),
            was,
            verdict,
            broken,
            counterexample,
            reason,
        }
    };
    Ok(saved.equivalences.iter().zip(checks).map(compare).collect())
}
