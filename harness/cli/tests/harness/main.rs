//! The harness, through the real binary and the `command` technique.

mod browser;
mod cluster;
mod configs;
mod failures;
mod findings;
mod lab;
mod publishing;
mod reports;
mod resuming;
mod running;
#[path = "../common/scratch.rs"]
mod scratch;
mod sharing;
mod stored;
mod subjects;
mod sweeps;
