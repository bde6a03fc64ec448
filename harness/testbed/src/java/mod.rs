//! Testing a Java project, through Maven or straight from its sources.

mod jvm;
mod maven;
mod sources;

pub(crate) use maven::Maven;
pub(crate) use sources::Sources;
