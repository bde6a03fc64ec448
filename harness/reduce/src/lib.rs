//! Delta debugging over statements.
//!
//! [`adapt()`] removes a feature from a program by test-based software minimisation (Christi, Groce
//! and Wellman, "Building Resource Adaptations via Test-Based Software Minimization"): statements
//! go for as long as the tests that are not sacrificed pass. [`Adapt`] offers it to the harness.
//!
//! ```
//! use reprise_reduce::{Labels, Options, Setup, adapt};
//!
//! let project = tempfile::tempdir()?;
//! std::fs::write(project.path().join("a.py"), "def f():\n    print(1)\n    return 2\n")?;
//! let mut setup = Setup::new(project.path(), ["a.py"]);
//! setup.test_command = Some("python3 -c 'import a; assert a.f() == 2'".to_owned());
//!
//! let adaptation = adapt(&setup, &Labels::default(), &Options::default(), &|_| {})?;
//! assert_eq!(adaptation.removed[0].text, "print(1)");
//! assert!(adaptation.minimal);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`reduce()`] cuts a failing test down to the statements that show its failure (Christi and Weber,
//! "On Reducibility of Developer-Written Unit Tests in C#"), or an input to the parts that do.
//! [`Reduce`] offers it to the harness.
//!
//! ```
//! use reprise_reduce::{Request, reduce};
//!
//! let project = tempfile::tempdir()?;
//! let file = project.path().join("test_sum.py");
//! std::fs::write(&file, "def test_sum():\n    a = 1\n    b = 2\n    assert b == 3\n")?;
//! let mut request = Request::new(file);
//! request.test = Some("test_sum".to_owned());
//!
//! let reduction = reduce(&request, &|_| {})?;
//! assert_eq!(reduction.failure, "AssertionError: assert 2 == 3");
//! assert_eq!(reduction.removed[0].text, "a = 1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adapt;
mod apply;
mod cells;
mod change;
mod conversation;
mod error;
mod names;
mod progress;
mod reduce;
mod search;
mod shrink;
mod trial;

pub use adapt::{
    Adapt, Adaptation, Cutoff, Formula, Heuristic, Labels, Options, Remove, Strategy, adapt,
};
pub use change::{Reason, Removed};
pub use error::Error;
pub use progress::Progress;
pub use reduce::{Algorithm, Aspect, Flakiness, Reduce, Reduction, Request, reduce};
pub use reprise_syntax::Concern;
pub use reprise_testbed::Setup;
pub use reprise_trial::Stopped;
