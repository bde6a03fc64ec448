//! `reprise reduce`, through the real binary. In the projects, `stays` marks what must be left.

mod bad_input;
mod commands;
mod faults;
mod go;
mod inputs;
mod languages;
mod properties;
mod rows;
mod runs;
mod rust;
#[path = "../common/scratch.rs"]
mod scratch;
mod study;
mod unsteady;
#[path = "../common/venv.rs"]
mod venv;
