//! JVM options for a short life. Most of a reduction's time goes into starting javac, twice.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::Error;
use crate::java::jvm::Jvm;
use crate::test_worker::{Order, TestWorker};
use crate::tool::{execute, on_path};
use crate::workspace::Workspace;

/// A test whose compilation and run load the parts of the JDK that most tests do.
const SAMPLE: &str = include_str!("../../../java/sample/Sample.java");
const ARCHIVE: &str = "classes.jsa";
const LIMIT: Duration = Duration::from_secs(120);

pub(super) fn options(jvm: &Jvm, copy: &Workspace) -> Vec<String> {
    // Inlining more than accessors costs the JIT compiler more time than it wins back.
    let mut options = vec!["-XX:C1MaxInlineSize=6".to_owned()];
    // The archive only saves time, so a JDK that cannot make one goes without.
    if let Some(archive) = archive(jvm, copy) {
        options.push(format!("-XX:SharedArchiveFile={}", archive.display()));
    }
    options
}

/// The JDK's own classes, javac's among them, parsed and verified once for class-data sharing. It
/// holds nothing of any project, and a JVM ignores one that another JDK has made.
fn archive(jvm: &Jvm, copy: &Workspace) -> Option<PathBuf> {
    // An absolute path stays as it is when it is joined to a folder of the PATH.
    let java = on_path(jvm.program.to_str()?)?;
    let installed = fs::metadata(&java).ok()?.modified().ok()?;
    let key = reprise_subject::checksum(format!("{java:?} {installed:?} {SAMPLE}"));
    let folder = reprise_subject::cached("class-data", &key[..16], |folder| {
        let list = copy.beside("classes.list");
        list_classes(jvm, copy, &list)?;
        let mut dump = copy.jvm_command(&jvm.program);
        dump.current_dir(folder).env_remove("CLASSPATH");
        dump.args(["-Xshare:dump", "-Xmx1g"]);
        dump.arg(format!("-XX:SharedClassListFile={}", list.display()));
        dump.arg(format!("-XX:SharedArchiveFile={ARCHIVE}"));
        // If this fails, the empty folder keeps each later run from trying again.
        execute(&mut dump, LIMIT).map(drop)
    });
    Some(folder.ok()?.join(ARCHIVE)).filter(|archive| archive.is_file())
}

/// Takes a worker through the steps of a reduction, and has it list the classes that it loads.
fn list_classes(jvm: &Jvm, copy: &Workspace, list: &Path) -> Result<(), Error> {
    let folder = copy.empty_folder("sample")?;
    let source = folder.join("Sample.java");
    fs::write(&source, SAMPLE).map_err(Error::at(&source))?;
    let mut jvm = jvm.clone();
    jvm.options
        .push(format!("-XX:DumpLoadedClassList={}", list.display()));
    let mut worker = TestWorker::new(jvm.plain_worker(copy, Some(&folder))?);
    let source = source.display().to_string();
    worker
        .build(&["-g", "-proc:none", &source].map(str::to_owned))?
        .map_err(Error::Build)?;
    for _ in 0..2 {
        worker
            .load_text("Sample.java", SAMPLE.as_bytes())?
            .map_err(Error::Build)?;
    }
    worker
        .run(Order::unbounded("Sample", Vec::new(), LIMIT))
        .map(drop)
}
