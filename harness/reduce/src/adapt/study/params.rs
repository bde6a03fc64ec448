//! What a config and a subject's manifest say about a trial.

use std::path::PathBuf;

use indexmap::IndexMap;
use reprise_trial::{Problem, Seed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Cutoff, Formula, Heuristic, Options, Remove, Strategy};

/// The parameters of `technique = "adapt"`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// Which statements to try.
    pub(super) heuristic: Heuristic,
    /// The ranking of `adfl`.
    pub(super) formula: Formula,
    /// Where `adfl` stops in its ranking: `guard`, or a percentage such as `10%`.
    #[schemars(with = "String")]
    pub(super) cutoff: Cutoff,
    /// The search.
    pub(super) search: Strategy,
    /// What to remove.
    pub(super) remove: Remove,
    /// Bounds the search, such as `90s`.
    pub(super) time_limit: Option<String>,
    /// Gives every candidate a real build and a fresh process.
    pub(super) plain: bool,
    /// Sacrifices a random percentage of the tests, in place of those that the subject names.
    pub(super) labelled_percent: Option<u8>,
    /// Hides this percentage of the other tests from the search, to see how many break.
    pub(super) held_out_percent: u8,
    /// A table of `class`, `percent`, `draw` and `test` to take labels from, in place of chance.
    pub(super) draws: Option<PathBuf>,
    /// Which draw of that table to take.
    pub(super) draw: Option<u32>,
    /// Adds the tests that the subject lists under `written_tests`.
    pub(super) written_tests: bool,
    /// Adds this many random regression tests of the subject's `generate` class.
    pub(super) generated_tests: u32,
    /// Also runs the full search, untimed, and scores against it.
    pub(super) against_full_search: bool,
}

impl Params {
    pub(super) fn options(&self, seed: Seed) -> Result<Options, Problem> {
        let time_limit = self
            .time_limit
            .as_deref()
            .map(humantime::parse_duration)
            .transpose();
        Ok(Options {
            heuristic: self.heuristic,
            formula: self.formula,
            cutoff: self.cutoff,
            search: self.search,
            remove: self.remove,
            time_limit: time_limit
                .map_err(|_| Problem::new(&["time_limit"], "write a duration like 90s or 20m"))?,
            plain: self.plain,
            // The paper's measures know only the tests that pass.
            ignore_set_aside: true,
            seed: seed.get(),
        })
    }
}

/// A manifest's table `[technique.adapt]`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    /// The project's folder within the subject.
    pub project: PathBuf,
    pub cases: IndexMap<String, Case>,
}

/// What to adapt in a subject. Paths of data are relative to the manifest.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Case {
    pub targets: Vec<PathBuf>,
    pub tests: Vec<String>,
    pub test_command: Option<String>,
    pub sacrifice: Vec<String>,
    /// A table of `file`, `line` and `role`: the true removals.
    pub truth: Option<String>,
    /// The role of the statements that use the resource.
    pub consuming_role: Option<String>,
    /// A Java program that prints the bytes of heap that it holds.
    pub workload: Option<String>,
    /// Files of data, by their path in the project.
    pub written_tests: IndexMap<PathBuf, String>,
    pub generate: Option<Generate>,
}

/// A class to generate tests for.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Generate {
    /// Its binary name.
    pub class: String,
    /// The folder of test sources.
    pub folder: PathBuf,
    /// Methods of the sacrificed feature, which a retained test must not call.
    pub avoid: Vec<String>,
}
