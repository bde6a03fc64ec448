//! Rebuilds the crate when a worker's source changes.

fn main() {
    println!("cargo::rerun-if-changed=csharp");
    println!("cargo::rerun-if-changed=java");
    println!("cargo::rerun-if-changed=node");
    println!("cargo::rerun-if-changed=python");
}
