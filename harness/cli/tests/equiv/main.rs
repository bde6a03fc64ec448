//! `reprise equiv`, through the real binary and real JVMs and interpreters.

mod checks;
mod classes;
mod confinement;
mod experiments;
mod near;
mod oracles;
mod python;
mod refutation;
#[path = "../common/scratch.rs"]
mod scratch;
mod shell;
mod unruly;
