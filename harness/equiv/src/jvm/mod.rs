//! The worker JVM, which executes and observes.

mod connection;
mod exploring;
mod launch;
mod messages;
mod requests;

pub(crate) use connection::Jvm;
pub(crate) use exploring::{Compared, Quest, Rival, Sighting, StepEnd};
pub(crate) use launch::{Launch, OBSERVE, Role};
pub(crate) use messages::Relation;
pub(crate) use requests::{Admission, Compiled, Standing, StepStatus, Use};
