//! Upstream archives of Debian's source packages.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Error;
use crate::client::{downloaded, run};

/// Asks the system's Debian mirror, with lists of our own so that the system's stay as they are.
pub(crate) fn archive(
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
    downloaded(scratch, ".orig.tar", sha256).or_else(|error| download.and(Err(error)))
}
