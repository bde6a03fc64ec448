//! The findings for a class as one document, which can be saved and checked again after an upgrade.

use std::collections::HashMap;
use std::path::Path;

use reprise_document::{read_stored, save_file};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::findings::{Check, Findings, Suspect, Verdict};
use crate::options::{Language, Library};
use crate::{junit, python};

const FORMAT: u32 = 1;
const AGAIN: f64 = 0.4;

/// The findings for the methods of one class.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    format: u32,
    /// The name of the class.
    pub class: String,
    /// What it is written in.
    #[serde(default)]
    pub language: Language,
    /// One for each method.
    pub methods: Vec<Findings>,
    /// The likeliest fault first; none if they were not sought.
    #[serde(default)]
    pub suspects: Option<Vec<Suspect>>,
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
            language: Language::default(),
            methods,
            suspects: None,
        }
    }

    /// Fills [`Self::suspects`] from findings made with [`Options::suspects`](crate::Options::suspects).
    /// One fault often shows in all overloads, so each further suspect of a name counts for less.
    pub fn rank_suspects(&mut self) {
        let mut all = Vec::from_iter(self.methods.iter().flat_map(|it| it.suspects.clone()));
        let by_odds = |a: &Suspect, b: &Suspect| b.odds.total_cmp(&a.odds);
        all.sort_by(by_odds);
        let (mut names, mut laws) = (HashMap::new(), HashMap::new());
        for suspect in &mut all {
            let name = suspect.method.split('(').next().map(str::to_owned);
            suspect.odds *= *names
                .entry(name)
                .and_modify(|it| *it *= AGAIN)
                .or_insert(1.0);
            if suspect.law.is_some() {
                suspect.odds *= *laws
                    .entry(suspect.law.clone())
                    .and_modify(|it| *it *= AGAIN.sqrt())
                    .or_insert(1.0);
            }
        }
        all.sort_by(by_odds);
        self.suspects = Some(all);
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

    /// As [`Self::write_junit`], for Python and pytest.
    pub fn write_pytest(&self, library: &Library, folder: &Path) -> Result<usize> {
        python::write_oracles(self, library.scenarios.as_deref(), folder)
    }
}

/// `check` judges bodies as equivalents of the saved method.
pub(crate) fn recheck(
    saved: &Findings,
    check: impl FnOnce(&[&str]) -> Result<Vec<Result<Check>>>,
) -> Result<Vec<Recheck>> {
    let bodies: Vec<_> = saved
        .equivalences
        .iter()
        .map(|equivalence| equivalence.body.as_str())
        .collect();
    let checks = match check(&bodies) {
        Err(Error::Method(gone)) => bodies
            .iter()
            .map(|_| Err(Error::Method(gone.clone())))
            .collect(),
        checks => checks?,
    };
    let compare = |(saved_one, check): (&crate::Equivalence, Result<Check>)| {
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
