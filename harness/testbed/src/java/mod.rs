//! Testing a Java project, through Maven or Gradle, or straight from its sources.

mod class_path;
mod compiler;
mod gradle;
mod jvm;
mod lineup;
mod maven;
mod modules;
mod replay;
mod source;
mod unmanaged;

pub(crate) use gradle::Gradle;
pub(crate) use maven::Maven;
pub(crate) use unmanaged::Javac;
