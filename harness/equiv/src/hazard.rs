//! The ways in which subject code is unruly.

use serde::Deserialize;

use crate::program::OpId;

/// What unruly code did. The workers have the same names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Hazard {
    Hangs,
    Exits,
    Memory,
    Stack,
    Threads,
    Outside,
    Blocks,
    Unstable,
    StaticState,
    /// Only of an observer.
    Slow,
    /// Only in Python: it raises `SystemExit`, or its worker dies.
    Quits,
    Crashes,
}

impl Hazard {
    /// Whether it is a matter of time or space, which a scenario can cause as well as a member.
    pub fn is_excess(self) -> bool {
        matches!(self, Self::Hangs | Self::Memory | Self::Stack)
    }

    /// Why a target that does this is left out.
    pub fn refusal(self, allow_io: bool) -> String {
        let advice = match self {
            Self::Outside if allow_io => ", and changes files outside its scratch folder",
            Self::Outside => "; pass --allow-io to run it all the same",
            _ => "",
        };
        format!("it {}{advice}", self.describe())
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Hangs => "hangs",
            Self::Exits => "ends the JVM",
            Self::Quits => "ends the interpreter",
            Self::Crashes => "crashes the interpreter, or hangs in C",
            Self::Memory => "exhausts the memory",
            Self::Stack => "overflows the stack",
            Self::Threads => "starts threads",
            Self::Outside => "reaches files, processes or the network",
            Self::Blocks => "sleeps or waits",
            Self::Unstable => {
                "varies between runs (time, randomness, identity hashes or static state)"
            }
            Self::StaticState => "changes static state",
            Self::Slow => "is too slow to be read in every comparison",
        }
    }
}

/// Why a worker had to end in the middle of a request.
#[derive(Debug, Deserialize)]
pub(crate) struct Halt {
    pub hazard: Hazard,
    /// Whether it happened in a whole scenario, whose arguments may be extreme.
    pub in_scenario: bool,
    pub op: Option<OpId>,
    /// The observer that was to blame.
    pub observer: Option<String>,
}
