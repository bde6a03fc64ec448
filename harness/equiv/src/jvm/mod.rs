//! The worker JVM, which executes and observes.

mod connection;
mod requests;

pub(crate) use connection::{Halt, Hazard, Jvm, Launch, OBSERVE};
pub(crate) use requests::{
    Admission, Bits, Comparison, Compiled, Observation, Standing, StepStatus, Use,
};
