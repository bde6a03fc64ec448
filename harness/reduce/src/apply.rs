//! Writing a result into the user's project: all files or none, and no original lost.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::{Builder, TempPath};

use crate::Error;

/// A file, with its content before and after a search.
#[derive(Debug, Clone)]
pub(crate) struct Change {
    pub path: String,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

/// All that needs room on the disk is written. Dropping it leaves no trace.
struct Staged {
    path: PathBuf,
    draft: TempPath,
    original: TempPath,
    is_in_git: bool,
}

/// Changes the files, and returns where it has left the originals that git cannot restore.
pub(crate) fn all(changes: &[Change], project: &Path) -> Result<Vec<PathBuf>, Error> {
    let refusal = |path: &dyn std::fmt::Display, cause: io::Error| {
        Error::Input(format!("{path}: {cause}; no file was changed"))
    };
    let changed = changes
        .iter()
        .filter(|change| change.before != change.after);
    let staged =
        changed.map(|change| stage(change, project).map_err(|cause| refusal(&change.path, cause)));
    let mut done: Vec<(PathBuf, TempPath, bool)> = Vec::new();
    for Staged {
        path,
        draft,
        original,
        is_in_git,
    } in staged.collect::<Result<Vec<_>, _>>()?
    {
        if let Err(failure) = draft.persist(&path) {
            let restore = |(path, original, _): (_, TempPath, _)| {
                original.persist(path).err()?.path.keep().ok()
            };
            return Err(
                match Vec::from_iter(done.into_iter().filter_map(restore)).first() {
                    None => refusal(&path.display(), failure.error),
                    Some(left) => Error::Input(format!(
                        "{}: {}; nor could the other files be put back, so their originals lie beside them, such as {}",
                        path.display(),
                        failure.error,
                        left.display()
                    )),
                },
            );
        }
        done.push((path, original, is_in_git));
    }
    let kept = done.into_iter().filter(|(.., is_in_git)| !is_in_git);
    Ok(kept
        .filter_map(|(_, original, _)| original.keep().ok())
        .collect())
}

fn stage(change: &Change, project: &Path) -> io::Result<Staged> {
    let path = fs::canonicalize(project.join(&change.path))?;
    let (old, folder) = (path.metadata()?, path.parent().unwrap_or(&path));
    if fs::read(&path)? != change.before {
        return Err(io::Error::other("the file was edited during the search"));
    } else if old.permissions().readonly() || File::options().append(true).open(&path).is_err() {
        return Err(io::Error::other("the file is read-only"));
    }
    let like_it = |content: &[u8]| {
        let mut file = Builder::new().prefix(".reprise-").tempfile_in(folder)?;
        let new = file.as_file().metadata()?;
        if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
            fchown(&file, Some(old.uid()), Some(old.gid()))
                .map_err(|cause| io::Error::other(format!("its owner cannot be kept ({cause})")))?;
        }
        file.write_all(content)?;
        file.as_file().set_permissions(old.permissions())?;
        file.as_file().sync_all()?;
        io::Result::Ok(file.into_temp_path())
    };
    let (draft, mut original, is_in_git) = (
        like_it(&change.after)?,
        like_it(&change.before)?,
        is_in_git(&path),
    );
    File::open(&original)?.set_modified(old.modified()?)?;
    if !is_in_git {
        original = as_backup(original, &path)?;
    }
    Ok(Staged {
        path,
        draft,
        original,
        is_in_git,
    })
}

/// Names a file `NAME.orig`, or `NAME.orig.2` and so on, so that no earlier one is lost.
fn as_backup(mut file: TempPath, path: &Path) -> io::Result<TempPath> {
    for number in 1.. {
        let name = path.with_added_extension(if number == 1 {
            "orig".to_owned()
        } else {
            format!("orig.{number}")
        });
        match file.persist_noclobber(&name) {
            Ok(()) => return TempPath::try_from_path(name),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => file = taken.path,
            Err(failure) => return Err(failure.error),
        }
    }
    unreachable!("the numbers do not end")
}

/// Whether git's index holds the file as it is.
fn is_in_git(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().display();
    let ask = |command: &str, argument: String| {
        let mut git = Command::new("git");
        git.current_dir(path.parent()?).args([command, &argument]);
        let output = reprise_process::Run::new(&mut git)
            .uninterruptible()
            .finish()
            .ok()?;
        output.success().then_some(output.stdout)
    };
    ask("rev-parse", format!(":./{name}"))
        .is_some_and(|known| Some(known) == ask("hash-object", format!("./{name}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_staged_leaves_all_as_they_were() {
        let folder = tempfile::tempdir().unwrap();
        // The second name leaves no room for `.orig`.
        let changes = ["a".to_owned(), "b".repeat(255)].map(|path| {
            fs::write(folder.path().join(&path), "old").unwrap();
            let (before, after) = (b"old".to_vec(), b"new".to_vec());
            Change {
                path,
                before,
                after,
            }
        });
        let error = all(&changes, folder.path()).unwrap_err();
        assert!(
            error.to_string().ends_with("no file was changed"),
            "{error}"
        );
        let files = folder
            .path()
            .read_dir()
            .unwrap()
            .map(|file| fs::read(file.unwrap().path()).unwrap());
        assert_eq!(Vec::from_iter(files), [b"old"; 2]);
    }
}
