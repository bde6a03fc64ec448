//! `reprise equiv`, through the real binary and real JVMs.

mod checks;
mod classes;
mod confinement;
mod experiments;
mod oracles;
mod refutation;
#[path = "../common/scratch.rs"]
mod scratch;
mod shell;
mod unruly;
