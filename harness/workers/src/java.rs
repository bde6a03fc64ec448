//! The installed JDK, and Java sources that are embedded in the binary.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use include_dir::{Dir, DirEntry, File, include_dir};
use reprise_process::{Run, command_with_locale};

use crate::Error;

static WIRE: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/wire");
const OLDEST: u32 = 17;

/// The JDK whose `java` is on the PATH.
#[derive(Debug)]
pub struct Jdk {
    feature: u32,
    home: OnceLock<Result<PathBuf, String>>,
}

impl Jdk {
    /// Finds the JDK, once for each process.
    pub fn find() -> Result<&'static Self, Error> {
        static FOUND: OnceLock<Result<Jdk, String>> = OnceLock::new();
        FOUND
            .get_or_init(Self::ask)
            .as_ref()
            .map_err(|cause| Error::NoJdk(cause.clone()))
    }

    /// The first number of its version, such as 17.
    pub fn feature(&self) -> u32 {
        self.feature
    }

    /// Its folder. The `java` on the PATH may be only a script that starts it.
    pub fn home(&self) -> Result<&Path, Error> {
        let ask = || {
            let mut java = command_with_locale("java");
            java.args([
                "-Xint",
                "-XX:-UsePerfData",
                "-XshowSettings:properties",
                "-version",
            ]);
            let output = Run::new(&mut java)
                .uninterruptible()
                .finish()
                .map_err(|error| format!("could not run `java` ({error})"))?;
            let text = output.stderr_text();
            let home = text
                .lines()
                .find_map(|line| line.trim().strip_prefix("java.home = "));
            home.map(PathBuf::from)
                .ok_or_else(|| format!("`java` reports {}", text.trim()))
        };
        self.home
            .get_or_init(ask)
            .as_deref()
            .map_err(|cause| Error::NoJdk(cause.clone()))
    }

    /// A `java` command with a class path.
    pub fn java(&self, class_path: &[PathBuf]) -> Result<Command, Error> {
        Self::launcher(Path::new("java"), class_path)
    }

    /// As [`Self::java`], for a process that may run no program outside the JDK.
    pub fn java_in_home(&self, class_path: &[PathBuf]) -> Result<Command, Error> {
        Self::launcher(&self.home()?.join("bin/java"), class_path)
    }

    fn launcher(program: &Path, class_path: &[PathBuf]) -> Result<Command, Error> {
        let mut command = command_with_locale(program);
        command
            .arg("-XX:-UsePerfData")
            .arg("-cp")
            .arg(join_class_path(class_path)?);
        Ok(command)
    }

    fn ask() -> Result<Self, String> {
        // This prints `openjdk full version "17.0.15+6"` without starting a virtual machine.
        let output = Run::new(Command::new("java").arg("-fullversion"))
            .uninterruptible()
            .finish()
            .map_err(|error| format!("could not run `java` ({error})"))?;
        let text = output.stderr_text();
        let version = text.rsplit('"').nth(1).unwrap_or_default();
        match version
            .split(|c: char| !c.is_ascii_digit())
            .next()
            .map(str::parse)
        {
            Some(Ok(feature)) if feature >= OLDEST => Ok(Self {
                feature,
                home: OnceLock::new(),
            }),
            _ => Err(format!("`java` reports {}", text.trim())),
        }
    }
}

/// A class path as one argument. Its entries are made absolute, since workers run elsewhere.
pub fn join_class_path(entries: &[PathBuf]) -> Result<OsString, Error> {
    let absolute: Vec<_> = entries
        .iter()
        .map(std::path::absolute)
        .collect::<Result<_, _>>()?;
    Ok(std::env::join_paths(absolute).map_err(std::io::Error::other)?)
}

/// The sources of a Java worker. They can use the package `reprise.wire`.
pub struct JavaProgram {
    /// Names its folder in the cache.
    pub name: &'static str,
    /// Source folders, from `include_dir!`.
    pub sources: &'static [&'static Dir<'static>],
}

impl JavaProgram {
    /// The folder of its classes, compiled against `class_path` if the cache lacks them.
    pub fn classes(&self, class_path: &[PathBuf]) -> Result<PathBuf, Error> {
        Jdk::find()?;
        let mut files = Vec::new();
        for folder in self.sources.iter().copied().chain([&WIRE]) {
            collect(folder, &mut files);
        }
        // By content, so that projects which each hold the same JUnit share the classes.
        let mut content: Vec<u8> = files
            .iter()
            .flat_map(|file| file.contents())
            .copied()
            .collect();
        for entry in class_path {
            content.extend(reprise_subject::checksum_path(entry)?.bytes());
        }
        let name = format!(
            "{}-{}",
            self.name,
            &reprise_subject::checksum(content)[..16]
        );
        reprise_subject::cached("workers", &name, |classes| {
            compile(&files, &join_class_path(class_path)?, classes)
        })
    }
}

fn collect<'a>(folder: &'a Dir<'a>, files: &mut Vec<&'a File<'a>>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => collect(inner, files),
            DirEntry::File(file) => files.push(file),
        }
    }
}

fn compile(files: &[&File], class_path: &OsString, classes: &Path) -> Result<(), Error> {
    let sources = tempfile::tempdir()?;
    let mut javac = command_with_locale("javac");
    javac.args([
        "-J-XX:TieredStopAtLevel=1",
        "-J-XX:+UseSerialGC",
        "-proc:none",
        "-nowarn",
        "-encoding",
        "UTF-8",
    ]);
    // Concatenation through `invokedynamic` is slow the first time, and workers are often new.
    javac.args(["-XDstringConcat=inline", "--release", &OLDEST.to_string()]);
    javac
        .arg("-cp")
        .arg(class_path)
        .arg("-d")
        .arg(classes)
        .current_dir(sources.path());
    for file in files {
        let path = sources.path().join(file.path());
        fs::create_dir_all(path.parent().unwrap_or(sources.path()))?;
        fs::write(&path, file.contents())?;
        javac.arg(path);
    }
    let output = Run::new(&mut javac)
        .uninterruptible()
        .finish()
        .map_err(|error| Error::NoJdk(format!("could not run `javac` ({error})")))?;
    if output.success() {
        Ok(())
    } else {
        Err(Error::Compile(output.stderr_text().into_owned()))
    }
}
