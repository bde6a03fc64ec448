//! What a search or a check has found.

use std::fmt;
use std::time::Instant;

use reprise_trial::Stopped;
use serde::{Deserialize, Serialize};

use crate::caution::Caution;
use crate::junit::Oracle;

/// What testing says of a claim of equivalence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// It agrees wherever the method returns, and throws the same class wherever the method throws.
    Equivalent,
    /// It agrees wherever the method returns normally.
    EquivalentWhenDefined,
    /// A counterexample refutes it.
    Spurious,
    /// The scenarios are no evidence either way.
    Inconclusive,
}

impl Verdict {
    /// Whether the claim stands.
    pub fn holds(self) -> bool {
        matches!(self, Self::Equivalent | Self::EquivalentWhenDefined)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The outcome of the search for one method's equivalents.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Findings {
    /// The method's signature.
    pub method: String,
    /// The wall time, confirmation included.
    pub seconds: f64,
    /// Plainest first.
    pub equivalences: Vec<Equivalence>,
    /// Those that hold under a condition, the most often first; none if they were not sought.
    #[serde(default)]
    pub conditional: Option<Vec<Conditional>>,
    /// Why the search ended.
    pub stopped: Stopped,
    /// Why the method could not be studied, if it could not.
    pub reason: Option<String>,
    /// Whether that reason is that the scenarios never made the method do its work.
    #[serde(default)]
    pub inconclusive: bool,
    /// What the scenarios covered; none for native code, and for a method that was not run.
    #[serde(default)]
    pub branches: Option<Branches>,
    /// Where a branch towards a normal end was never taken, the method's own first.
    #[serde(default)]
    pub unreached: Vec<String>,
    /// The members that the search did not use.
    pub left_out: Vec<LeftOut>,
    /// How many programs the search ran.
    pub evaluations: u64,
    /// How many candidates a counterexample refuted.
    pub discarded: usize,
    /// Those candidates, each with its counterexample.
    pub counterexamples: Vec<Counterexample>,
    #[serde(skip)]
    pub(crate) search_seconds: f64,
    #[serde(skip)]
    pub(crate) oracle: Option<Oracle>,
    #[serde(skip)]
    pub(crate) pytest: Option<crate::python::Oracle>,
    #[serde(skip)]
    pub(crate) suspects: Vec<Suspect>,
    #[serde(skip)]
    pub(crate) caution: Caution,
}

/// A sequence that does what the method does.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Equivalence {
    /// Statements over `self` and `p0`, `p1`, …
    pub body: String,
    /// How far it agrees with the method.
    pub verdict: Verdict,
    /// In how many scenarios the method returned and this agreed with it.
    pub scenarios: usize,
    /// The index of an earlier equivalence of which it is a variation.
    #[serde(default)]
    pub variation_of: Option<usize>,
    /// The body with simple class names, for reading. Empty in a report that was loaded.
    #[serde(skip)]
    pub brief: String,
    /// When the search found it.
    #[serde(skip)]
    pub(crate) seconds: f64,
}

/// A sequence that does what the method does, wherever that returns and a condition holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conditional {
    /// An expression over `self` and `p0`, `p1`, … before the call. Where it throws, it does not hold.
    pub condition: String,
    /// As [`Equivalence::body`].
    pub body: String,
    /// The share of the blindly drawn scenarios in which the condition holds.
    pub share: f64,
    /// As [`Equivalence::brief`].
    #[serde(skip)]
    pub brief: String,
}

/// A place where the method, or the body that it is compared with, may be faulty.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suspect {
    /// The method's signature.
    pub method: String,
    /// What agrees with it nearly everywhere; none for a broken law.
    pub body: Option<String>,
    /// For a broken law, what the method does.
    pub law: Option<String>,
    /// A whole file of JUnit 5 or pytest, with one test that fails.
    pub counterexample: String,
    /// The scenario of that test, with comments on what happens in it.
    pub account: String,
    /// How likely it is to be a fault, beside the others.
    #[serde(skip)]
    pub(crate) odds: f64,
}

/// The branches of a method, and of the library code that it ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Branches {
    /// How many the scenarios took.
    pub covered: usize,
    /// How many there are.
    pub total: usize,
}

/// An unruly member of a class.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its class and signature.
    pub member: String,
    /// What it did.
    pub reason: String,
}

/// The judgement on a user's own claim.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// What testing says.
    pub verdict: Verdict,
    /// If it is spurious: code that builds the inputs, with comments on the difference.
    pub counterexample: Option<String>,
    /// If it is inconclusive: why.
    pub reason: Option<String>,
    /// In how many scenarios the method returned and the body agreed with it.
    pub scenarios: usize,
    /// As [`Findings::branches`].
    pub branches: Option<Branches>,
}

impl Check {
    pub(crate) fn of(verdict: Verdict) -> Self {
        Self {
            verdict,
            counterexample: None,
            reason: None,
            scenarios: 0,
            branches: None,
        }
    }

    pub(crate) fn spurious(java: String) -> Self {
        Self {
            counterexample: Some(java),
            ..Self::of(Verdict::Spurious)
        }
    }

    pub(crate) fn inconclusive(reason: String) -> Self {
        Self {
            reason: Some(reason),
            ..Self::of(Verdict::Inconclusive)
        }
    }
}

/// A candidate, and the scenario that refuted it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The candidate's body.
    pub candidate: String,
    /// Code, in either language, that builds the inputs, with comments on the difference.
    pub java: String,
    /// In how many scenarios the candidate had agreed by then.
    #[serde(skip)]
    pub(crate) agreed: usize,
    /// The time that it took to find and to shrink.
    #[serde(skip)]
    pub(crate) seconds: f64,
}

impl Counterexample {
    /// The field `java`, which has kept its name.
    #[cfg(test)]
    pub(crate) fn code(&self) -> &str {
        &self.java
    }

    /// One whose search began at `started`.
    pub(crate) fn new(candidate: String, code: String, agreed: usize, started: Instant) -> Self {
        Self {
            candidate,
            java: code,
            agreed,
            seconds: started.elapsed().as_secs_f64(),
        }
    }
}

impl Findings {
    pub(crate) fn none(method: String, stopped: Stopped) -> Self {
        Self {
            method,
            seconds: 0.0,
            equivalences: Vec::new(),
            stopped,
            reason: None,
            inconclusive: false,
            branches: None,
            unreached: Vec::new(),
            left_out: Vec::new(),
            evaluations: 0,
            discarded: 0,
            counterexamples: Vec::new(),
            search_seconds: 0.0,
            oracle: None,
            pytest: None,
            conditional: None,
            suspects: Vec::new(),
            caution: Caution::default(),
        }
    }
}
