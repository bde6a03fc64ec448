//! Finds sequences of calls that do what a method of a real Java or Python class does.
//!
//! This implements Goffi, Gorla, Mattavelli, Pezzè and Tonella, "Search-based Synthesis of
//! Equivalent Method Sequences", FSE 2014. For Java it needs a JDK, version 17 or later, and Maven
//! to fetch ASM once; for Python, version 3.9 or later. A verdict rests on testing, and is no proof.
//!
//! ```
//! use reprise_equiv::{Library, Options, Synthesizer, Verdict};
//!
//! let synthesizer = Synthesizer::new(&Library::default())?;
//! let mut options = Options::default();
//! options.budget = 2_000;
//!
//! let findings = synthesizer.synthesize("java.util.Stack", "firstElement()", &options)?;
//! assert!(findings.equivalences.iter().any(|found| found.body == "return self.get(0);"));
//!
//! let check = synthesizer.check("java.util.Stack", "pop()", "return self.remove(0);", 1)?;
//! assert_eq!(check.verdict, Verdict::Spurious);
//! # Ok::<(), reprise_equiv::Error>(())
//! ```

mod body;
mod caution;
mod check;
mod clock;
mod code;
mod compiler;
mod confinement;
mod confirmer;
mod engine;
mod error;
mod evidence;
mod executor;
mod findings;
mod hazard;
mod java;
mod junit;
mod jvm;
mod lab;
mod language;
mod narration;
mod near;
mod options;
mod permits;
mod program;
mod provider;
mod python;
mod refute;
mod report;
mod scenario;
mod search;
mod session;
mod study;
mod synthesis;
mod target;

pub use confinement::unconfined;
pub use error::Error;
pub use findings::{
    Branches, Check, Conditional, Counterexample, Equivalence, Findings, LeftOut, Suspect, Verdict,
};
pub use options::{Language, Library, Options, Search};
pub use report::{Recheck, Report};
pub use reprise_trial::Stopped;
#[doc(hidden)]
pub use study::Equiv;

use engine::Engine;

/// A library in a warm JVM or interpreter, which ends when this is dropped. Use one for each thread.
pub struct Synthesizer {
    engine: Engine,
}

impl Synthesizer {
    /// Starts the JVM, and compiles the user's scenarios if there are any.
    pub fn new(library: &Library) -> Result<Self, Error> {
        Ok(Self {
            engine: Engine::open(library)?,
        })
    }

    /// The signatures of a class's public methods, such as `add(int,Object)`, in order.
    pub fn methods(&self, class: &str) -> Result<Vec<String>, Error> {
        self.engine.methods(class)
    }

    /// A method's signature as [`Self::methods`] spells it, or an error that names the nearest.
    pub fn signature(&self, class: &str, method: &str) -> Result<String, Error> {
        self.engine.signature(class, method)
    }

    /// Searches for the equivalents of one method. A method that cannot be studied is no error:
    /// [`Findings::reason`] says why.
    pub fn synthesize(
        &self,
        class: &str,
        method: &str,
        options: &Options,
    ) -> Result<Findings, Error> {
        self.engine.synthesize(class, method, options)
    }

    /// Judges the claim that `body`, statements over `self` and `p0`, `p1`, …, does what the
    /// method does.
    pub fn check(&self, class: &str, method: &str, body: &str, seed: u64) -> Result<Check, Error> {
        self.engine.check(class, method, &[body], seed)?.remove(0)
    }

    /// Checks the equivalences that were saved for one method against this version of the library.
    pub fn recheck(&self, class: &str, saved: &Findings, seed: u64) -> Result<Vec<Recheck>, Error> {
        report::recheck(saved, |bodies| {
            self.engine.check(class, &saved.method, bodies, seed)
        })
    }
}
