//! `reprise explain` and `reprise events`, through the real binary.

mod bad_input;
#[path = "../common/browser/mod.rs"]
mod browser;
mod delays;
mod desk;
mod models;
mod page;
mod patterns;
mod reading;
#[path = "../common/scratch.rs"]
mod scratch;
mod study;
mod words;
mod wrappers;
