//! How a worker JVM is started.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use reprise_workers::{JavaProgram, Jdk, Worker, join_class_path};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::confinement::Confinement;
use crate::error::{Error, Result};

pub(crate) static OBSERVE: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/observe");

/// The JDK's own classes call these, so they stand on the boot class path.
static PROBES: JavaProgram = JavaProgram {
    name: "equiv-probes",
    sources: &[&include_dir!("$CARGO_MANIFEST_DIR/java/probe")],
};

static INSTRUMENTER: JavaProgram = JavaProgram {
    name: "equiv-instrumenter",
    sources: &[&include_dir!("$CARGO_MANIFEST_DIR/java/instrument")],
};

static WORKER: JavaProgram = JavaProgram {
    name: "equiv",
    sources: &[&OBSERVE, &include_dir!("$CARGO_MANIFEST_DIR/java/worker")],
};

const ASM: &str = "org.ow2.asm:asm:9.9";
const AGENT: &str = "agent.jar";

/// What a JVM is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// For searching. Its classes have probes, and all identity hashes are equal, since a seed must
    /// always give the same answer.
    Probed,
    /// For confirming. It has unchanged classes and real identity hashes. A strict one also has
    /// assertions on and another time zone.
    Plain { is_strict: bool },
    /// For javac. It runs no subject code.
    Compiler,
}

#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub role: Role,
    pub class_path: Vec<PathBuf>,
    /// The folder in which bodies are compiled.
    pub compiled: PathBuf,
    pub allow_io: bool,
}

/// A worker, and the folder in which it may write.
pub(super) struct Running {
    pub worker: Worker,
    _scratch: TempDir,
}

impl Launch {
    pub fn with_role(&self, role: Role) -> Self {
        Self {
            role,
            ..self.clone()
        }
    }

    pub(super) fn start(&self) -> Result<Running> {
        let scratch =
            TempDir::with_prefix("reprise-").map_err(Error::file(&std::env::temp_dir()))?;
        let probes = vec![PROBES.classes(&[])?];
        let mut code = [
            vec![WORKER.classes(&probes)?],
            probes.clone(),
            self.class_path.clone(),
        ]
        .concat();
        let jdk = Jdk::find()?;
        let mut java = jdk.java_in_home(&code)?;
        java.current_dir(scratch.path());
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
        if self.role == Role::Probed {
            java.args(["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2"]);
            // From JDK 18 reflection spins classes now and then, which the probes would see.
            java.arg("-Djdk.reflect.useNativeAccessorOnly=true");
            let asm = reprise_subject::maven_class_path(ASM).map_err(|error| {
                Error::Jvm(format!("ASM is needed to put probes into classes: {error}"))
            })?;
            let instrumenter = [
                vec![INSTRUMENTER.classes(&[&probes[..], &asm].concat())?],
                asm,
            ]
            .concat();
            write_agent(&scratch.path().join(AGENT)).map_err(Error::file(scratch.path()))?;
            java.env("REPRISE_INSTRUMENTER", join_class_path(&instrumenter)?)
                .arg(format!("-Xbootclasspath/a:{}", probes[0].display()))
                .arg(format!("-javaagent:{AGENT}"));
            code.extend(instrumenter);
        }
        if let Role::Plain { is_strict: true } = self.role {
            java.args(["-enableassertions", "-Duser.timezone=America/Sao_Paulo"]);
        } else {
            java.arg("-Duser.timezone=UTC");
        }
        if self.role != Role::Compiler {
            code.push(self.compiled.clone());
            let confinement = Confinement {
                // Some JDKs keep the libraries that they link beside their home.
                programs: jdk.home()?.parent().unwrap_or(Path::new("/")),
                code: &code,
                scratch: scratch.path(),
                allow_io: self.allow_io,
            };
            confinement
                .impose(&mut java)
                .map_err(|error| Error::Jvm(format!("cannot confine the JVM: {error}")))?;
        }
        let worker = Worker::start(
            java.arg("reprise.equiv.Worker")
                .arg(self.allow_io.to_string()),
        )?;
        Ok(Running {
            worker,
            _scratch: scratch,
        })
    }
}

/// An agent must come as a jar, though its class is on the class path.
fn write_agent(path: &Path) -> std::io::Result<()> {
    let mut jar = zip::ZipWriter::new(File::create(path)?);
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    jar.start_file("META-INF/MANIFEST.MF", stored)?;
    jar.write_all(b"Premain-Class: reprise.equiv.Agent\nCan-Retransform-Classes: true\n")?;
    jar.finish()?;
    Ok(())
}
