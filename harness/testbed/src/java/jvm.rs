//! The JVM that runs a project's tests: our worker, with an adapter for each JUnit that it uses.

use std::path::{Path, PathBuf};
use std::process::Command;

use include_dir::{Dir, include_dir};

use reprise_workers::{JavaProgram, Jdk, join_class_path};

use super::class_path::{Contents, JUNIT4_TEST, MOCKITO, PLATFORM, TEST_CASE};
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
static MOCKITO_SETTINGS: JavaProgram = JavaProgram {
    name: "mockito",
    sources: &[&include_dir!("$CARGO_MANIFEST_DIR/java/mockito")],
};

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

/// The worker is compiled for this release.
const OLDEST_JDK: u32 = 17;

fn can_run_worker(home: &Path) -> bool {
    let release = std::fs::read_to_string(home.join("release")).unwrap_or_default();
    let feature = regex::regex!(r#"(?m)^JAVA_VERSION="(\d+)"#).captures(&release);
    let feature = feature.and_then(|found| found[1].parse::<u32>().ok());
    feature >= Some(OLDEST_JDK) && home.join("bin/javac").is_file()
}

/// How to start a JVM with a project's classes, its libraries and our worker.
#[derive(Clone)]
pub(super) struct Jvm {
    pub program: PathBuf,
    class_path: Vec<PathBuf>,
    pub options: Vec<String>,
    /// The packages below `java` that the warm worker may look into.
    pub opened: &'static [&'static str],
    arguments: Vec<&'static str>,
}

impl Jvm {
    /// `home` is the JDK that the build uses. The `java` on the PATH stands in if the worker cannot run on that.
    pub fn new(
        home: Option<&Path>,
        mut class_path: Vec<PathBuf>,
        options: &[String],
        encoding: &'static str,
    ) -> Result<Self, Error> {
        class_path.extend(Contents::of(&class_path).missing_for_jupiter()?);
        let contents = Contents::of(&class_path);
        let worker = WORKER.classes(&[])?;
        let mut arguments = vec![encoding];
        for (adapter, needs) in &ADAPTERS {
            if let Some(mut jars) = contents.entries_with(needs) {
                jars.push(worker.clone());
                class_path.push(adapter.classes(&jars)?);
                arguments.push(adapter.name);
            }
        }
        if let Some(jars) = contents.entries_with(&[MOCKITO]) {
            class_path.push(MOCKITO_SETTINGS.classes(&jars)?);
        }
        class_path.push(worker);
        Ok(Self {
            program: home
                .filter(|home| can_run_worker(home))
                .map_or("java".into(), |home| home.join("bin/java")),
            class_path,
            options: options.to_vec(),
            opened: &[],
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
        let mut java = workspace.jvm_command(&self.program);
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
        // Each run defines its classes anew, and only a full collection frees the old ones.
        java.arg("-XX:MetaspaceSize=160m");
        for package in self.opened {
            java.arg(format!("--add-opens=java.base/java.{package}=ALL-UNNAMED"));
        }
        for package in ["api", "code", "util"] {
            java.arg(format!(
                "--add-opens=jdk.compiler/com.sun.tools.javac.{package}=ALL-UNNAMED"
            ));
        }
        java.arg("reprise.tests.TestWorker").args(&self.arguments);
        Ok(java)
    }
}
