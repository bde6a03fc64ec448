//! All that the worker may be asked. `Request.java` has the same types. They travel as JSON with
//! named fields, and the worker refuses one that has a field too many or too few.

use serde::Serialize;

use super::{Quest, Rival};
use crate::java::{Constant, Definition};
use crate::language::ScenarioId;
use crate::program::Program;
use crate::scenario::Scenario;

#[derive(Serialize)]
pub(super) enum Request<'a> {
    /// What reflection says of a class.
    Describe {
        r#type: &'a str,
    },
    /// Names that are related to a class.
    LookUp {
        relation: Relation,
        r#type: &'a str,
        studied: &'a str,
    },
    ClassFile {
        r#type: &'a str,
    },
    Compile {
        folder: String,
        sources: Vec<String>,
    },
    /// Forgets the last target's ops and scenarios.
    Begin {
        studied: &'a str,
    },
    /// Adds to the tables that programs refer to.
    Define {
        ops: Vec<Definition>,
        constants: Vec<Constant>,
    },
    /// The observers that are not to be read.
    Ignore {
        observers: &'a [String],
    },
    Target {
        program: &'a Program,
        has_receiver: bool,
    },
    /// How each step of some set-up code fares.
    Draft {
        drafts: &'a [&'a Program],
        survey: bool,
    },
    Print {
        makers: &'a [Program],
    },
    /// Which observers cannot be trusted.
    Calibrate {
        scenarios: Vec<Plan<'a>>,
        are_steady: bool,
    },
    /// Keeps scenarios, with what the target does in each.
    Admit {
        scenarios: Vec<Plan<'a>>,
    },
    Compare {
        programs: &'a [Program],
        scenarios: &'a [ScenarioId],
    },
    Outcomes {
        program: &'a Program,
        scenarios: &'a [ScenarioId],
    },
    Agreement {
        program: &'a Program,
        scenarios: &'a [ScenarioId],
    },
    Read {
        programs: &'a [Program],
        scenarios: &'a [ScenarioId],
    },
    /// A counterexample in words.
    Explain {
        program: &'a Program,
        scenario: ScenarioId,
        names: &'a [String],
        returns_value: bool,
    },
    Observe {
        programs: &'a [Program],
        scenarios: &'a [ScenarioId],
        repeat: bool,
    },
    Probe {
        programs: &'a [Program],
        scenarios: &'a [ScenarioId],
        needs_value: bool,
    },
    Distance {
        programs: &'a [Program],
        scenarios: &'a [ScenarioId],
        graded: bool,
    },
    FieldDistances {
        programs: &'a [Program],
        scenarios: &'a [ScenarioId],
    },
    /// The distance over fields, in scenarios that are not kept.
    Separations {
        program: &'a Program,
        scenarios: Vec<Plan<'a>>,
    },
    /// A round of fuzzing, in scenarios that are not kept.
    Explore {
        scenarios: Vec<Plan<'a>>,
        rivals: &'a [Rival<'a>],
        quest: Quest,
    },
    ForgetRivals {},
    /// The branches that the target's runs have taken.
    Branches {},
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Relation {
    Subtypes,
    /// Classes whose objects can make one of it.
    Makers,
    /// Classes whose static methods can.
    Factories,
    Utilities,
    /// The names that it lists itself, such as those of time zones.
    Names,
}

#[derive(Serialize)]
pub(super) struct Plan<'a> {
    #[serde(flatten)]
    pub scenario: &'a Scenario,
    pub is_extreme: bool,
}
