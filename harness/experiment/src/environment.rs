//! The build, tools and machine of a run.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;

use reprise_trial::AnyTechnique;
use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Environment {
    /// The version of Reprise.
    reprise: String,
    /// The start of the binary's SHA-256.
    build: Option<String>,
    /// What each tool says of its version.
    tools: BTreeMap<String, String>,
    machine: Machine,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Machine {
    os: String,
    arch: String,
    cpu: Option<String>,
    cores: usize,
}

impl Environment {
    pub(crate) fn probe<'a>(
        techniques: impl Iterator<Item = &'a dyn AnyTechnique>,
    ) -> Result<Self, Error> {
        let mut tools = BTreeMap::new();
        for technique in techniques {
            for &(tool, argument) in technique.tools() {
                let output = reprise_process::run(
                    Command::new(tool).arg(argument),
                    Some(Duration::from_secs(60)),
                );
                let output = output.map_err(|_| Error::MissingTool {
                    technique: technique.name().to_owned(),
                    tool: tool.to_owned(),
                })?;
                let text = output.stdout_text() + output.stderr_text();
                let version = text
                    .lines()
                    .find(|line| line.contains(char::is_numeric) && !line.starts_with("Picked up"));
                tools.insert(tool.to_owned(), version.unwrap_or_default().to_owned());
            }
        }
        let binary = std::env::current_exe().ok();
        let build = binary.and_then(|binary| reprise_subject::checksum_path(&binary).ok());
        Ok(Self {
            build: build.map(|checksum| checksum[..12].to_owned()),
            tools,
            ..Self::of_node()
        })
    }

    /// Without the build and the tools, which the submitter has recorded.
    pub(crate) fn of_node() -> Self {
        Self {
            reprise: env!("CARGO_PKG_VERSION").to_owned(),
            build: None,
            tools: BTreeMap::new(),
            machine: Machine::probe(),
        }
    }

    /// How this differs from an earlier environment, in words.
    pub(crate) fn changes_since(&self, earlier: &Self) -> Vec<String> {
        let now = self.facts();
        let changed = earlier.facts().into_iter().filter_map(|(name, was)| {
            let (_, is) = now
                .iter()
                .find(|(other, is)| *other == name && *is != was)?;
            Some(format!("{name} was {was}, and is now {is}"))
        });
        changed.collect()
    }

    pub(crate) fn facts(&self) -> Vec<(String, String)> {
        let Machine {
            os,
            arch,
            cpu,
            cores,
        } = &self.machine;
        let build = self.build.as_deref().unwrap_or("unknown");
        let machine = format!("{}, {cores} cores, {os}", cpu.as_ref().unwrap_or(arch));
        let mut facts = vec![(
            "Reprise".to_owned(),
            format!("{} (build {build})", self.reprise),
        )];
        facts.extend(self.tools.clone());
        facts.push(("the machine".to_owned(), machine));
        facts
    }
}

impl Machine {
    fn probe() -> Self {
        let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = info
            .lines()
            .find_map(|line| line.strip_prefix("model name")?.split_once(':'));
        Self {
            os: std::env::consts::OS.to_owned(),
            arch: std::env::consts::ARCH.to_owned(),
            cpu: model.map(|(_, name)| name.trim().to_owned()),
            cores: std::thread::available_parallelism().map_or(1, Into::into),
        }
    }
}
