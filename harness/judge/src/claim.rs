//! What the judge is asked, and what it answers.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The library method that claims are about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Method {
    /// The library; empty for the JDK.
    pub class_path: Vec<PathBuf>,
    /// The binary name of the class.
    pub class: String,
    /// With simple erased type names, such as `add(int,Object)`.
    pub signature: String,
    /// The method's name alone.
    pub name: String,
    /// The source type of `self`, such as `java.util.Stack<Integer>`. None for a static method.
    pub self_type: Option<String>,
    /// The source types of `p0`, `p1`, ….
    pub parameter_types: Vec<String>,
    /// A source type, or `void`.
    pub return_type: String,
    /// The user's Java source file of factories.
    pub scenarios: Option<PathBuf>,
}

/// That some statements do what the method does, wherever it returns normally.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Claim {
    /// Statements over `self`, `p0`, `p1`, …; in Java, compiled under `import java.util.*`.
    pub body: String,
    /// If there is one, nothing is claimed where it is false or throws.
    pub condition: Option<String>,
    /// Whether they also throw the same class of exception wherever the method throws.
    pub also_throws_alike: bool,
}

/// What became of a claim.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ruling {
    /// No difference was found.
    Stands {
        /// The distinct inputs on which the method returned and the body agreed.
        exercised: u64,
        /// For a claim with a condition: all those on which the method returned.
        returned: Option<u64>,
    },
    /// A difference was found, and showed again and again.
    Refuted {
        /// How the input is built, much as Java would say it, and what differs.
        input: String,
        /// The claim would stand without `also_throws_alike`.
        only_when_it_throws: bool,
    },
    /// There is too little evidence, or the body does not compile.
    NotExercised {
        /// Why.
        reason: String,
    },
}
