//! The trait that a technique implements.

use std::path::{Path, PathBuf};

use reprise_subject::Subject;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Context, Metric, Need, Observations, Outcome, Problem, Rival, Row};

/// Why a trial failed. Its text becomes the `reason` of the trial's row.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// The result of a technique's work.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something that the harness can run many times.
///
/// A value lives as long as its runner process, so it may keep a worker warm between trials. It
/// must not remember results: an outcome may not depend on the trials that ran before it.
pub trait Technique: 'static {
    /// The parameters, with `#[serde(default, deny_unknown_fields)]`.
    ///
    /// Their serialised form enters a trial's identity. So a parameter that a later release adds
    /// has a `skip_serializing_if` for the value that gives the old behaviour.
    type Params: Serialize + DeserializeOwned + JsonSchema;

    /// The name in configs.
    const NAME: &'static str;

    /// Raised whenever the same trial would give another outcome, so that it runs again.
    const REVISION: u32;

    /// The metrics of an outcome, in the order of their columns.
    const METRICS: &'static [Metric];

    /// The tables of observations in an outcome. Configs are checked against them.
    const OBSERVATIONS: &'static [Observations] = &[];

    /// The programs that it runs, each with the argument that prints its version, such as
    /// `("java", "-version")`. A run records the versions, and stops if a program is missing.
    const TOOLS: &'static [(&'static str, &'static str)] = &[];

    /// What `reprise doctor` looks for, and a bundle lists.
    const NEEDS: &'static [Need] = &[];

    /// Whether it only starts an outside tool. Then a subject needs no cases, metrics need not be
    /// declared, and the runner's own CPU time and memory are not counted.
    const EXTERNAL: bool = false;

    /// The names of the values that [`Self::task`] gives. Empty if it cannot score outside tools.
    const TASK: &'static [&'static str] = &[];

    /// Whether it has [`Self::converse`].
    const CONVERSES: bool = false;

    /// Refuses parameters that their type allows but that cannot work, before any trial starts.
    /// The problem's path starts with the parameter's name. Relative paths start at `folder`.
    fn check(&self, _params: &Self::Params, _folder: &Path) -> Result<(), Problem> {
        Ok(())
    }

    /// The files and folders that the parameters name. Their checksums enter a trial's identity.
    fn inputs(&self, _params: &Self::Params, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether a trial with these parameters cannot do without a subject.
    fn needs_subject(&self, _params: &Self::Params) -> bool {
        true
    }

    /// The cases of a subject; each gets its own trials.
    fn cases(&self, subject: &Subject) -> Result<Vec<String>> {
        Ok(subject.cases().to_vec())
    }

    /// Runs one trial.
    fn run(&mut self, params: &Self::Params, context: &Context) -> Result<Outcome>;

    /// What an outside tool needs to work on the trial's case, such as the path of a file. Each
    /// value is a placeholder of its command. `scratch` is empty, and lasts until it is scored.
    fn task(&mut self, _params: &Self::Params, _context: &Context, _scratch: &Path) -> Result<Row> {
        Ok(Row::new())
    }

    /// Scores an outside tool's `answer` to [`Self::task`]: the JSON of this technique's command.
    fn score(
        &mut self,
        _params: &Self::Params,
        _context: &Context,
        _answer: &Value,
    ) -> Result<Outcome> {
        Err(format!("`{}` does not score outside tools", Self::NAME).into())
    }

    /// Runs one trial with `rival` in place of its own search: the same oracle, counts and scorer.
    fn converse(
        &mut self,
        _params: &Self::Params,
        _context: &Context,
        _rival: &mut dyn Rival,
    ) -> Result<Outcome> {
        Err(format!("`{}` holds no conversation", Self::NAME).into())
    }
}
