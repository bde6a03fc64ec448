//! The JVM that runs a project's tests: our worker, with an adapter for each JUnit that it uses.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use include_dir::{Dir, include_dir};
use reprise_subject::maven_class_path;
use reprise_workers::{JavaProgram, Jdk, join_class_path};

use crate::Error;
use crate::workspace::Workspace;

static CORE: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/core");
static JUNIT3: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/junit3");
static JUNIT4: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/junit4");
static JUNIT5: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/junit5");
static WORKER: JavaProgram = JavaProgram {
    name: "tests",
    sources: &[&CORE],
};

const TEST_CASE: &str = "junit/framework/TestCase.class";
const JUNIT4_TEST: &str = "org/junit/Test.class";
const JUPITER_API: &str = "org/junit/jupiter/api/Test.class";
const JUPITER_ENGINE: &str = "org/junit/jupiter/engine/JupiterTestEngine.class";
const LAUNCHER: &str = "org/junit/platform/launcher/Launcher.class";
const PLATFORM: [&str; 3] = [
    LAUNCHER,
    "org/junit/platform/engine/TestEngine.class",
    "org/junit/platform/commons/JUnitException.class",
];
pub(super) const PROCESSORS: &str = "META-INF/services/javax.annotation.processing.Processor";

/// Each adapter, in the order in which the worker tries them, and the classes that it needs.
static ADAPTERS: [(JavaProgram, &[&str]); 3] = [
    (
        JavaProgram {
            name: "JUnit3",
            sources: &[&JUNIT3],
        },
        &[TEST_CASE],
    ),
    (
        JavaProgram {
            name: "JUnit4",
            sources: &[&JUNIT4],
        },
        &[JUNIT4_TEST],
    ),
    (
        JavaProgram {
            name: "JUnit5",
            sources: &[&JUNIT5],
        },
        &PLATFORM,
    ),
];

/// The first entry of a class path that has each of the files that we look for.
pub(super) struct Contents(HashMap<&'static str, PathBuf>);

impl Contents {
    pub fn of(class_path: &[PathBuf]) -> Self {
        let mut found = HashMap::new();
        for entry in class_path {
            let jar = File::open(entry)
                .ok()
                .filter(|_| entry.is_file())
                .and_then(|jar| zip::ZipArchive::new(std::io::BufReader::new(jar)).ok());
            for name in [
                TEST_CASE,
                JUNIT4_TEST,
                JUPITER_API,
                JUPITER_ENGINE,
                PROCESSORS,
            ]
            .into_iter()
            .chain(PLATFORM)
            {
                if jar.as_ref().map_or_else(
                    || entry.join(name).is_file(),
                    |jar| jar.index_for_name(name).is_some(),
                ) {
                    found.entry(name).or_insert_with(|| entry.clone());
                }
            }
        }
        Self(found)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn has_junit(&self) -> bool {
        self.has(TEST_CASE) || self.has(JUPITER_API)
    }

    /// The engine and the launcher that suit the project's Jupiter. Build tools add them unasked.
    fn missing_for_jupiter(&self) -> Result<Vec<PathBuf>, Error> {
        let Some(api) = self
            .0
            .get(JUPITER_API)
            .filter(|_| !self.has(JUPITER_ENGINE) || !self.has(LAUNCHER))
        else {
            return Ok(Vec::new());
        };
        let api = fs::canonicalize(api).map_err(Error::at(api))?;
        let name = api.file_stem().unwrap_or_default().to_string_lossy();
        let Some((_, version)) = name.split_once("junit-jupiter-api-") else {
            return Err(Error::Setup(
                "add junit-jupiter-engine and junit-platform-launcher to --classpath".to_owned(),
            ));
        };
        // Jupiter 5.x.y goes with Platform 1.x.y; since 6 they have one version.
        let platform = version
            .strip_prefix("5.")
            .map_or(version.to_owned(), |rest| format!("1.{rest}"));
        let mut jars = maven_class_path(&format!(
            "org.junit.platform:junit-platform-launcher:{platform}"
        ))?;
        jars.extend(maven_class_path(&format!(
            "org.junit.jupiter:junit-jupiter-engine:{version}"
        ))?);
        Ok(jars)
    }
}

/// How to start a JVM with a project's classes, its libraries and our worker.
pub(super) struct Jvm {
    class_path: Vec<PathBuf>,
    options: Vec<String>,
    arguments: Vec<&'static str>,
}

impl Jvm {
    pub fn new(
        mut class_path: Vec<PathBuf>,
        options: &[String],
        encoding: &'static str,
    ) -> Result<Self, Error> {
        class_path.extend(Contents::of(&class_path).missing_for_jupiter()?);
        let contents = Contents::of(&class_path);
        let worker = WORKER.classes(&[])?;
        let mut arguments = vec![encoding];
        for (adapter, needs) in ADAPTERS
            .iter()
            .filter(|(_, needs)| needs.iter().all(|name| contents.has(name)))
        {
            let jars = needs.iter().map(|name| contents.0[name].clone());
            class_path.push(adapter.classes(&jars.chain([worker.clone()]).collect::<Vec<_>>())?);
            arguments.push(adapter.name);
        }
        class_path.push(worker);
        Ok(Self {
            class_path,
            options: options.to_vec(),
            arguments,
        })
    }

    /// A `java` command that still lacks its main class. Classes in `first` hide the project's.
    pub fn java(&self, workspace: &Workspace, first: Option<&Path>) -> Result<Command, Error> {
        Jdk::find()?;
        let class_path: Vec<_> = first
            .map(Path::to_owned)
            .into_iter()
            .chain(self.class_path.iter().cloned())
            .collect();
        let mut java = workspace.command("java");
        // Test classes are new in every run, so the optimising compiler would never pay its way.
        java.args([
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xms128m",
            "-Xmx1g",
            "-ea",
        ]);
        for property in ["java.io.tmpdir", "java.util.prefs.userRoot"] {
            java.arg(format!(
                "-D{property}={}",
                workspace.beside("tmp").display()
            ));
        }
        java.args(&self.options)
            .arg("-cp")
            .arg(join_class_path(&class_path)?);
        Ok(java)
    }

    /// The worker, on classes that are already compiled.
    pub fn plain_worker(
        &self,
        workspace: &Workspace,
        first: Option<&Path>,
    ) -> Result<Command, Error> {
        let mut java = self.java(workspace, first)?;
        java.arg("reprise.tests.TestWorker").args(&self.arguments);
        Ok(java)
    }

    /// The worker, ready to compile variants.
    pub fn warm_worker(&self, workspace: &Workspace) -> Result<Command, Error> {
        let mut java = self.java(workspace, None)?;
        let saved = workspace.empty_folder("saved-classes")?;
        java.arg(format!("-Dreprise.saved={}", saved.display()));
        for package in ["api", "code", "util"] {
            java.arg(format!(
                "--add-opens=jdk.compiler/com.sun.tools.javac.{package}=ALL-UNNAMED"
            ));
        }
        java.arg("reprise.tests.TestWorker").args(&self.arguments);
        Ok(java)
    }
}

/// The encoding to tell javac. Latin-1 accepts any bytes, and UTF-8 is rarely valid by chance.
pub(super) fn encoding<'a>(mut texts: impl Iterator<Item = &'a [u8]>) -> &'static str {
    if texts.all(|text| str::from_utf8(text).is_ok()) {
        "UTF-8"
    } else {
        "ISO-8859-1"
    }
}
