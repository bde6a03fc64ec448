//! All that the worker may be asked, and the types of its answers. Each request is a method of
//! `Worker` or `Study` there, with these fields as its parameters.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::findings::Branches;
use crate::hazard::Hazard;
use crate::language::{ScenarioId, Tier};
use crate::program::{OpId, Program};

type Programs<'a> = &'a [Program];
type Scenarios<'a> = &'a [ScenarioId];

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Request<'a> {
    Open {
        subject: &'a str,
    },
    /// Each name with each number of arguments that it takes.
    Methods {
        name: Option<&'a str>,
    },
    /// Forgets the last target.
    Begin {
        name: &'a str,
        count: usize,
        seed: u64,
        caution: &'a Caution,
    },
    /// Draws scenarios, with the constants of the `hints` among their values.
    Survey {
        drawn: usize,
        hints: &'a [&'a str],
    },
    Admissions {
        first: usize,
    },
    /// Those on a type, or with none the free ones.
    Words {
        on: Option<&'a str>,
        are_tests: bool,
    },
    Observe {
        programs: Programs<'a>,
        scenarios: Scenarios<'a>,
    },
    Probe {
        programs: Programs<'a>,
        scenarios: Scenarios<'a>,
        needs_value: bool,
    },
    Distance {
        programs: Programs<'a>,
        scenarios: Scenarios<'a>,
    },
    Read {
        programs: Programs<'a>,
        scenarios: Scenarios<'a>,
    },
    Compare {
        programs: Programs<'a>,
        scenarios: Scenarios<'a>,
    },
    Agreement {
        program: &'a Program,
        scenarios: Scenarios<'a>,
    },
    Attack {
        programs: Programs<'a>,
        effort: u64,
    },
    Shrink {
        program: &'a Program,
        scenario: ScenarioId,
    },
    Narrate {
        program: &'a Program,
        scenario: ScenarioId,
    },
    Write {
        program: &'a Program,
    },
    SetUp {
        scenario: ScenarioId,
    },
    /// Makes a body an op.
    Compile {
        text: &'a str,
    },
    /// Whether the test in a file fails.
    Fails {
        text: &'a str,
    },
    Coverage {},
    /// Scenarios as data, for another worker.
    Export {
        scenarios: Scenarios<'a>,
    },
    /// Takes those, for a target.
    Replay {
        subject: &'a str,
        name: &'a str,
        count: usize,
        scenarios: &'a Value,
    },
    /// Compares a body with the target in them, which are numbered as they were given.
    Confirm {
        text: &'a str,
    },
}

/// What has been learnt from dead workers.
#[derive(Serialize)]
pub(super) struct Caution {
    pub members: Vec<String>,
    pub allows_extremes: bool,
}

#[derive(Deserialize)]
pub(super) enum Survey {
    /// With no hazard, the target returned on nothing that was tried.
    Refused {
        hazard: Option<Hazard>,
    },
    Surveyed(Surveyed),
}

#[derive(Deserialize)]
pub(super) struct Surveyed {
    /// The names of their types.
    pub inputs: Vec<String>,
    pub has_receiver: bool,
    pub returns: bool,
    /// The type and the cost of each.
    pub constants: Vec<(String, usize)>,
    pub types: Vec<Type>,
    /// Large and plain scenarios.
    pub guides: Vec<ScenarioId>,
    pub drawn: Vec<ScenarioId>,
    /// How often the target was unruly in each way.
    pub hazards: Vec<(Hazard, usize)>,
}

#[derive(Clone, Deserialize)]
pub(super) struct Type {
    pub name: String,
    pub is_scalar: bool,
    pub is_iterable: bool,
    pub can_return: bool,
}

#[derive(Deserialize)]
pub(super) struct WordList {
    pub words: Vec<Operation>,
    /// All that are known by now.
    pub types: Vec<Type>,
}

#[derive(Deserialize)]
pub(super) struct Operation {
    pub id: OpId,
    /// With its owner and its parameters.
    pub name: String,
    /// As Python writes it.
    pub form: String,
    pub member: String,
    /// For each operand, the names of its types. `iterator` stands for all that can be iterated.
    pub accepts: Vec<Vec<String>>,
    pub result: String,
    pub cost: usize,
    pub tier: Tier,
    pub has_receiver: bool,
    pub may_change: bool,
    pub makes_object: bool,
}

/// What the target does in a scenario.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Admission {
    pub returns: bool,
    /// Whether it does the same again.
    pub is_steady: bool,
    pub is_light: bool,
    pub changes_state: bool,
    /// A hash of the result.
    pub value: i64,
    pub size: usize,
}

#[derive(Deserialize)]
pub(super) struct Narration {
    pub text: String,
    /// How the other program was unruly, if it was.
    pub hazard: Option<Hazard>,
}

#[derive(Deserialize)]
pub(super) struct Source {
    pub imports: Vec<String>,
    pub lines: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Coverage {
    pub branches: Option<Branches>,
    pub unreached: Vec<String>,
    pub left_out: BTreeMap<String, Hazard>,
}
