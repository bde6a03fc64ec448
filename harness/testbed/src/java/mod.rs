//! Testing a Java project, through Maven or straight from its sources.

mod jvm;
mod maven;
mod replay;
mod sources;
mod trace;

pub(crate) use maven::Maven;
pub(crate) use replay::JUnit;
pub(crate) use sources::Sources;
