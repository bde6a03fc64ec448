//! The worker JVM, which executes and observes.

mod connection;
mod hazard;
mod launch;
mod requests;

pub(crate) use connection::Jvm;
pub(crate) use hazard::{Halt, Hazard};
pub(crate) use launch::{Launch, OBSERVE};
pub(crate) use requests::{Admission, Compiled, Standing, StepStatus, Use};
