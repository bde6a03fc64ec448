//! `reprise equiv`, through the real binary and real JVMs.

mod checks;
mod classes;
mod experiments;
mod oracles;
mod shell;
mod unruly;
