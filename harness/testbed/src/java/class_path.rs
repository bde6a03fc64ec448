//! What is on a project's class path, and the parts of JUnit that it lacks.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::PathBuf;

use reprise_subject::maven_class_path;

use super::source::Source;
use crate::{Error, Setup};

pub(super) const TEST_CASE: &str = "junit/framework/TestCase.class";
pub(super) const JUNIT4_TEST: &str = "org/junit/Test.class";
pub(super) const MOCKITO: &str = "org/mockito/configuration/DefaultMockitoConfiguration.class";
const JUPITER_API: &str = "org/junit/jupiter/api/Test.class";
const JUPITER_ENGINE: &str = "org/junit/jupiter/engine/JupiterTestEngine.class";
const LAUNCHER: &str = "org/junit/platform/launcher/Launcher.class";
pub(super) const PLATFORM: [&str; 3] = [
    LAUNCHER,
    "org/junit/platform/engine/TestEngine.class",
    "org/junit/platform/commons/JUnitException.class",
];
const PROCESSORS: &str = "META-INF/services/javax.annotation.processing.Processor";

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
                MOCKITO,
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

    /// The entries that have these files, if none is missing.
    pub fn entries_with(&self, names: &[&str]) -> Option<Vec<PathBuf>> {
        names.iter().map(|name| self.0.get(name).cloned()).collect()
    }

    pub fn has_processors(&self) -> bool {
        self.has(PROCESSORS)
    }

    fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    fn has_junit(&self) -> bool {
        self.has(TEST_CASE) || self.has(JUPITER_API)
    }

    /// The engine and the launcher that suit the project's Jupiter. Build tools add them unasked.
    pub fn missing_for_jupiter(&self) -> Result<Vec<PathBuf>, Error> {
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

/// The user's class path, or else the jars in the project; and JUnit, if that has none.
pub(super) fn libraries(setup: &Setup, sources: &[Source]) -> Result<Vec<PathBuf>, Error> {
    let mut libraries = setup.libraries("jar")?;
    if !Contents::of(&libraries).has_junit() {
        let uses_jupiter = sources
            .iter()
            .any(|source| String::from_utf8_lossy(&source.text).contains("org.junit.jupiter"));
        let junit = if uses_jupiter {
            "org.junit.jupiter:junit-jupiter:5.10.2"
        } else {
            "junit:junit:4.13.2"
        };
        libraries.extend(maven_class_path(junit)?);
    }
    Ok(libraries)
}
