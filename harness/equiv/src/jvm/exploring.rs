//! The fuzzer's requests. `Explorer.java` has the other side.

use reprise_workers::Reply;
use serde::Deserialize;

use super::Jvm;
use super::connection::{named, request};
use crate::error::Result;
use crate::program::Program;
use crate::scenario::Scenario;

/// A program that is set against the target.
pub(crate) struct Rival<'a> {
    pub program: &'a Program,
    /// Whether it is also compared where the target throws.
    pub throws_alike: bool,
}

/// What the worker should know of the target, and look for.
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
    pub compared: Vec<Compared>,
    /// How its objects print.
    pub printed: Vec<String>,
}

pub(crate) struct Exploration {
    pub sightings: Vec<Sighting>,
    /// For each rival: in how many scenarios the target returned and it agreed.
    pub agreed: Vec<usize>,
}

/// A place in the library's bytecode where the target's runs have divided.
pub(crate) struct Reached {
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
        let mut asked = request("explore");
        asked
            .flag(quest.has_receiver)
            .index(quest.in_depth_every)
            .flag(quest.wants_returns)
            .list(rivals, |asked, rival| {
                rival.program.write(asked).flag(rival.throws_alike)
            });
        self.ask(self.scenarios(&mut asked, scenarios), |reply| Exploration {
            sightings: (0..scenarios.len())
                .filter_map(|index| reply.flag().then(|| read_sighting(index, reply)))
                .collect(),
            agreed: rivals.iter().map(|_| reply.index()).collect(),
        })
    }

    /// Makes all that rivals do count as new again.
    pub fn forget_rivals(&self) -> Result<()> {
        self.ask(&request("forget"), |_| ())
    }

    pub fn coverage(&self) -> Result<Vec<Reached>> {
        self.ask(&request("coverage"), |reply| {
            reply.list(|reply| {
                let place = reply.text();
                let mut parts = place.split(' ').map(str::to_owned);
                let mut part = || parts.next().unwrap_or_default();
                Reached {
                    class: part().replace('/', "."),
                    method: part(),
                    descriptor: part(),
                    ordinal: reply.index(),
                    ways: reply.wide() as u64,
                }
            })
        })
    }
}

fn read_sighting(index: usize, reply: &mut Reply) -> Sighting {
    let (work, returns) = (reply.wide() as u64, reply.flag());
    let (is_new, takes_new_branch, differing) =
        (reply.flag(), reply.flag(), reply.list(Reply::index));
    let steps = reply.list(|reply| named(reply.text()));
    let mut compared = reply.list(|reply| match (reply.flag(), reply.wide(), reply.wide()) {
        (true, left, right) => {
            Compared::Reals(f64::from_bits(left as u64), f64::from_bits(right as u64))
        }
        (false, left, right) => Compared::Integers(left, right),
    });
    compared.extend(reply.list(|reply| Compared::Texts(reply.text(), reply.text())));
    Sighting {
        index,
        work,
        returns,
        is_new,
        takes_new_branch,
        differing,
        steps,
        compared,
        printed: reply.list(Reply::text),
    }
}
