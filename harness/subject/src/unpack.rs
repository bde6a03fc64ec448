//! Archives and commits into a source tree. None of them can have a file written outside it:
//! `tar`, `jar` and `git` refuse such names, and the links that lead out are removed.

use std::fs;
use std::path::Path;
use std::process::Command;

use reprise_process::command_with_locale;
use walkdir::WalkDir;

use crate::Error;
use crate::client::run;
use crate::files::files_below;
use crate::jars::{copy, is_java};

/// Unpacks the folders `paths` of an archive that has one top folder; all if there are none.
pub(crate) fn untar(archive: &Path, paths: &[String], tree: &Path) -> Result<(), Error> {
    let mut tar = Command::new("tar");
    tar.arg("-xf")
        .arg(archive)
        .args(["--strip-components=1", "--no-same-owner", "--wildcards"]);
    run(tar
        .args(paths.iter().map(|path| format!("*/{path}")))
        .current_dir(tree))?;
    remove_links_out_of(tree)
}

/// Parts a jar of sources into the folders `java` and `resources`.
pub(crate) fn lay_out(jar: &Path, scratch: &Path, part: &Path) -> Result<(), Error> {
    fs::create_dir(scratch).map_err(Error::at(scratch))?;
    run(command_with_locale("jar")
        .arg("xf")
        .arg(jar)
        .current_dir(scratch))?;
    files_below(scratch)?.iter().try_for_each(|file| {
        copy(
            &scratch.join(file),
            &part
                .join(if is_java(file) { "java" } else { "resources" })
                .join(file),
        )
    })
}

/// The repository stays in `scratch`, so `tree` gets only the commit's files: `files`, or all if
/// there are none.
pub(crate) fn check_out(
    url: &str,
    commit: &str,
    files: &[&str],
    scratch: &Path,
    tree: &Path,
) -> Result<(), Error> {
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        // A child is outside the terminal's process group, where a prompt would stop it for good.
        git.env("GIT_TERMINAL_PROMPT", "0")
            .env_remove("GIT_INDEX_FILE");
        run(git
            .env("GIT_DIR", scratch)
            .env("GIT_WORK_TREE", tree)
            .current_dir(tree)
            .args(arguments))
    };
    git(&["init", "--quiet"])?;
    git(&["remote", "add", "--", "origin", url])?;
    // With this filter, only the files that are checked out are downloaded.
    let filter = if files.is_empty() {
        "--no-filter"
    } else {
        "--filter=blob:none"
    };
    git(&["fetch", "--quiet", "--depth=1", filter, "origin", commit])?;
    let options = ["--literal-pathspecs", "-c", "core.autocrlf=false"];
    git(&[&options[..], &["checkout", "--quiet", commit, "--"], files].concat()).map(drop)
}

/// Whatever is added to the tree later, such as `lib/`, would be written through them.
fn remove_links_out_of(tree: &Path) -> Result<(), Error> {
    let tree = tree.canonicalize().map_err(Error::at(tree))?;
    for entry in WalkDir::new(&tree) {
        let entry = entry.map_err(|error| Error::at(&tree)(error.into()))?;
        let stays_inside = || {
            entry
                .path()
                .canonicalize()
                .is_ok_and(|real| real.starts_with(&tree))
        };
        if entry.path_is_symlink() && !stays_inside() {
            fs::remove_file(entry.path()).map_err(Error::at(entry.path()))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;
    use std::path::PathBuf;

    use super::*;

    /// A folder with the empty folders `outside` and `deep/tree`, and the file `top/text`.
    fn folders() -> (tempfile::TempDir, PathBuf) {
        let root = tempfile::tempdir().unwrap();
        for folder in ["outside", "deep/tree", "top"] {
            fs::create_dir_all(root.path().join(folder)).unwrap();
        }
        fs::write(root.path().join("top/text"), "text").unwrap();
        let tree = root.path().join("deep/tree");
        (root, tree)
    }

    fn is_empty(folder: PathBuf) -> bool {
        folder.read_dir().unwrap().next().is_none()
    }

    #[test]
    fn a_name_that_climbs_writes_nothing_outside() {
        let (root, tree) = folders();
        let tool = |program: &str, arguments: &[&str]| {
            run(Command::new(program).args(arguments).current_dir(&root)).unwrap()
        };
        tool(
            "tar",
            &[
                "-cPf",
                "a.tar",
                "--transform=s,text,../../outside/text,",
                "top/text",
            ],
        );
        assert!(untar(&root.path().join("a.tar"), &[], &tree).is_err());
        tool(
            "python3",
            &[
                "-c",
                "import zipfile; zipfile.ZipFile('a.jar', 'w').writestr('../../outside/text', '')",
            ],
        );
        lay_out(
            &root.path().join("a.jar"),
            &root.path().join("deep/scratch"),
            &tree,
        )
        .unwrap();
        assert!(is_empty(root.path().join("outside")));
    }

    #[test]
    fn links_that_lead_out_go_and_the_others_stay() {
        let (root, tree) = folders();
        let outside = root.path().join("outside");
        for (name, target) in [
            ("lib", &*outside),
            ("new", "../../outside/new".as_ref()),
            ("inner", "text".as_ref()),
        ] {
            symlink(target, root.path().join("top").join(name)).unwrap();
        }
        run(Command::new("tar")
            .args(["-cf", "a.tar", "top"])
            .current_dir(&root))
        .unwrap();
        untar(&root.path().join("a.tar"), &[], &tree).unwrap();
        for name in ["lib/a.jar", "new"] {
            copy(&tree.join("inner"), &tree.join(name)).unwrap();
        }
        assert!(is_empty(outside));
    }
}
