//! `reduce`, `adapt`, `measure` and live `allocate` through each toolchain's real tools, with no
//! flag that names one. In the projects, `stays` marks what a reduction must leave.

mod dotnet;
mod go;
mod gradle;
mod node;
mod project;
#[path = "../reduce/runs.rs"]
#[allow(unused, reason = "only its checks are needed here")]
mod runs;
mod rust;
#[path = "../common/scratch.rs"]
mod scratch;
