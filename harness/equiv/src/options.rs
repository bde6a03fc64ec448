//! What a caller chooses: where the code is, and how to search.

use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the code under study is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants are the languages' names")]
pub enum Language {
    #[default]
    Java,
    Python,
}

/// The code to study. The default is the JDK alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Library {
    /// What it is written in.
    pub language: Language,
    /// For Python, the interpreter. The default is that of `$VIRTUAL_ENV`, or else `python3`.
    pub python: Option<PathBuf>,
    /// Jars and folders of classes; for Python, folders to import from.
    pub class_path: Vec<PathBuf>,
    /// A source file whose public static methods or functions build objects that cannot be built otherwise.
    pub scenarios: Option<PathBuf>,
    /// Whether made-up calls may reach files, processes and the network.
    pub allow_io: bool,
}

impl Library {
    pub(crate) fn interpreter(&self) -> PathBuf {
        let active = std::env::var_os("VIRTUAL_ENV").filter(|it| !it.is_empty());
        let active = active.map(|it| PathBuf::from(it).join("bin/python"));
        self.python
            .clone()
            .or(active)
            .unwrap_or_else(|| "python3".into())
    }
}

/// How candidates are synthesised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Search {
    /// Shortest first, grouping the parts that behave alike.
    #[default]
    Enumerative,
    /// A genetic search, guided by what objects show, with Reprise's own refutation.
    Genetic,
    /// The paper's algorithm alone. Reprise does not try to refute its results, and some are false.
    Sbes,
}

/// How to search for one method's equivalents.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The algorithm.
    pub search: Search,
    /// The work that synthesis may do, in thousands of calls into the code under study.
    /// [`Search::Sbes`] has it for each phase.
    pub budget: u64,
    /// The most calls in a sequence.
    pub max_length: usize,
    /// The search ends once it has this many equivalences.
    pub max_results: usize,
    /// Whether to search for counterexamples. Without them many results are false.
    pub counterexamples: bool,
    /// Whether to keep the scenarios that [`Report::write_junit`](crate::Report::write_junit) and
    /// [`Report::write_pytest`](crate::Report::write_pytest) need.
    pub oracles: bool,
    /// Whether to seek [`Findings::conditional`](crate::Findings::conditional) too.
    pub conditional: bool,
    /// Whether to seek [`Report::suspects`](crate::Report::suspects) too.
    pub suspects: bool,
    /// Fixes all randomness.
    pub seed: u64,
    /// A bound on the wall time, besides the budget.
    pub time_limit: Option<Duration>,
}

impl Options {
    /// The limit on [`Self::max_length`].
    pub(crate) const MOST_LENGTH: usize = 20;
}

impl Default for Options {
    fn default() -> Self {
        Self {
            search: Search::default(),
            budget: 15_000,
            max_length: 5,
            max_results: 40,
            counterexamples: true,
            oracles: false,
            conditional: false,
            suspects: false,
            seed: 1,
            time_limit: None,
        }
    }
}
