//! Jazzer, and the judge's own Java, fetched and compiled into the cache.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use reprise_subject::maven_class_path;
use reprise_workers::{JavaProgram, Jdk};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{Error, Result};

pub(crate) static LEASH: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/leash");
pub(crate) static HARNESS: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/harness");
const LIBRARIES: [&str; 2] = ["com.code-intelligence:jazzer:0.30.0", "org.ow2.asm:asm:9.8"];
/// The newest whose class files both libraries read.
const NEWEST_JDK: u32 = 25;
const AGENT_MANIFEST: &str =
    "Manifest-Version: 1.0\nPremain-Class: reprise.judge.Agent\nCan-Retransform-Classes: true\n";

pub(crate) struct Tools {
    pub(crate) jdk: &'static Jdk,
    /// For the boot class path.
    pub(crate) leash: PathBuf,
    pub(crate) class_path: Vec<PathBuf>,
}

impl Tools {
    pub(crate) fn fetch() -> Result<Self> {
        static LEASH_SOURCES: [&Dir; 1] = [&LEASH];
        static HARNESS_SOURCES: [&Dir; 1] = [&HARNESS];
        let jdk = Jdk::find()?;
        if jdk.feature() > NEWEST_JDK {
            return Err(Error::JdkTooNew {
                found: jdk.feature(),
                newest: NEWEST_JDK,
            });
        }
        let mut class_path = Vec::new();
        for coordinates in LIBRARIES {
            class_path.extend(maven_class_path(coordinates)?);
        }
        let program = |name, sources| JavaProgram { name, sources };
        let leash = program("judge-leash", &LEASH_SOURCES).classes(&[])?;
        let needed = [class_path.as_slice(), std::slice::from_ref(&leash)].concat();
        class_path.push(program("judge", &HARNESS_SOURCES).classes(&needed)?);
        Ok(Self {
            jdk,
            leash,
            class_path,
        })
    }
}

/// The JVM wants an agent in a jar, but finds its class on the class path.
pub(crate) fn write_agent(jar: &Path) -> io::Result<()> {
    let mut zip = ZipWriter::new(File::create(jar)?);
    zip.start_file("META-INF/MANIFEST.MF", SimpleFileOptions::default())?;
    zip.write_all(AGENT_MANIFEST.as_bytes())?;
    zip.finish()?;
    Ok(())
}
