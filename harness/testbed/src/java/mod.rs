//! Testing a Java project, through Maven or straight from its sources.

mod class_path;
mod javac;
mod jvm;
mod maven;
mod replay;
mod source;

mod unmanaged;

pub(crate) use maven::Maven;
pub(crate) use replay::JUnitPlayer;
pub(crate) use unmanaged::Unmanaged;
