//! The worker JVM, which executes and observes.

mod confinement;
mod connection;
mod exploring;
mod hazard;
mod launch;
mod messages;
mod requests;

pub use confinement::unconfined;
pub(crate) use connection::Jvm;
pub(crate) use exploring::{Compared, Quest, Rival, Sighting, StepEnd};
pub(crate) use hazard::{Halt, Hazard};
pub(crate) use launch::{Launch, OBSERVE, Role};
pub(crate) use messages::Relation;
pub(crate) use requests::{Admission, Compiled, Standing, StepStatus, Use};
