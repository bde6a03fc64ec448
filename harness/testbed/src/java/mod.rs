//! Testing a Java project, through Maven or straight from its sources.

mod class_path;
mod compiler;
mod jvm;
mod maven;
mod replay;
mod source;
mod unmanaged;

pub(crate) use maven::Maven;
pub(crate) use unmanaged::Javac;
