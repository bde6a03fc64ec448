//! The parameters of a trial, and a subject's ground truth.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Inference, Options, Pattern, Ranking, Reading};

/// A ranking, or a baseline to hold it against.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Ours.
    Contrast,
    /// The paper's.
    Ava,
    /// The first line with "error", in any letter case.
    FirstError,
    /// Each hunk of a diff with the first passing log, with numbers masked.
    Diff,
    /// The first event of each template that no passing log has.
    UnseenTemplates,
}

/// The events that an injection may delete, replace or move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Among {
    /// Those that every passing log has once, so that the result is certainly an anomaly.
    Regular,
    /// Any, although the result is then often a valid run.
    All,
}

/// The parameters of `explain` in a config.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// A ranking or a baseline.
    pub ranking: Method,
    /// The inference of the automaton that `ava` uses.
    pub inference: Inference,
    /// The k of that inference, and the events that must fit again after an anomaly.
    pub k: usize,
    /// Whether each component is modelled on its own.
    pub per_component: bool,
    /// Whether to check how parameter values recur.
    pub values: bool,
    /// The most events after an anomaly that an alignment may take.
    pub window: usize,
    /// The cost of an expected event that is missing.
    pub deletion_cost: f64,
    /// The cost of an event that is not expected.
    pub insertion_cost: f64,
    /// The cost of one event in the place of another.
    pub replacement_cost: f64,
    /// The further cost of starting a stretch of differences.
    pub gap_cost: f64,
    /// A regular expression for a line; by default it is detected.
    pub format: Option<String>,
    /// A regular expression that cuts each log into runs.
    pub split: Option<String>,
    /// How many passing logs to draw; all by default.
    pub passing_logs: Option<usize>,
    /// The pattern to inject into a held-out passing log.
    pub inject: Option<Pattern>,
    /// The events that an injection may touch.
    pub among: Among,
    /// A folder with NAME.log and NAME.events.csv, for a subject that scores templates.
    pub data: Option<PathBuf>,
}

impl Default for Params {
    fn default() -> Self {
        let options = Options::default();
        Self {
            ranking: Method::Contrast,
            inference: options.inference,
            k: options.k,
            per_component: options.per_component,
            values: false,
            window: options.window,
            deletion_cost: options.deletion_cost,
            insertion_cost: options.insertion_cost,
            replacement_cost: options.replacement_cost,
            gap_cost: options.gap_cost,
            format: None,
            split: None,
            passing_logs: None,
            inject: None,
            among: Among::Regular,
            data: None,
        }
    }
}

impl Params {
    pub(super) fn options(&self) -> Options {
        Options {
            ranking: if self.ranking == Method::Ava {
                Ranking::Ava
            } else {
                Ranking::Contrast
            },
            inference: self.inference,
            k: self.k,
            per_component: self.per_component,
            window: self.window,
            deletion_cost: self.deletion_cost,
            insertion_cost: self.insertion_cost,
            replacement_cost: self.replacement_cost,
            gap_cost: self.gap_cost,
        }
    }

    pub(super) fn reading(&self) -> Reading {
        Reading {
            format: self.format.clone(),
            split: self.split.clone(),
            values: self.values,
        }
    }
}

/// The table `[technique.explain]` of a manifest.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    /// Whether a case is a log whose templates are scored.
    pub templates: bool,
    /// Whether those logs are laid out as in Loghub's repository.
    pub loghub: bool,
    pub failures: BTreeMap<String, Labels>,
}

/// Ranges of lines in a failing log.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Labels {
    pub cause: Vec<[u32; 2]>,
    #[serde(default)]
    pub effects: Vec<[u32; 2]>,
}
