//! Rebuilds the crate when a bundled config changes.

fn main() {
    println!("cargo::rerun-if-changed=../../configs");
}
