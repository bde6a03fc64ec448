//! The keys of a config. Their comments are what an editor shows.

use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use indexmap::IndexMap;
use reprise_trial::Row;
use schemars::JsonSchema;
use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::slurm;
use crate::values::Values;

/// An experiment.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Keys {
    /// The version of this format.
    #[serde(rename = "format")]
    _format: Option<u64>,
    /// A results folder holds one experiment, known by this name.
    pub name: String,
    /// Shown on the page.
    #[serde(rename = "description")]
    _description: Option<String>,
    /// The paper whose claims it checks.
    pub paper: Option<String>,
    /// What runs, unless a variant says otherwise.
    pub technique: Option<String>,
    /// Bundled names, or paths of manifests.
    #[serde(default)]
    pub subjects: Vec<String>,
    /// Only these cases. A final `*` stands for any ending.
    pub cases: Option<Vec<String>>,
    /// How often each trial runs, each time with its own seed.
    pub repetitions: Option<NonZeroU32>,
    /// Fixes all randomness.
    pub seed: Option<u64>,
    /// The time limit of a trial, such as "90s".
    #[serde(default, deserialize_with = "duration")]
    #[schemars(with = "Option<String>")]
    pub timeout: Option<Duration>,
    /// The limit on a trial's resident memory, such as "2GB".
    #[serde(default, deserialize_with = "size")]
    #[schemars(with = "Option<String>")]
    pub memory: Option<u64>,
    /// Runs one trial at a time, in shuffled order.
    #[serde(default)]
    pub fair_timing: bool,
    /// The same in every trial.
    #[serde(default)]
    pub params: Row,
    /// A list or a range for each parameter. Every combination runs.
    #[serde(default)]
    pub sweep: IndexMap<String, Values>,
    /// Combinations to leave out: values of swept parameters, and of `variant`.
    #[serde(default)]
    pub exclude: Vec<Row>,
    /// Runs only so many combinations, drawn at random.
    pub sample: Option<NonZeroUsize>,
    /// Rivals to set side by side.
    #[serde(default)]
    pub variant: Vec<Variant>,
    /// Which of `scales` applies.
    pub scale: Option<String>,
    /// For each scale, the keys that it replaces.
    #[serde(rename = "scales", default)]
    _scales: IndexMap<String, Row>,
    /// Parameters that name other people's data, each with its file's name under `reproduce --data`.
    #[serde(default)]
    pub outside_data: IndexMap<String, String>,
    /// What `--executor slurm` asks for.
    #[serde(default)]
    pub slurm: slurm::Settings,
    #[serde(rename = "better")]
    _better: Option<OfReport>,
    #[serde(rename = "derive")]
    _derive: Option<OfReport>,
    #[serde(rename = "style")]
    _style: Option<OfReport>,
    #[serde(rename = "table")]
    _table: Option<OfReport>,
    #[serde(rename = "figure")]
    _figure: Option<OfReport>,
    #[serde(rename = "number")]
    _number: Option<OfReport>,
    #[serde(rename = "claim")]
    _claim: Option<OfReport>,
    #[serde(rename = "finding")]
    _finding: Option<OfReport>,
}

/// The report reads this.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(with = "Value", inline)]
struct OfReport(IgnoredAny);

/// A rival.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Variant {
    /// Its value in the column `variant`.
    pub name: String,
    /// In place of the config's.
    pub technique: Option<String>,
    /// Over the config's. Setting a swept parameter pins it.
    #[serde(default)]
    pub params: Row,
    /// Shared or swept parameters that it lacks. It runs once, and stands at every value of them.
    #[serde(default)]
    pub without: Vec<String>,
    /// It runs only the first so many of the config's repetitions.
    pub repetitions: Option<NonZeroU32>,
}

pub(crate) fn duration<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    let value = Value::deserialize(from)?;
    let duration = value
        .as_str()
        .and_then(|text| humantime::parse_duration(text).ok());
    let wrong =
        || format!("{value} is not a duration above zero; write it like \"90s\" or \"20m\"");
    let duration = duration.filter(|duration| !duration.is_zero());
    duration.map(Some).ok_or_else(|| Error::custom(wrong()))
}

/// A bare number is refused, since tools disagree on whether it means bytes or megabytes.
pub(crate) fn size<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    let value = Value::deserialize(from)?;
    let text = value
        .as_str()
        .filter(|text| text.contains(char::is_alphabetic));
    let size = text.and_then(|text| text.trim().parse::<bytesize::ByteSize>().ok());
    let wrong = || format!("{value} is not a size above zero; write it like \"500MB\" or \"2GiB\"");
    let bytes = size.map(|size| size.as_u64()).filter(|&bytes| bytes > 0);
    bytes.map(Some).ok_or_else(|| Error::custom(wrong()))
}
