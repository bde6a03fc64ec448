//! The fuzzer's requests. `Explorer.java` has the other side.

use serde::{Deserialize, Serialize};

use super::Jvm;
use super::messages::Request;
use crate::error::Result;
use crate::program::Program;
use crate::scenario::Scenario;

/// A program that is set against the target.
#[derive(Serialize)]
pub(crate) struct Rival<'a> {
    pub program: &'a Program,
    /// Whether it is also compared where the target throws.
    pub throws_alike: bool,
}

/// What the worker should know of the target, and look for.
#[derive(Serialize)]
pub(crate) struct Quest {
    pub has_receiver: bool,
    /// One scenario in so many is compared in depth. In the others only the results are.
    pub in_depth_every: usize,
    /// Whether every scenario in which it returns counts as new.
    pub wants_returns: bool,
}

/// How a step of a set-up fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum StepEnd {
    Worked,
    Threw,
    /// It needs the value of a step that threw.
    Skipped,
}

/// The operands of a comparison.
#[derive(Clone, Debug)]
pub(crate) enum Compared {
    Integers(i64, i64),
    Reals(f64, f64),
    Texts(String, String),
}

/// A scenario that has shown something.
#[derive(Deserialize)]
pub(crate) struct Sighting {
    /// Its place in the request.
    pub index: usize,
    /// What the target took, with its set-up.
    pub work: u64,
    pub returns: bool,
    /// Whether the target or a rival did something new, and not only the set-up.
    pub is_new: bool,
    /// Whether the target took a branch of the library for the first time.
    pub takes_new_branch: bool,
    /// The rivals that seem to differ from the target.
    pub differing: Vec<usize>,
    pub steps: Vec<StepEnd>,
    numbers: Vec<Numbers>,
    texts: Vec<Texts>,
    /// How its objects print.
    pub printed: Vec<String>,
}

/// Integers, or the bits of floating-point numbers.
#[derive(Deserialize)]
struct Numbers {
    is_real: bool,
    left: i64,
    right: i64,
}

#[derive(Deserialize)]
struct Texts {
    left: String,
    right: String,
}

impl Sighting {
    pub fn compared(&self) -> Vec<Compared> {
        let real = |bits: i64| f64::from_bits(bits as u64);
        let numbers = self.numbers.iter().map(|pair| match pair.is_real {
            true => Compared::Reals(real(pair.left), real(pair.right)),
            false => Compared::Integers(pair.left, pair.right),
        });
        let texts = self
            .texts
            .iter()
            .map(|pair| Compared::Texts(pair.left.clone(), pair.right.clone()));
        numbers.chain(texts).collect()
    }
}

#[derive(Deserialize)]
pub(crate) struct Exploration {
    pub sightings: Vec<Sighting>,
    /// For each rival: in how many scenarios the target returned and it agreed.
    pub agreed: Vec<usize>,
}

/// A place in the library's bytecode where the target's runs have divided.
#[derive(Deserialize)]
pub(crate) struct Reached {
    #[serde(rename = "owner")]
    pub class: String,
    pub method: String,
    pub descriptor: String,
    /// How many such places come before it in the method.
    pub ordinal: usize,
    /// A bit for each way out that was taken.
    pub ways: u64,
}

impl Jvm {
    /// Runs the target and its rivals, traced. A set-up goes on after a step that throws.
    pub fn explore(
        &self,
        scenarios: &[Scenario],
        rivals: &[Rival],
        quest: Quest,
    ) -> Result<Exploration> {
        self.ask(&Request::Explore {
            scenarios: self.plans(scenarios),
            rivals,
            quest,
        })
    }

    /// Makes all that rivals do count as new again.
    pub fn forget_rivals(&self) -> Result<()> {
        self.ask(&Request::ForgetRivals {})
    }

    pub fn coverage(&self) -> Result<Vec<Reached>> {
        self.ask(&Request::Branches {})
    }
}
