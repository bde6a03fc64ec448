//! Rebuilds the crate when a bundled subject changes.

fn main() {
    println!("cargo::rerun-if-changed=../../subjects");
}
