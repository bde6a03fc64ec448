//! `reprise allocate` and `reprise measure`, through the binary.

mod bench;
mod change;
mod input;
mod live;
mod measuring;
#[path = "../common/scratch.rs"]
mod scratch;
mod strategies;
mod study;
