//! The requests that the worker answers, one method each, with the types of their answers.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::messages::Request;
use super::{Jvm, Relation, Role};
use crate::error::Result;
use crate::hazard::Hazard;
use crate::java::{Class, Literal, Name};
use crate::language::{Comparison, Distance, Observation, Reading, ScenarioId, ScenarioSet};
use crate::program::Program;
use crate::scenario::Scenario;

/// How a step of drawn set-up code fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum StepStatus {
    Works,
    /// It works, and changes its first operand.
    Changes,
    Throws,
    /// It needs a value that is missing.
    Skipped,
    /// It works, and gives nothing or `null`.
    Null,
    Unstable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Standing {
    Returns,
    Throws,
    Unbuildable,
    Unruly,
}

/// What the target does in a scenario.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Admission {
    pub standing: Standing,
    /// How it is unruly, if it is.
    pub hazard: Option<Hazard>,
    pub is_extreme: bool,
    pub changes_state: bool,
    /// Whether the result is `null` or one of the roots.
    pub gives_nothing_new: bool,
    /// Hashes of the result, and of all that the target does.
    pub value: i64,
    pub outcome: i64,
    pub work: u64,
}

/// A counterexample in words.
#[derive(Deserialize)]
pub(crate) struct Account {
    pub roots: Vec<String>,
    pub target: String,
    pub other: String,
    /// How the other program was unruly, if it was.
    pub hazard: Option<Hazard>,
    pub difference: Option<Difference>,
}

/// A place, and what the target and the other program leave there.
#[derive(Deserialize)]
pub(crate) struct Difference {
    pub place: String,
    pub of_target: String,
    pub of_other: String,
}

/// What a program does in one scenario.
#[derive(Deserialize)]
pub(crate) struct Outcome {
    /// Whether it is what the target does.
    pub agrees: bool,
    pub hash: i64,
}

/// An observer that cannot be trusted. One with no hazard changes the object.
#[derive(Deserialize)]
pub(crate) struct Distrusted {
    pub observer: String,
    pub hazard: Option<Hazard>,
}

/// A method, constructor or field that a body uses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) struct Use {
    pub owner: String,
    pub signature: String,
    pub on_self: bool,
    pub is_static: bool,
}

/// What javac says of a source file.
#[derive(Deserialize)]
pub(crate) struct Compiled {
    /// Each is a line number, a colon and a message.
    pub errors: Vec<String>,
    #[serde(rename = "package_name")]
    pub package: Option<String>,
    pub uses: Vec<Use>,
    #[serde(deserialize_with = "literals")]
    pub literals: Vec<Literal>,
}

impl Jvm {
    pub fn describe(&self, class: &Name) -> Result<Class> {
        self.ask(&Request::Describe { r#type: class })
    }

    pub fn look_up(&self, relation: Relation, class: &str, studied: &str) -> Result<Vec<String>> {
        self.ask(&Request::LookUp {
            relation,
            r#type: class,
            studied,
        })
    }

    pub fn class_file(&self, class: &str) -> Result<Vec<u8>> {
        let signed: Vec<i8> = self.ask(&Request::ClassFile { r#type: class })?;
        Ok(signed.into_iter().map(i8::cast_unsigned).collect())
    }

    pub fn compile(&self, sources: &[PathBuf], classes: &Path) -> Result<Vec<Compiled>> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        self.ask(&Request::Compile {
            folder: text(classes),
            sources: sources.iter().map(|path| text(path)).collect(),
        })
    }

    pub fn set_target(&self, program: &Program, has_receiver: bool) -> Result<()> {
        self.tell(&Request::Target {
            program,
            has_receiver,
        })
    }

    pub fn ignore_observers(&self, observers: &[String]) -> Result<()> {
        self.tell(&Request::Ignore { observers })
    }

    pub fn draft(&self, drafts: &[&Program], survey: bool) -> Result<Vec<Vec<StepStatus>>> {
        self.ask(&Request::Draft { drafts, survey })
    }

    /// How the results of programs print, where that says something.
    pub fn print(&self, makers: &[Program]) -> Result<Vec<String>> {
        self.ask(&Request::Print { makers })
    }

    pub fn calibrate(&self, scenarios: &[Scenario]) -> Result<Vec<Distrusted>> {
        self.ask(&Request::Calibrate {
            scenarios: self.plans(scenarios),
            are_steady: matches!(self.launch.role, Role::Plain { .. }),
        })
    }

    /// The worker numbers scenarios in the order of their admission.
    pub fn admit(&self, scenarios: &[Scenario]) -> Result<Vec<Admission>> {
        self.tell(&Request::Admit {
            scenarios: self.plans(scenarios),
        })
    }

    pub fn compare(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
    ) -> Result<Vec<Comparison>> {
        self.ask(&Request::Compare {
            programs,
            scenarios,
        })
    }

    pub fn outcomes(&self, program: &Program, scenarios: &[ScenarioId]) -> Result<Vec<Outcome>> {
        self.ask(&Request::Outcomes { program, scenarios })
    }

    pub fn agreement(&self, program: &Program, scenarios: &[ScenarioId]) -> Result<ScenarioSet> {
        self.ask(&Request::Agreement { program, scenarios })
    }

    pub fn read(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
    ) -> Result<Vec<Vec<Reading>>> {
        self.ask(&Request::Read {
            programs,
            scenarios,
        })
    }

    pub fn explain(
        &self,
        program: &Program,
        scenario: ScenarioId,
        names: &[String],
        returns_value: bool,
    ) -> Result<Account> {
        self.ask(&Request::Explain {
            program,
            scenario,
            names,
            returns_value,
        })
    }

    /// With `repeat`, programs whose value varies between runs are marked.
    pub fn observe(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
        repeat: bool,
    ) -> Result<Vec<Observation>> {
        self.ask(&Request::Observe {
            programs,
            scenarios,
            repeat,
        })
    }

    /// Whether each program reaches the goal. It stops at the first scenario that says no.
    pub fn probe(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
        needs_value: bool,
    ) -> Result<Vec<bool>> {
        self.ask(&Request::Probe {
            programs,
            scenarios,
            needs_value,
        })
    }

    pub fn field_distances(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
    ) -> Result<Vec<u64>> {
        self.ask(&Request::FieldDistances {
            programs,
            scenarios,
        })
    }

    pub fn separations(
        &self,
        program: &Program,
        scenarios: &[Scenario],
    ) -> Result<Vec<Option<u64>>> {
        self.ask(&Request::Separations {
            program,
            scenarios: self.plans(scenarios),
        })
    }

    pub fn distance(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
        graded: bool,
    ) -> Result<Vec<Distance>> {
        self.ask(&Request::Distance {
            programs,
            scenarios,
            graded,
        })
    }
}

/// Those of a body's literals that are numbers, characters or texts.
fn literals<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<Literal>, D::Error> {
    #[derive(Deserialize)]
    struct Printed {
        r#type: String,
        text: String,
    }
    let parse = |Printed { r#type, text }| match r#type.as_str() {
        "Integer" => text.parse().ok().map(Literal::Int),
        "Long" => text.parse().ok().map(Literal::Long),
        "Float" | "Double" => text.parse().ok().map(Literal::double),
        "Character" => text.encode_utf16().next().map(Literal::Char),
        "String" => Some(Literal::text(&text)),
        _ => None,
    };
    Ok(Vec::deserialize(from)?
        .into_iter()
        .filter_map(parse)
        .collect())
}
