//! The `[origin]` of a manifest.

use std::collections::BTreeMap;
use std::fmt;

use reprise_document::Problem;
use serde::{Deserialize, Serialize};

use crate::maven::Coordinates;

/// Where a subject's code comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[serde(expecting = "a table with a `kind`")]
#[non_exhaustive]
pub enum Origin {
    /// The class library of the installed JDK.
    Jdk {},
    /// The standard library of the `python3` on the PATH.
    Python {},
    /// A jar from a Maven repository, with its dependencies.
    #[non_exhaustive]
    Maven {
        /// `GROUP:ARTIFACT:VERSION`.
        coordinates: String,
        /// The checksum of the jar.
        sha256: String,
    },
    /// The `sources` and `test-sources` jars of a Maven artifact, in Maven's layout.
    #[non_exhaustive]
    MavenSources {
        /// `GROUP:ARTIFACT:VERSION`.
        coordinates: String,
        /// The checksum of the `sources` jar.
        sha256: String,
        /// The checksum of the `test-sources` jar.
        tests_sha256: String,
        /// The coordinates of the jars that it needs.
        #[serde(default)]
        libraries: Vec<String>,
    },
    /// A source distribution from a Python package index.
    #[non_exhaustive]
    Pypi {
        /// The name of the distribution.
        package: String,
        /// Its version.
        version: String,
        /// The checksum of its archive.
        sha256: String,
    },
    /// The upstream archive of a Debian source package.
    #[non_exhaustive]
    Debian {
        /// The name of the source package.
        package: String,
        /// Debian's version of it.
        version: String,
        /// The release that has this version, such as `bookworm`.
        suite: String,
        /// The checksum of the `.orig.tar` archive.
        sha256: String,
        /// The folders to unpack; all if there are none.
        #[serde(default)]
        paths: Vec<String>,
        /// The Maven coordinates of the jars that it needs.
        #[serde(default)]
        libraries: Vec<String>,
        /// Java source folders and files to compile into more jars. Each list makes one, and sees
        /// the classes and annotation processors of those before it.
        #[serde(default)]
        builds: Vec<Vec<String>>,
    },
    /// The files of a commit, without its submodules.
    #[non_exhaustive]
    Git {
        /// The repository's URL or absolute path.
        url: String,
        /// The commit's whole hash.
        commit: String,
        /// Only these files, each with its checksum; all if there are none.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        files: BTreeMap<String, String>,
        /// The Maven coordinates of the jars that it needs.
        #[serde(default)]
        libraries: Vec<String>,
    },
    /// A file or folder on this machine.
    #[non_exhaustive]
    Local {
        /// Relative to the manifest.
        path: String,
        /// More jars or folders of classes, relative to the manifest.
        #[serde(default)]
        class_path: Vec<String>,
    },
}

impl Origin {
    /// Refuses what would otherwise show only after a download.
    pub(crate) fn check(&self) -> Result<(), Problem> {
        match self {
            Self::Jdk {} | Self::Python {} | Self::Local { .. } => Ok(()),
            Self::Maven {
                coordinates,
                sha256,
            } => {
                check_coordinates("coordinates", [coordinates]).and(check_sha256("sha256", sha256))
            }
            Self::MavenSources {
                coordinates,
                sha256,
                tests_sha256,
                libraries,
            } => check_coordinates("coordinates", [coordinates])
                .and(check_sha256("sha256", sha256))
                .and(check_sha256("tests_sha256", tests_sha256))
                .and(check_coordinates("libraries", libraries)),
            Self::Pypi { sha256, .. } => check_sha256("sha256", sha256),
            Self::Debian {
                sha256, libraries, ..
            } => check_sha256("sha256", sha256).and(check_coordinates("libraries", libraries)),
            Self::Git {
                commit,
                files,
                libraries,
                ..
            } => {
                let advice = "`commit` must be 40 hexadecimal digits, as `git rev-parse` prints them; a branch or a tag can move";
                Problem::first([("commit", !is_hexadecimal(commit, 40), advice)])
                    .and(
                        files
                            .values()
                            .try_for_each(|sha256| check_sha256("files", sha256)),
                    )
                    .and(check_coordinates("libraries", libraries))
            }
        }
    }

    /// The files beside the manifest that make up the code.
    pub(crate) fn local_paths(&self) -> Vec<&String> {
        match self {
            Self::Local { path, class_path } => [path].into_iter().chain(class_path).collect(),
            _ => Vec::new(),
        }
    }
}

fn is_hexadecimal(text: &str, digits: usize) -> bool {
    text.len() == digits && hex::decode(text).is_ok()
}

fn check_sha256(key: &str, text: &str) -> Result<(), Problem> {
    let advice = format!("`{key}` must be 64 hexadecimal digits, as `sha256sum` prints them");
    Problem::first([(key, !is_hexadecimal(text, 64), &advice)])
}

fn check_coordinates<'a>(
    key: &str,
    all: impl IntoIterator<Item = &'a String>,
) -> Result<(), Problem> {
    let fault = all
        .into_iter()
        .find_map(|text| Coordinates::parse(text).err());
    fault.map_or(Ok(()), |error| Err(Problem::new(&[key], error.to_string())))
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Jdk {} => "the JDK",
            Self::Python {} => "Python's standard library",
            Self::Maven { coordinates, .. } | Self::MavenSources { coordinates, .. } => coordinates,
            Self::Pypi {
                package, version, ..
            }
            | Self::Debian {
                package, version, ..
            } => {
                return write!(f, "{package} {version}");
            }
            Self::Git { url, commit, .. } => return write!(f, "{url} at {commit:.12}"),
            Self::Local { path, .. } => path,
        })
    }
}
