//! Source trees from Maven, PyPI and Debian, each through its own client, with the jars that they
//! need in `lib/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::files::files_below;
use crate::{Error, Origin, cached, checksum_json, checksum_path, maven_class_path};

const COPY_GOAL: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy";
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

/// The folder in the cache of an origin that is a source tree.
pub(crate) fn unpack(origin: &Origin) -> Result<Option<PathBuf>, Error> {
    if matches!(
        origin,
        Origin::Jdk {} | Origin::Maven { .. } | Origin::Local { .. }
    ) {
        return Ok(None);
    }
    let readable = origin
        .to_string()
        .replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    let name = format!(
        "{readable}-{}",
        &checksum_json(serde_json::json!(origin))[..12]
    );
    let folder = cached("sources", &name, |tree| {
        let scratch = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        fill(origin, scratch.path(), tree)
    })?;
    Ok(Some(folder))
}

impl Origin {
    /// The folder of a source tree from a registry, fetched if need be.
    pub fn source_tree(&self) -> Result<PathBuf, Error> {
        let refusal = || Error::Unknown(format!("{self} is not a source tree from a registry"));
        unpack(self)?.ok_or_else(refusal)
    }
}

/// A source tree, then its jars.
pub(crate) fn with_libraries(folder: PathBuf) -> Result<Vec<PathBuf>, Error> {
    let jars = libraries(&folder)?;
    Ok([vec![folder], jars].concat())
}

fn libraries(tree: &Path) -> Result<Vec<PathBuf>, Error> {
    let lib = tree.join("lib");
    let files = if lib.is_dir() {
        files_below(&lib)?
    } else {
        Vec::new()
    };
    let jars = files
        .iter()
        .filter(|file| file.extension().is_some_and(|extension| extension == "jar"));
    Ok(jars.map(|jar| lib.join(jar)).collect())
}

fn fill(origin: &Origin, scratch: &Path, tree: &Path) -> Result<(), Error> {
    match origin {
        Origin::MavenSources {
            coordinates,
            sha256,
            tests_sha256,
            libraries,
        } => {
            for (classifier, sha256, part) in [
                ("sources", sha256, "main"),
                ("test-sources", tests_sha256, "test"),
            ] {
                let download = scratch.join(classifier);
                let mut mvn = Command::new("mvn");
                mvn.args([
                    "--batch-mode",
                    "--quiet",
                    COPY_GOAL,
                    &format!("-Dartifact={coordinates}:jar:{classifier}"),
                ]);
                run(mvn
                    .arg(format!("-DoutputDirectory={}", download.display()))
                    .current_dir(scratch))?;
                lay_out(
                    &verified(&download, ".jar", sha256)?,
                    &scratch.join(part),
                    &tree.join("src").join(part),
                )?;
            }
            add_libraries(libraries, tree)
        }
        Origin::Pypi {
            package,
            version,
            sha256,
        } => {
            let mut pip = Command::new("python3");
            pip.args([
                "-m",
                "pip",
                "download",
                "--quiet",
                "--no-deps",
                "--no-binary",
                package,
                "--",
            ]);
            run(pip
                .arg(format!("{package}=={version}"))
                .current_dir(scratch))?;
            untar(&verified(scratch, ".tar", sha256)?, &[], tree)
        }
        Origin::Debian {
            package,
            version,
            suite,
            sha256,
            paths,
            libraries,
            builds,
        } => {
            untar(
                &debian_archive(package, version, suite, sha256, scratch)?,
                paths,
                tree,
            )?;
            add_libraries(libraries, tree)?;
            builds.iter().enumerate().try_for_each(|(i, sources)| {
                build(sources, &scratch.join(format!("built-{i}")), tree)
            })
        }
        Origin::Jdk {} | Origin::Maven { .. } | Origin::Local { .. } => Ok(()),
    }
}

/// Asks the system's Debian mirror, with lists of our own so that the system's stay as they are.
fn debian_archive(
    package: &str,
    version: &str,
    suite: &str,
    sha256: &str,
    scratch: &Path,
) -> Result<PathBuf, Error> {
    let repositories = run(Command::new("apt-get").args([
        "indextargets",
        "--no-release-info",
        "--format",
        "$(REPO_URI)",
    ]))?;
    let Some(mirror) = repositories
        .lines()
        .find(|uri| uri.trim_end_matches('/').ends_with("debian"))
    else {
        return Err(Error::Tool {
            tool: "apt-get".to_owned(),
            reason: "knows no Debian mirror".to_owned(),
        });
    };
    let (list, lists) = (scratch.join("sources.list"), scratch.join("lists"));
    fs::create_dir_all(lists.join("partial")).map_err(Error::at(&lists))?;
    fs::write(&list, format!("deb-src {mirror} {suite} main\n")).map_err(Error::at(&list))?;
    let apt = |arguments: &[&str]| {
        let places = [
            ("Etc::sourcelist", &list),
            ("Etc::sourceparts", &lists.join("partial")),
            ("State::lists", &lists),
            ("Cache", &lists),
        ];
        let options = places.map(|(option, path)| format!("-oDir::{option}={}", path.display()));
        run(Command::new("apt-get")
            .args(options)
            .args(arguments)
            .current_dir(scratch))
    };
    apt(&["update"])?;
    // A mirror may lack Debian's own changes, which we do not need.
    let download = apt(&[
        "source",
        "--download-only",
        "--",
        &format!("{package}={version}"),
    ]);
    verified(scratch, ".orig.tar", sha256).or_else(|error| download.and(Err(error)))
}

/// The file in `folder` that has `mark` in its name, if it has this checksum.
fn verified(folder: &Path, mark: &str, sha256: &str) -> Result<PathBuf, Error> {
    let file = files_below(folder)?
        .into_iter()
        .find(|file| file.to_string_lossy().contains(mark));
    let path = folder
        .join(file.ok_or_else(|| Error::Unknown(format!("the download has no `{mark}` file")))?);
    let found = checksum_path(&path)?;
    if found.eq_ignore_ascii_case(sha256) {
        Ok(path)
    } else {
        Err(Error::Checksum {
            path,
            expected: sha256.to_owned(),
            found,
        })
    }
}

fn untar(archive: &Path, paths: &[String], tree: &Path) -> Result<(), Error> {
    let mut tar = Command::new("tar");
    tar.arg("-xf")
        .arg(archive)
        .args(["--strip-components=1", "--no-same-owner", "--wildcards"]);
    run(tar
        .args(paths.iter().map(|path| format!("*/{path}")))
        .current_dir(tree))
    .map(drop)
}

/// Parts a jar of sources into the folders `java` and `resources`.
fn lay_out(jar: &Path, scratch: &Path, part: &Path) -> Result<(), Error> {
    fs::create_dir(scratch).map_err(Error::at(scratch))?;
    run(Command::new("jar").arg("xf").arg(jar).current_dir(scratch))?;
    files_below(scratch)?.iter().try_for_each(|file| {
        copy(
            &scratch.join(file),
            &part
                .join(if is_java(file) { "java" } else { "resources" })
                .join(file),
        )
    })
}

fn add_libraries(libraries: &[String], tree: &Path) -> Result<(), Error> {
    for coordinates in libraries {
        for jar in maven_class_path(coordinates)? {
            // The cache numbers its jars, and two libraries may share one.
            let name = jar.file_name().unwrap_or_default().to_string_lossy();
            copy(
                &jar,
                &tree
                    .join("lib")
                    .join(name.split_once('-').map_or(&*name, |(_, name)| name)),
            )?;
        }
    }
    Ok(())
}

/// Compiles `sources` into a jar in `lib/`, with their resources.
fn build(sources: &[String], classes: &Path, tree: &Path) -> Result<(), Error> {
    let (mut javac, mut resources) = (Command::new("javac"), Vec::new());
    let (roots, files): (Vec<_>, Vec<_>) = sources
        .iter()
        .map(|path| tree.join(path))
        .partition(|path| path.is_dir());
    let joined = |paths: &[PathBuf]| std::env::join_paths(paths).unwrap_or_default();
    javac
        .args([
            "-J-XX:TieredStopAtLevel=1",
            "-nowarn",
            "-encoding",
            "UTF-8",
            "-d",
        ])
        .arg(classes)
        .args(files);
    javac
        .arg("-cp")
        .arg(joined(&libraries(tree)?))
        .arg("-sourcepath")
        .arg(joined(&roots));
    for root in &roots {
        let (code, others): (Vec<_>, Vec<_>) = files_below(root)?
            .into_iter()
            .partition(|file| is_java(file));
        javac.args(code.iter().map(|file| root.join(file)));
        resources.extend(
            others
                .iter()
                .map(|file| (root.join(file), classes.join(file))),
        );
    }
    run(&mut javac)?;
    // What a processor wrote already includes the resource of the same name.
    resources
        .iter()
        .filter(|(_, to)| !to.exists())
        .try_for_each(|(from, to)| copy(from, to))?;
    let jar = tree
        .join("lib")
        .join(classes.file_name().unwrap_or_default())
        .with_extension("jar");
    run(Command::new("jar")
        .arg("cMf")
        .arg(jar)
        .arg(".")
        .current_dir(classes))
    .map(drop)
}

fn is_java(file: &Path) -> bool {
    file.extension()
        .is_some_and(|extension| extension == "java")
}

fn copy(from: &Path, to: &Path) -> Result<(), Error> {
    fs::create_dir_all(to.parent().unwrap_or(to))
        .and_then(|()| fs::copy(from, to))
        .map(drop)
        .map_err(Error::at(to))
}

/// Runs a tool and returns its output.
fn run(command: &mut Command) -> Result<String, Error> {
    let tool = command.get_program().display().to_string();
    let failure = |reason| Error::Tool {
        tool: tool.clone(),
        reason,
    };
    let output = reprise_process::run(command, Some(TIME_LIMIT))
        .map_err(|error| failure(format!("could not be run: {error}")))?;
    if !output.success() {
        return Err(failure(format!(
            "failed:\n{}",
            (output.stdout_text() + output.stderr_text()).trim()
        )));
    }
    Ok(output.stdout_text().into_owned())
}
