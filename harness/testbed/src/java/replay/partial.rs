//! Java sources with no build tool: only what one test refers to is compiled, by javac inside the
//! JVM that then runs the test.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use indexmap::IndexSet;
use reprise_syntax::TestBody;

use super::{Chosen, WarmTest};
use crate::Error;
use crate::java::class_path::{Contents, libraries};
use crate::java::compiler::{Compiler, encoding};
use crate::java::jvm::Jvm;
use crate::java::source::Source;
use crate::test_worker::TestWorker;
use crate::toolchain::{Build, Built, Plain, Project};
use crate::workspace::Workspace;

const CLASSES: &str = "classes";

pub(in crate::java) struct PartialBuild {
    test: Chosen,
    /// The test's file.
    file: PathBuf,
    options: Vec<String>,
    jvm: Jvm,
    /// A JVM that has run no test, for the next fresh run.
    spare: Mutex<Option<TestWorker>>,
}

impl PartialBuild {
    /// Builds the test in `copy`. The worker that does so stays, since its javac is then warm.
    pub fn open(
        Project { setup, spare, .. }: &Project,
        test: &TestBody,
        copy: &Workspace,
    ) -> Result<Built, Error> {
        let (file, sources) = (&test.file().path, &Source::all(copy.root())?);
        let own = sources
            .iter()
            .filter(|source| source.path == Path::new(file));
        let folders = own
            .chain(sources)
            .flat_map(|source| source.folders(copy.root()));
        let folders: IndexSet<_> = folders.map(|folder| copy.root().join(folder)).collect();
        let folders = Vec::from_iter(folders);
        let javac = Compiler {
            libraries: libraries(setup, sources)?,
            encoding: encoding(sources.iter().map(|source| &source.text[..])),
        };
        let built = [&[copy.empty_folder(CLASSES)?], &folders[..]].concat();
        let has_processors = Contents::of(&javac.libraries).has_processors();
        let mut options = javac.options(&built, &folders, has_processors)?;
        // A new JVM is slow to concatenate through `invokedynamic`.
        options.push("-XDstringConcat=inline".to_owned());
        let mut build = Self {
            test: Chosen::new(test, sources),
            file: file.into(),
            options,
            jvm: super::jvm(
                None,
                [built, javac.libraries].concat(),
                &setup.jvm_args,
                javac.encoding,
                copy,
            )?,
            spare: Mutex::default(),
        };
        build.spare = Mutex::new(spare.map(|spare| build.rehearse(spare)).transpose()?);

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
        let (listing, warm) = (
            build.test.listing(),
            WarmTest::new(build.test.clone(), &test.file().text, worker),
        );
        Ok(Built::new(build, listing).with_warm(warm))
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

impl Build for PartialBuild {
    fn run(&self, copy: &Workspace, _: &[&str], limit: Duration) -> Result<Plain, Error> {
        let spare = self.spare.lock().expect("taking it does not panic").take();
        let mut worker = spare.map_or_else(|| self.plain_worker(copy), Ok)?;
        match worker.build(&self.arguments(copy, CLASSES, []))? {
            Ok(()) => self.test.run(&mut worker, limit).map(Ok),
            Err(log) => Ok(Err(log)),
        }
    }
}
