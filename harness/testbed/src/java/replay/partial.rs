//! Java sources with no build tool: only what one test refers to is compiled, by javac inside the
//! JVM that then runs the test.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use crate::java::class_path::{Contents, libraries};
use crate::java::javac::{Javac, encoding};
use crate::java::jvm::Jvm;
use crate::java::source::Source;
use crate::test_worker::TestWorker;
use crate::workspace::Workspace;
use crate::{Error, Setup};

const CLASSES: &str = "classes";

pub(super) struct PartialBuild {
    /// The test's file.
    file: PathBuf,
    options: Vec<String>,
    jvm: Jvm,
    /// A JVM that has run no test, for the next fresh run.
    spare: Option<TestWorker>,
}

impl PartialBuild {
    /// Builds the test in `copy`, and returns the worker that did so, whose javac is now warm.
    pub fn open(
        setup: &Setup,
        file: &str,
        sources: &[Source],
        copy: &Workspace,
        spare: Option<&Workspace>,
    ) -> Result<(Self, TestWorker), Error> {
        let own = sources
            .iter()
            .filter(|source| source.path == Path::new(file));
        let folders = own
            .chain(sources)
            .flat_map(|source| source.folders(copy.root()));
        let folders: IndexSet<_> = folders.map(|folder| copy.root().join(folder)).collect();
        let folders = Vec::from_iter(folders);
        let javac = Javac {
            libraries: libraries(setup, sources)?,
            encoding: encoding(sources.iter().map(|source| &source.text[..])),
        };
        let built = [&[copy.empty_folder(CLASSES)?], &folders[..]].concat();
        let has_processors = Contents::of(&javac.libraries).has_processors();
        let mut options = javac.options(&built, &folders, has_processors)?;
        // A new JVM is slow to concatenate through `invokedynamic`.
        options.push("-XDstringConcat=inline".to_owned());
        let mut build = Self {
            file: file.into(),
            options,
            jvm: super::jvm(
                [built, javac.libraries].concat(),
                setup,
                javac.encoding,
                copy,
            )?,
            spare: None,
        };
        build.spare = spare.map(|spare| build.rehearse(spare)).transpose()?;

        let mut worker = TestWorker::new(build.jvm.warm_worker(copy)?);
        let mut compile = |wanted: fn(&Source) -> bool| {
            let others = sources.iter().filter(|source| wanted(source));
            worker.build(&build.arguments(copy, CLASSES, others.map(|source| &*source.path)))
        };
        // javac finds a source only where its name and package say, and runs no processor on it then.
        if (has_processors || compile(|_| false)?.is_err())
            && let Err(log) = compile(|source| !source.is_under_tests() && !source.uses_junit())?
        {
            compile(|_| true)?.map_err(|_| Error::Build(copy.without_place(&log)))?;
        }
        Ok((build, worker))
    }

    /// A JVM that has compiled the test as it stands in `copy`, and has run nothing.
    pub fn fresh_worker(&mut self, copy: &Workspace) -> Result<Result<TestWorker, String>, Error> {
        let spare = self.spare.take();
        let mut worker = spare.map_or_else(|| self.plain_worker(copy), Ok)?;
        let built = worker.build(&self.arguments(copy, CLASSES, []))?;
        Ok(built.map(|()| worker))
    }

    /// javac is slow the first time, so the spare JVM compiles the test for nothing while the
    /// project is being built.
    fn rehearse(&self, spare: &Workspace) -> Result<TestWorker, Error> {
        let mut worker = self.plain_worker(spare)?;
        spare.empty_folder("rehearsal")?;
        let mut arguments = self.arguments(spare, "rehearsal", []);
        arguments.push("-implicit:none".to_owned());
        worker.start_build(&arguments)?;
        Ok(worker)
    }

    fn plain_worker(&self, copy: &Workspace) -> Result<TestWorker, Error> {
        let classes = copy.empty_folder(CLASSES)?;
        Ok(TestWorker::new(
            self.jvm.plain_worker(copy, Some(&classes))?,
        ))
    }

    /// Compiles the test and `others` into a folder beside the copy.
    fn arguments<'a>(
        &'a self,
        copy: &Workspace,
        output: &str,
        others: impl IntoIterator<Item = &'a Path>,
    ) -> Vec<String> {
        let others = others.into_iter().filter(|other| *other != self.file);
        let files = others
            .chain([&*self.file])
            .map(|file| copy.root().join(file));
        let paths = [copy.beside(output)].into_iter().chain(files);
        let mut arguments = self.options.clone();
        arguments.push("-d".to_owned());
        arguments.extend(paths.map(|path| path.display().to_string()));
        arguments
    }
}
