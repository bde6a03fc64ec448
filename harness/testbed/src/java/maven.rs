//! A Maven project: `mvn test` is the plain run, and gives the class path for the warm worker.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use reprise_process::Output;
use reprise_syntax::Program;

use super::javac::encoding;
use super::jvm::Jvm;
use crate::junit_xml;
use crate::run::Results;
use crate::runner::{FirstRun, Plain, Prepared, Runner};
use crate::tool::{execute, log};
use crate::workspace::{Workspace, files_with_extension};
use crate::{Error, Setup, Test};

const CLASS_PATH_GOAL: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
/// Each module writes this file below its own folder.
const CLASS_PATH_FILE: &str = "target/reprise.classpath";
/// Linux allows 128 KiB for one argument.
const LONGEST_SELECTION: usize = 100_000;

pub(crate) struct Maven {
    jvm: Jvm,
    /// The module of the first target, in whose folder warm tests run.
    module: PathBuf,
}

impl Maven {
    /// Whether Maven builds this project. A class path turns it off.
    pub fn builds(setup: &Setup, workspace: &Workspace) -> bool {
        setup.class_path.is_none() && workspace.root().join("pom.xml").is_file()
    }

    pub fn prepare(
        setup: &Setup,
        program: &Program,
        workspace: &Workspace,
    ) -> Result<Prepared, Error> {
        let mut command = mvn_test(workspace, &setup.tests.join(",").replace('.', "/"))?;
        let output = execute(listing_class_path(&mut command), setup.timeout)?;
        let results = results(workspace, &output).map_err(Error::Build)?;
        let runner = Self {
            jvm: Jvm::new(
                class_path(workspace)?,
                &setup.jvm_args,
                encoding(program.files().iter().map(|file| &file.text[..])),
            )?,
            module: module_of(workspace, &program.files()[0].path),
        };
        Ok(Prepared {
            runner: Box::new(runner),
            first_run: FirstRun::Done(results),
            warnings: Vec::new(),
        })
    }
}

impl Runner for Maven {
    /// Old versions of Surefire select classes reliably and methods less so. So methods are named
    /// only when a test that nobody asked for hangs or exits.
    fn run(&self, workspace: &Workspace, tests: &[&Test], limit: Duration) -> Result<Plain, Error> {
        let mut methods: IndexMap<_, Vec<_>> = IndexMap::new();
        for (class, method) in tests.iter().filter_map(|test| test.name.split_once('#')) {
            methods
                .entry(class.replace('.', "/"))
                .or_default()
                .push(method);
        }
        let classes: IndexSet<_> = tests
            .iter()
            .map(|test| test.group().replace('.', "/"))
            .collect();
        let mut command = mvn_test(workspace, &Vec::from_iter(classes).join(","))?;
        let mut output = execute(
            command.args(tests.is_empty().then_some("-DskipTests")),
            limit,
        )?;
        if !output.success() && output.stdout_text().contains("T E S T S") {
            let selection: Vec<_> = methods
                .iter()
                .map(|(class, names)| format!("{class}#{}", names.join("+")))
                .collect();
            output = execute(&mut mvn_test(workspace, &selection.join(","))?, limit)?;
        }
        Ok(results(workspace, &output))
    }

    fn worker_command(&self, workspace: &Workspace) -> Result<Option<Command>, Error> {
        let mut worker = self.jvm.warm_worker(workspace)?;
        worker.current_dir(workspace.root().join(&self.module));
        Ok(Some(worker))
    }
}

pub(super) fn listing_class_path(mvn: &mut Command) -> &mut Command {
    mvn.args([CLASS_PATH_GOAL, "-DoutputEncoding=UTF-8"])
        .arg(format!("-Dmdep.outputFile={CLASS_PATH_FILE}"))
}

/// The classes and libraries of all modules, after a build that listed them.
pub(super) fn class_path(workspace: &Workspace) -> Result<Vec<PathBuf>, Error> {
    let (mut folders, mut libraries) = (IndexSet::new(), IndexSet::new());
    for listing in files_with_extension(workspace.root(), "classpath")
        .iter()
        .filter(|path| path.ends_with(CLASS_PATH_FILE))
    {
        folders.extend(["test-classes", "classes"].map(|name| listing.with_file_name(name)));
        let text = fs::read_to_string(listing).map_err(Error::at(listing))?;
        libraries.extend(std::env::split_paths(text.trim()));
    }
    let entries = folders.union(&libraries).filter(|entry| entry.exists());
    Ok(entries.cloned().collect())
}

/// The folder of the module that a file belongs to.
pub(super) fn module_of(workspace: &Workspace, file: &str) -> PathBuf {
    Path::new(file)
        .ancestors()
        .find(|folder| workspace.root().join(folder).join("pom.xml").is_file())
        .unwrap_or(Path::new(""))
        .to_owned()
}

pub(super) fn mvn_test(workspace: &Workspace, selection: &str) -> Result<Command, Error> {
    for report in reports(workspace) {
        fs::remove_file(&report).map_err(Error::at(&report))?;
    }
    let mut mvn = workspace.jvm_command("mvn");
    if std::env::var_os("MAVEN_OPTS").is_none() {
        mvn.env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    }
    mvn.args([
        "--batch-mode",
        "--no-transfer-progress",
        "-Dstyle.color=never",
        "-Dmaven.test.failure.ignore=true",
    ]);
    mvn.args([
        "-DfailIfNoTests=false",
        "-Dsurefire.failIfNoSpecifiedTests=false",
        "test",
    ]);
    mvn.args(
        (1..LONGEST_SELECTION)
            .contains(&selection.len())
            .then(|| format!("-Dtest={selection}")),
    );
    Ok(mvn)
}

pub(super) fn reports(workspace: &Workspace) -> impl Iterator<Item = PathBuf> {
    files_with_extension(workspace.root(), "xml")
        .into_iter()
        .filter(|path| {
            let is_report = path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"TEST-"));
            is_report
                && path
                    .parent()
                    .is_some_and(|folder| folder.ends_with("surefire-reports"))
        })
}

pub(super) fn results(workspace: &Workspace, output: &Output) -> Plain {
    if !output.success() {
        let text = output
            .stdout_text()
            .replace(&format!("{}/", workspace.root().display()), "");
        let errors = text
            .lines()
            .filter(|line| line.starts_with("[ERROR]"))
            .take_while(|line| !line.contains("To see the full"));
        let errors: Vec<_> = errors.take(15).collect();
        return Err(if errors.is_empty() {
            log(output)
        } else {
            errors.join("\n")
        });
    }
    let mut results = Results::default();
    for report in reports(workspace) {
        for case in
            junit_xml::read(&report).map_err(|cause| format!("{}: {cause}", report.display()))?
        {
            // As the worker names tests: all invocations of a parameterised method share a name.
            let method = case.name.split(['(', '[', '{']).next().unwrap_or_default();
            results.add(format!("{}#{method}", case.class), case.verdict);
        }
    }
    Ok(results)
}
