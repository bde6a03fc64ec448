//! What release 0.1.0 offered is still there. Additions are allowed, and the records are never edited.
//!
//! What it stored is opened by other tests: a config, a manifest, results and a suite in
//! `harness/stored.rs`, and the `*-1` fixtures of `equiv` and `explain`.

mod config;
mod flags;
mod json;
mod library;
mod record;
#[path = "../common/scratch.rs"]
mod scratch;
