//! Chooses which tests to run next, so that the reliability that users see rises fastest.
//!
//! ```
//! use reprise_allocate::{Faults, Options, Profile, Suite, simulate};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("tests.csv"), "test,partition\nopen,files\nprint,printing\n")?;
//! std::fs::write(folder.path().join("faults.csv"), "fault,test\nleak,open\n")?;
//!
//! let suite = Suite::open(folder.path(), None)?;
//! let faults = Faults::open(folder.path(), &suite)?.expect("there is a fault table");
//! let run = simulate(&suite, &faults, &Profile::random(&suite, 1), &Options::default())?;
//! assert_eq!(run.reliability.last(), Some(&1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod change;
mod error;
mod growth;
mod live;
mod measure;
mod names;
mod options;
mod oracle;
mod pool;
mod profile;
mod random;
mod session;
mod simulation;
mod strategy;
mod study;
mod suite;

pub use error::Error;
pub use live::{Estimate, Failure, LiveOptions, LiveRun, run_live, run_live_in};
#[doc(hidden)]
pub use measure::MeasureTechnique;
pub use measure::{MeasureOptions, Measurement, measure};
pub use options::{Covrel, Options, Strategy, Update};
pub use profile::Profile;
pub use simulation::{Order, Simulation, order, simulate};
#[doc(hidden)]
pub use study::AllocateTechnique;
pub use suite::{Criterion, Faults, Suite};
