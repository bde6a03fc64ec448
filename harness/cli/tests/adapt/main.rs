//! `reprise adapt`, through the real binary, on small projects that each show some hazards.

mod applying;
mod bad_input;
mod command;
mod copies;
mod java;
mod project;
mod properties;
mod python;
#[path = "../common/scratch.rs"]
mod scratch;
mod study;
mod suites;
#[path = "../common/venv.rs"]
mod venv;
