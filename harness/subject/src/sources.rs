//! Source trees from Maven, PyPI, Debian and git, each through its own client, with the jars that
//! they need in `lib/`.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::client::{downloaded, run, verify};
use crate::jars::{add_libraries, build};
use crate::unpack::{check_out, lay_out, untar};
use crate::{Error, Origin, cached, checksum_json, debian, maven};

const SECTION: &str = "sources";

fn name(origin: &Origin) -> String {
    let readable = origin
        .to_string()
        .replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    format!(
        "{readable:.100}-{}",
        &checksum_json(serde_json::json!(origin))[..12]
    )
}

/// Whether [`fetch`] would have to download nothing.
pub(crate) fn is_fetched(origin: &Origin) -> bool {
    let is_cached = |cache: PathBuf| cache.join(SECTION).join(name(origin)).is_dir();
    !is_source_tree(origin) || crate::cache_dir().is_ok_and(is_cached)
}

fn is_source_tree(origin: &Origin) -> bool {
    !matches!(
        origin,
        Origin::Jdk {} | Origin::Python {} | Origin::Maven { .. } | Origin::Local { .. }
    )
}

/// The folder in the cache of an origin that is a source tree.
pub(crate) fn fetch(origin: &Origin) -> Result<Option<PathBuf>, Error> {
    if !is_source_tree(origin) {
        return Ok(None);
    }
    let folder = cached(SECTION, &name(origin), |tree| {
        let scratch = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        fill(origin, scratch.path(), tree)
    })?;
    Ok(Some(folder))
}

impl Origin {
    /// The folder of a source tree from a registry, fetched if need be.
    pub fn source_tree(&self) -> Result<PathBuf, Error> {
        let refusal = || Error::Unknown(format!("{self} is not a source tree from a registry"));
        fetch(self)?.ok_or_else(refusal)
    }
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
                maven::copy(
                    &format!("{coordinates}:jar:{classifier}"),
                    scratch,
                    &download,
                )?;
                lay_out(
                    &downloaded(&download, ".jar", sha256)?,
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
            untar(&downloaded(scratch, ".tar", sha256)?, &[], tree)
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
                &debian::archive(package, version, suite, sha256, scratch)?,
                paths,
                tree,
            )?;
            add_libraries(libraries, tree)?;
            builds.iter().enumerate().try_for_each(|(i, sources)| {
                build(sources, &scratch.join(format!("built-{i}")), tree)
            })
        }
        Origin::Git {
            url,
            commit,
            files,
            libraries,
        } => {
            check_out(
                url,
                commit,
                &Vec::from_iter(files.keys().map(String::as_str)),
                scratch,
                tree,
            )?;
            files
                .iter()
                .try_for_each(|(path, sha256)| verify(&tree.join(path), sha256))?;
            add_libraries(libraries, tree)
        }
        Origin::Jdk {} | Origin::Python {} | Origin::Maven { .. } | Origin::Local { .. } => Ok(()),
    }
}
