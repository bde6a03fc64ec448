//! `reprise adapt`, through the real binary, on small projects that each show some hazards.

mod bad_input;
mod command;
mod java;
mod project;
mod properties;
mod python;
#[path = "../common/scratch.rs"]
mod scratch;
mod study;
