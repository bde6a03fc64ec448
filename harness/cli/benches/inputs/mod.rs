//! The large inputs of the benchmarks, made from a fixed seed.

pub mod journal;
pub mod logs;
pub mod long_files;
pub mod long_tests;
pub mod suite;
