//! The harness, through the real binary and the `command` technique.

mod configs;
mod failures;
mod lab;
mod reports;
mod resuming;
mod running;
mod subjects;
