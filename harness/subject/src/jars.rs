//! The jars of a source tree: copied into its `lib/`, or compiled from it.

use std::fs;
use std::path::{Path, PathBuf};

use reprise_process::command_with_locale;

use crate::client::run;
use crate::files::files_below;
use crate::{Error, maven_class_path};

pub(crate) fn libraries(tree: &Path) -> Result<Vec<PathBuf>, Error> {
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

pub(crate) fn add_libraries(libraries: &[String], tree: &Path) -> Result<(), Error> {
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
pub(crate) fn build(sources: &[String], classes: &Path, tree: &Path) -> Result<(), Error> {
    let (mut javac, mut resources) = (command_with_locale("javac"), Vec::new());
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
    run(command_with_locale("jar")
        .arg("cMf")
        .arg(jar)
        .arg(".")
        .current_dir(classes))
    .map(drop)
}

pub(crate) fn is_java(file: &Path) -> bool {
    file.extension()
        .is_some_and(|extension| extension == "java")
}

pub(crate) fn copy(from: &Path, to: &Path) -> Result<(), Error> {
    fs::create_dir_all(to.parent().unwrap_or(to))
        .and_then(|()| fs::copy(from, to))
        .map(drop)
        .map_err(Error::at(to))
}
