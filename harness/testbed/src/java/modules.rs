//! The modules of a project that a build tool has compiled, and warm workers on their classes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

use super::compiler::encoding;
use super::jvm::Jvm;
use super::replay::{self, Chosen, WarmTest};
use crate::Error;
use crate::test_worker::TestWorker;
use crate::toolchain::{Build, Built, Project};
use crate::workspace::Workspace;

/// What a build tool has told of a project.
pub(super) struct Layout {
    /// The JDK of its tests.
    pub home: Option<PathBuf>,
    pub class_path: Vec<PathBuf>,
    pub options: Vec<String>,
    /// The module of the first target, in whose folder warm tests run.
    pub module: PathBuf,
    /// Each folder of compiled tests, with its module.
    pub test_classes: Vec<(PathBuf, PathBuf)>,
}

pub(super) struct Modules {
    jvm: Jvm,
    layout: Layout,
    /// The copy that was built.
    root: PathBuf,
}

impl Modules {
    pub fn new(layout: Layout, project: &Project, copy: &Workspace) -> Result<Self, Error> {
        let encoding = encoding(project.files.iter().map(|file| &file.text[..]));
        let (home, class_path) = (layout.home.as_deref(), layout.class_path.clone());
        let options = [&layout.options[..], &project.setup.jvm_args].concat();
        Ok(Self {
            jvm: match project.replay {
                Some(_) => replay::jvm(home, class_path, &options, encoding, copy)?,
                None => Jvm::new(home, class_path, &options, encoding)?,
            },
            root: copy.root().to_owned(),
            layout,
        })
    }

    fn worker(&self, copy: &Workspace) -> Result<Command, Error> {
        let mut worker = self.jvm.warm_worker(copy)?;
        worker.current_dir(copy.root().join(&self.layout.module));
        Ok(worker)
    }

    /// The build of one test, which also runs warm.
    pub fn with_warm<B: Build + 'static>(
        self,
        test: Chosen,
        project: &Project,
        copy: &Workspace,
        build: impl FnOnce(Self) -> B,
    ) -> Result<Built, Error> {
        let (listing, worker) = (test.listing(), TestWorker::new(self.worker(copy)?));
        let warm = WarmTest::new(test, &project.files[0].text, worker);
        Ok(Built::new(build(self), listing).with_warm(warm))
    }

    /// Another copy has no build output, from which some tests read their resources by path.
    pub fn coverage_worker(&self, copy: &Workspace) -> Result<Command, Error> {
        let folders = self.layout.class_path.iter().filter(|it| it.is_dir());
        for entry in folders.flat_map(WalkDir::new).flatten() {
            let file = entry.path();
            if let Ok(inside) = file.strip_prefix(&self.root)
                && file.is_file()
                && file.extension().is_none_or(|it| it != "class")
            {
                copy.write(inside, &fs::read(file).map_err(Error::at(file))?)?;
            }
        }
        self.worker(copy)
    }

    pub fn folder_of(&self, class: &str) -> Option<&Path> {
        let file = class.replace('.', "/") + ".class";
        let mut all = self.layout.test_classes.iter();
        let (_, module) = all.find(|(classes, _)| classes.join(&file).is_file())?;
        Some(module)
    }
}
