//! Building Java sources with javac.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexSet;
use reprise_workers::{Jdk, join_class_path};

use crate::Error;
use crate::tool::{execute, log};
use crate::workspace::Workspace;

/// Files that compile together, and the folders of their sources and resources.
#[derive(Default)]
pub(super) struct Stage {
    pub files: Vec<PathBuf>,
    pub roots: IndexSet<PathBuf>,
}

/// What every build of a project shares.
pub(super) struct Compiler {
    pub libraries: Vec<PathBuf>,
    pub encoding: &'static str,
}

impl Compiler {
    /// All options but `-d`. The libraries follow `built` on the class path.
    pub fn options(
        &self,
        built: &[PathBuf],
        roots: &[PathBuf],
        runs_processors: bool,
    ) -> Result<Vec<String>, Error> {
        let class_path = join_class_path(&[built, &self.libraries].concat())?;
        let source_path = join_class_path(roots)?;
        let (class_path, source_path) =
            (class_path.to_string_lossy(), source_path.to_string_lossy());
        let mut options = vec!["-g", "-parameters", "-nowarn", "-Xmaxerrs", "5"];
        options.extend(["-encoding", self.encoding]);
        options.extend(["-cp", &class_path, "-sourcepath", &source_path]);
        if !runs_processors {
            options.push("-proc:none");
        } else if Jdk::find()?.feature() >= 23 {
            // JDK 23 stopped looking for processors by itself.
            options.push("-proc:full");
        }
        Ok(options.into_iter().map(str::to_owned).collect())
    }

    /// Compiles each stage against those before it, and returns their classes and resources.
    pub fn build(
        &self,
        stages: &[Stage],
        copy: &Workspace,
        limit: Duration,
    ) -> Result<Result<Vec<PathBuf>, String>, Error> {
        let mut built = Vec::new();
        for (number, stage) in stages.iter().enumerate() {
            if stage.files.is_empty() {
                continue;
            }
            let classes = copy.empty_folder(&format!("classes-{number}"))?;
            if let Err(log) = self.compile(stage, &built, copy, &classes, limit)? {
                return Ok(Err(log));
            }
            let roots = stage.roots.iter().map(|root| copy.root().join(root));
            built.splice(0..0, [classes].into_iter().chain(roots));
        }
        Ok(Ok(built))
    }

    /// Compiles one stage into `classes`, in a new process.
    pub fn compile(
        &self,
        stage: &Stage,
        built: &[PathBuf],
        copy: &Workspace,
        classes: &Path,
        limit: Duration,
    ) -> Result<Result<(), String>, Error> {
        let quoted = |path: &PathBuf| {
            let path = path.to_string_lossy().replace('\\', "\\\\");
            format!("\"{}\"\n", path.replace('"', "\\\""))
        };
        let list = copy.beside("sources.txt");
        fs::write(&list, stage.files.iter().map(quoted).collect::<String>())
            .map_err(Error::at(&list))?;
        let roots = Vec::from_iter(stage.roots.iter().map(|root| copy.root().join(root)));
        let mut javac = copy.jvm_command("javac");
        javac
            .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"])
            .args(self.options(built, &roots, true)?)
            .arg("-d")
            .arg(classes)
            .arg(format!("@{}", list.display()));
        let output = execute(&mut javac, limit)?;
        Ok(output.success().then_some(()).ok_or_else(|| log(&output)))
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
