//! `reprise reduce`, through the real binary. In the projects, `stays` marks what must be left.

mod bad_input;
mod commands;
mod faults;
mod languages;
mod properties;
mod runs;
#[path = "../common/scratch.rs"]
mod scratch;
mod study;
#[path = "../common/venv.rs"]
mod venv;
