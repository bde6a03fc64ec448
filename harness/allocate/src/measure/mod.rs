//! Makes a suite from a project: its tests, their count spectra, and seeded faults.

mod partitions;
mod seeding;
pub(crate) mod sources;
mod tables;
mod technique;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use reprise_syntax::{Level, SourceFile};
use reprise_testbed::{Setup, Standing, TestId, Testbed};
use serde::Serialize;

use self::partitions::Partitions;
use self::tables::Tables;
pub use self::technique::MeasureTechnique;
use crate::Error;

/// What to measure, and how to run a project's tests.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MeasureOptions {
    /// The files and folders to count in, relative to the project. By default, all code of its main
    /// language that does not look like tests.
    pub sources: Vec<PathBuf>,
    /// Globs over Java test classes, paths for pytest, or names for the test command; all by default.
    pub tests: Vec<String>,
    /// Partitions as `NAME=GLOB`, of which the first that matches a test's name holds. The partition
    /// of any other test is its file or class.
    pub partitions: Vec<String>,
    /// The libraries of Java sources that Maven does not build.
    pub class_path: Option<Vec<PathBuf>>,
    /// For C and C++, a command that builds the project and runs `{tests}`.
    pub test_command: Option<String>,
    /// How many faults to seed.
    pub faults: usize,
    /// Fixes the choice of faults.
    pub seed: u64,
    /// The longest that a build or a test of the unchanged project may take.
    pub timeout: Duration,
}

impl Default for MeasureOptions {
    fn default() -> Self {
        Self {
            sources: Vec::new(),
            tests: Vec::new(),
            partitions: Vec::new(),
            class_path: None,
            test_command: None,
            faults: 0,
            seed: 1,
            timeout: Duration::from_secs(20 * 60),
        }
    }
}

/// The size of a measured suite.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// The tests in it.
    pub tests: usize,
    /// Its partitions.
    pub partitions: usize,
    /// The functions that some test runs.
    pub functions: usize,
    /// The statements that some test runs.
    pub statements: usize,
    /// The branches that some test takes.
    pub branches: usize,
    /// The faults that were kept.
    pub faults: usize,
    /// The mutants that were tried for them.
    pub mutants_tried: usize,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Measures a copy of `project`, and writes the suite into the folder `out`. It tells `progress`
/// of each stage.
pub fn measure(
    project: &Path,
    out: &Path,
    options: &MeasureOptions,
    progress: &dyn Fn(&str),
) -> Result<Measurement, Error> {
    let mut partitions = Partitions::new(&options.partitions)?;
    tables::check_folder(out)?;
    let mut warnings = Vec::new();
    let mut setup = Setup::new(project, sources::find(project, options, &mut warnings)?);
    (setup.tests, setup.class_path, setup.timeout) = (
        options.tests.clone(),
        options.class_path.clone(),
        options.timeout,
    );
    setup.test_command = options
        .test_command
        .as_deref()
        .map(reprise_testbed::with_coverage)
        .transpose()?;
    progress(&format!(
        "building and testing {} source files",
        setup.targets.len()
    ));
    let testbed = Testbed::open(&setup)?;
    warnings.extend(
        testbed
            .program()
            .files()
            .iter()
            .filter_map(SourceFile::warning)
            .filter(|_| options.test_command.is_none()),
    );
    let (suite, mut tables) = (testbed.suite(), Tables::default());

    let (mut tests, others): (Vec<_>, Vec<_>) = suite.ids().partition(|&id| suite[id].passes());
    // Some frameworks run a class's tests in another order each time.
    tests.sort_by_key(|&id| &suite[id].name);
    let broken = others
        .into_iter()
        .filter(|&id| suite[id].standing != Standing::Skipped);
    let broken = Vec::from_iter(broken);
    tables.left_out = broken.iter().map(|&id| suite[id].name.clone()).collect();
    for file in testbed.program().files() {
        tables.add_file(&file.path, &file.text);
    }
    for file in sources::of_tests(project, &suite.ids().map(|id| suite[id].group()).collect()) {
        let path = project.join(&file);
        tables.add_file(
            &file,
            &std::fs::read(&path).map_err(|error| Error::at(&path, error))?,
        );
    }
    warnings.extend(some_tests(
        &testbed,
        broken,
        "fail or flake before any change, and are left out",
    ));

    progress(&format!("counting what each of {} tests runs", tests.len()));
    let (mut counter, mut covered, mut partial) =
        (testbed.counter(&mut warnings)?, HashSet::new(), Vec::new());
    for &id in &tests {
        let counted = counter.count(&suite[id], options.timeout)?;
        if reprise_process::interrupted() {
            return Err(reprise_testbed::Error::Interrupted.into());
        }
        partial.extend((!counted.passed).then_some(id));
        let statements = counted
            .counts
            .iter()
            .filter(|(entity, _)| entity.level == Level::Statement);
        covered.extend(statements.map(|(entity, _)| (entity.file, entity.line)));
        tables.add_test(&suite[id].name, partitions.of(&suite[id]), counted);
    }
    drop(counter);
    if covered.is_empty() {
        let advice = if options.test_command.is_some() {
            "the test command must compile them, with cc or gcc from the PATH"
        } else {
            "check --source, and that the tests do not use an installed version of them"
        };
        return Err(Error(format!(
            "no test runs a statement of the sources; {advice}"
        )));
    }
    warnings.extend(some_tests(
        &testbed,
        partial,
        "do not pass alone with counters, so their counts may be partial",
    ));
    warnings.extend(partitions.unused());

    let mutants_tried = seeding::seed(&testbed, &tests, &covered, options, &mut tables, progress)?;
    let mut measurement = Measurement {
        mutants_tried,
        warnings,
        ..tables.sizes()
    };
    if measurement.faults < options.faults {
        measurement.warnings.push(format!(
            "only {} of {mutants_tried} mutants made a usable fault",
            measurement.faults
        ));
    }
    tables.write(out, &measurement, options.seed)?;
    Ok(measurement)
}

fn some_tests(testbed: &Testbed, tests: Vec<TestId>, what: &str) -> Option<String> {
    let first = &testbed.suite()[*tests.first()?].name;
    Some(format!(
        "{} of the tests {what}, such as {first}",
        tests.len()
    ))
}
