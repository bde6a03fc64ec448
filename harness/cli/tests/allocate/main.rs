//! `reprise allocate` and `reprise measure`, through the binary.

mod bench;
mod input;
mod live;
mod measuring;
mod strategies;
mod study;
