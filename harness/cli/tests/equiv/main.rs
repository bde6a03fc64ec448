//! `reprise equiv`, through the real binary and real JVMs.

mod checks;
mod classes;
mod experiments;
mod oracles;
#[path = "../common/scratch.rs"]
mod scratch;
mod shell;
mod unruly;
