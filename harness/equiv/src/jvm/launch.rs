//! How a worker JVM is started.

use std::path::PathBuf;

use include_dir::{Dir, include_dir};
use reprise_workers::{JavaProgram, Jdk, Worker};

use crate::error::Result;

pub(crate) static OBSERVE: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/observe");

static WORKER: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/worker");

static PROGRAM: JavaProgram = JavaProgram {
    name: "equiv",
    sources: &[&OBSERVE, &WORKER],
};

/// The last JDK that allows the security manager on which the worker's guard is built.
const LAST_GUARDED_JDK: u32 = 23;

#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub class_path: Vec<PathBuf>,
    pub allow_io: bool,
    /// A plain JVM has real identity hashes and another time zone, to expose what depends on them.
    /// The other kind is for searching, where a seed must always give the same answer.
    pub plain: bool,
}

impl Launch {
    /// Whether subject code can be kept from files, processes and the network.
    pub fn is_guarded() -> Result<bool> {
        Ok(Jdk::find()?.feature() <= LAST_GUARDED_JDK)
    }

    pub(super) fn start(&self) -> Result<Worker> {
        let class_path = [vec![PROGRAM.classes(&[])?], self.class_path.clone()].concat();
        let mut java = Jdk::find()?.java(&class_path)?;
        java.args([
            "-Xmx320m",
            "-Xms112m",
            "-Xmn32m",
            "-XX:+UseSerialGC",
            "-XX:-StackTraceInThrowable",
        ]);
        java.args([
            "-Djava.awt.headless=true",
            "-Djava.io.tmpdir=.",
            "-Duser.language=en",
            "-Duser.country=US",
        ]);
        // A search is over before the optimising compiler would have paid for itself.
        java.arg("-XX:TieredStopAtLevel=1");
        if self.plain {
            java.arg("-Duser.timezone=America/Sao_Paulo");
        } else {
            java.args([
                "-Duser.timezone=UTC",
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:hashCode=2",
            ]);
        }
        if Self::is_guarded()? {
            java.arg("-Djava.security.manager=allow");
        }
        Ok(Worker::start(
            java.arg("reprise.equiv.Worker")
                .arg(self.allow_io.to_string()),
        )?)
    }
}
