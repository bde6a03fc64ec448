//! The harness, through the real binary and the `command` technique.

#[path = "../common/browser/mod.rs"]
mod browser;
mod cluster;
mod configs;
mod conversation;
mod datasets;
mod failures;
mod findings;
mod lab;
mod notes;
mod page;
mod publishing;
mod python;
mod reports;
mod resuming;
mod running;
mod scorecard;
#[path = "../common/scratch.rs"]
mod scratch;
mod sharing;
mod statistics;
mod stored;
mod subjects;
mod sweeps;
mod watching;
