//! The trials of an experiment, in a form small enough to store: they are the product of its
//! configurations, cases and repetitions.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use reprise_frame::Cell;
use reprise_subject::{checksum, checksum_json};
use reprise_trial::{Metric, Row, Seed};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// All that an experiment will run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plan {
    pub(crate) name: String,
    pub(crate) seed: Seed,
    pub(crate) repetitions: u32,
    pub(crate) timeout_seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) memory_bytes: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) fair_timing: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) scale: Option<String>,
    pub(crate) folder: PathBuf,
    pub(crate) swept: Vec<String>,
    pub(crate) techniques: IndexMap<String, PlannedTechnique>,
    pub(crate) subjects: Vec<PlannedSubject>,
    pub(crate) configurations: Vec<Configuration>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct PlannedTechnique {
    pub revision: u32,
    pub external: bool,
    pub metrics: Vec<Metric>,
    /// The columns of each table.
    pub observations: IndexMap<String, Vec<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct PlannedSubject {
    pub name: String,
    /// As the config has it.
    pub reference: String,
    /// By technique, since each has its own cases and its own part of the manifest.
    pub techniques: IndexMap<String, SubjectUse>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct SubjectUse {
    pub checksum: String,
    /// An external technique takes a subject without cases as a whole.
    pub cases: Vec<Option<String>>,
}

/// A technique with one value for each parameter.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Configuration {
    pub variant: Option<String>,
    pub technique: String,
    /// With the defaults filled in.
    pub params: Value,
    /// The values for the swept columns, as the config spells them.
    pub swept: Row,
    /// The checksums of the files that the parameters name.
    pub inputs: Vec<String>,
    /// Their paths, from the config's folder if they are in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub watched: Vec<PathBuf>,
    /// A bound on the plan's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repetitions: Option<u32>,
}

impl Configuration {
    fn value(&self, name: &str) -> Cell {
        match name {
            "variant" => self.variant.as_deref().into(),
            "technique" => self.technique.as_str().into(),
            _ => self.swept.get(name).into(),
        }
    }

    /// The technique whose cases it runs and whose metrics it has.
    pub(crate) fn scorer(&self) -> &str {
        let named = self.params[crate::command::SCORE_AS].as_str();
        named
            .filter(|_| self.technique == "command")
            .unwrap_or(&self.technique)
    }
}

/// One technique on one case, with one set of parameters and one seed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Trial<'a> {
    /// The first 64 bits of a SHA-256 of all that decides the outcome, in hexadecimal.
    pub id: String,
    /// The case.
    pub case: Option<&'a str>,
    /// Counts from 1.
    pub repetition: u32,
    /// The seed.
    pub seed: Seed,
    pub(crate) subject: Option<&'a PlannedSubject>,
    pub(crate) configuration: &'a Configuration,
}

impl<'a> Trial<'a> {
    /// Its parameters, with the defaults filled in.
    pub fn params(&self) -> &'a Value {
        &self.configuration.params
    }

    /// What sets it apart from the other trials, for a person.
    pub fn label(&self) -> String {
        let configuration = self.configuration;
        let subject = self.subject.map(|subject| subject.name.as_str());
        let names = [configuration.variant.as_deref(), subject, self.case];
        let mut parts: Vec<_> = names.into_iter().flatten().map(str::to_owned).collect();
        for (name, value) in &configuration.swept {
            parts.push(format!("{name}={}", Cell::from(value)));
        }
        parts.push(format!("repetition {}", self.repetition));
        parts.join(", ")
    }
}

impl Plan {
    /// The experiment's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of the swept parameters.
    pub fn swept(&self) -> &[String] {
        &self.swept
    }

    /// The values of `variant`, `technique` or a swept parameter. Any other name has none.
    pub fn values(&self, name: &str) -> Vec<Cell> {
        let values = self.configurations.iter().map(|c| c.value(name));
        Vec::from_iter(IndexSet::<_>::from_iter(values.filter(|v| !v.is_null())))
    }

    /// The variants in which `technique` or a swept parameter does not vary: they pin it or lack it.
    pub fn variants_fixing(&self, name: &str) -> Vec<Cell> {
        let mut values = IndexMap::<&str, Option<Cell>>::new();
        for configuration in &self.configurations {
            if let Some(variant) = &configuration.variant {
                let value = configuration.value(name);
                let only = values.entry(variant).or_insert(Some(value.clone()));
                only.take_if(|only| *only != value);
            }
        }
        values.retain(|_, only| only.is_some());
        values.into_keys().map(Cell::from).collect()
    }

    /// Each outside variant that is given a swept parameter which only its rivals' commands use.
    pub fn unused(&self) -> Vec<(&str, &str)> {
        let mut unused = IndexSet::new();
        for name in &self.swept {
            let placeholder = format!("{{{name}}}");
            let uses = |c: &&Configuration| {
                let words = ["run", "depends_on"].map(|key| c.params[key].as_array());
                let mut words = words
                    .into_iter()
                    .flatten()
                    .flatten()
                    .filter_map(Value::as_str);
                c.params["conversation"] == true || words.any(|word| word.contains(&placeholder))
            };
            let given = self
                .configurations
                .iter()
                .filter(|c| c.swept.contains_key(name));
            let outside = given.filter(|c| self.techniques[&c.technique].external);
            // A scorer may read what no word names.
            let scores = |c: &Configuration| c.scorer() != c.technique;
            if outside.clone().any(|c| uses(&c)) {
                let idle = outside.filter(|c| !uses(c) && !scores(c));
                unused.extend(idle.filter_map(|c| Some((c.variant.as_deref()?, name.as_str()))));
            }
        }
        Vec::from_iter(unused)
    }

    /// The name of the scale that was chosen, if the config has scales.
    pub fn scale(&self) -> Option<&str> {
        self.scale.as_deref()
    }

    /// The scale, the repetitions and the budgets, in a sentence.
    pub fn effort(&self) -> String {
        let mut parts = Vec::from_iter(self.scale.iter().map(|name| format!("Scale {name}")));
        let ending = if self.repetitions == 1 { "" } else { "s" };
        parts.push(format!("{} repetition{ending}", self.repetitions));
        let fewer = self.configurations.iter().filter_map(|c| {
            let count = c.repetitions.filter(|count| *count < self.repetitions)?;
            Some(format!("{count} of {}", c.variant.as_ref()?))
        });
        parts.extend(IndexSet::<_>::from_iter(fewer));
        let stated = parts.len();
        for name in ["budget", "time_limit"] {
            let values = self
                .configurations
                .iter()
                .map(|c| Cell::from(&c.params[name]));
            let values: IndexSet<_> = values.filter(|value| !value.is_null()).collect();
            let values: Vec<_> = values.iter().map(Cell::to_string).collect();
            match &values[..] {
                [] => {}
                [first, _, _, _, .., last] => parts.push(format!("{name} {first} to {last}")),
                values => parts.push(format!("{name} {}", values.join(", "))),
            }
        }
        parts.extend(
            self.timeout()
                .map(|limit| format!("at most {} a trial", humantime::format_duration(limit))),
        );
        parts.extend((parts.len() == stated).then(|| "no budget".to_owned()));
        parts.extend(
            self.fair_timing
                .then(|| "one trial at a time, in shuffled order".to_owned()),
        );
        parts.join("; ") + "."
    }

    /// The metrics that its techniques declare.
    pub fn metrics(&self) -> impl Iterator<Item = &Metric> {
        self.techniques
            .values()
            .flat_map(|technique| &technique.metrics)
    }

    /// Whether trials may report metrics and observations that nobody declared.
    pub fn is_open_ended(&self) -> bool {
        self.techniques.values().any(|technique| technique.external)
    }

    /// The number of trials.
    pub fn trial_count(&self) -> usize {
        let cases = |configuration: &Configuration| match &self.subjects[..] {
            [] => 1,
            subjects => subjects
                .iter()
                .map(|s| s.techniques[configuration.scorer()].cases.len())
                .sum(),
        };
        let trials = |c: &Configuration| self.repetitions_of(c).saturating_mul(cases(c));
        self.configurations
            .iter()
            .map(trials)
            .fold(0, usize::saturating_add)
    }

    fn repetitions_of(&self, configuration: &Configuration) -> usize {
        self.repetitions
            .min(configuration.repetitions.unwrap_or(u32::MAX)) as usize
    }

    pub(crate) fn timeout(&self) -> Option<Duration> {
        self.timeout_seconds
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
    }

    /// The trials, a subject at a time, so that a runner's warm worker is used for long.
    pub fn trials(&self) -> Vec<Trial<'_>> {
        let identities = self.identities();
        let subjects = self.subjects.iter().map(Some);
        let subjects = subjects.chain(self.subjects.is_empty().then_some(None));
        let mut trials = Vec::with_capacity(self.trial_count());
        for subject in subjects {
            let name = subject.map(|subject| subject.name.as_str());
            let mut seeds = HashMap::new();
            for (configuration, identity) in self.configurations.iter().zip(&identities) {
                let used = subject.map(|subject| &subject.techniques[configuration.scorer()]);
                for case in used.map_or(&[None][..], |used| &used.cases) {
                    let case = case.as_deref();
                    let stem =
                        checksum_json(json!([identity, name, used.map(|u| &u.checksum), case]));
                    let seeds = seeds.entry(case).or_insert_with(|| {
                        Vec::from_iter(
                            (1..=self.repetitions).map(|n| self.seed.for_trial(name, case, n)),
                        )
                    });
                    trials.extend((1..).zip(&seeds[..self.repetitions_of(configuration)]).map(
                        |(repetition, &seed)| {
                            let id = checksum(format!("{stem} {repetition} {}", seed.get()))[..16]
                                .to_owned();
                            Trial {
                                id,
                                case,
                                repetition,
                                seed,
                                subject,
                                configuration,
                            }
                        },
                    ));
                }
            }
        }
        trials
    }

    /// A checksum for each configuration. A variant's name is left out, so that renaming it runs
    /// nothing again, unless it is all that tells two configurations apart.
    fn identities(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let identity = |configuration: &Configuration| {
            let mut parts = json!({
                "technique": configuration.technique,
                "revision": self.techniques[&configuration.technique].revision,
                "params": configuration.params,
                "inputs": configuration.inputs,
            });
            if configuration.scorer() != configuration.technique {
                parts["scorer"] = self.techniques[configuration.scorer()].revision.into();
            }
            // Times taken side by side must not pass for fair ones.
            if self.fair_timing {
                parts["fair_timing"] = true.into();
            }
            let identity = checksum_json(parts);
            if seen.insert(identity.clone()) {
                identity
            } else {
                checksum_json(json!([
                    identity,
                    configuration.variant,
                    configuration.swept
                ]))
            }
        };
        self.configurations.iter().map(identity).collect()
    }
}
