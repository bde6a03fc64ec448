//! The format of a subject's manifest.

use std::collections::HashSet;
use std::fmt;

use indexmap::IndexMap;
use reprise_document::{Document, Error};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::files::Home;
use crate::maven::Coordinates;

const FORMAT: u64 = 1;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    #[serde(rename = "format")]
    _format: Option<u64>,
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(alias = "license")]
    pub licence: Option<String>,
    pub origin: Origin,
    #[serde(default)]
    pub cases: Vec<String>,
    #[serde(default)]
    pub data: Vec<String>,
    #[serde(default)]
    pub technique: IndexMap<String, Map<String, Value>>,
}

/// Where a subject's code comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[serde(expecting = "a table with a `kind`")]
#[non_exhaustive]
pub enum Origin {
    /// The class library of the installed JDK.
    Jdk {},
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
    /// The files beside the manifest that make up the code.
    pub(crate) fn local_paths(&self) -> Vec<&String> {
        match self {
            Self::Local { path, class_path } => [path].into_iter().chain(class_path).collect(),
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Jdk {} => "the JDK",
            Self::Maven { coordinates, .. } | Self::MavenSources { coordinates, .. } => coordinates,
            Self::Pypi {
                package, version, ..
            }
            | Self::Debian {
                package, version, ..
            } => {
                return write!(f, "{package} {version}");
            }
            Self::Local { path, .. } => path,
        })
    }
}

impl Manifest {
    pub(crate) fn read(document: &Document, home: &Home) -> Result<Self, Error> {
        if let Some(format) = document.root()["format"].as_u64().filter(|&n| n > FORMAT) {
            let message = format!("this manifest has format {format}; it needs a newer Reprise");
            return Err(document.error(&["format"], message));
        }
        let manifest: Self = document.get(&[])?;
        if manifest.name.trim().is_empty() {
            return Err(document.error(&["name"], "the name is empty"));
        }
        let mut seen = HashSet::new();
        if let Some(i) = manifest.cases.iter().position(|case| !seen.insert(case)) {
            let message = format!("the case `{}` is listed twice", manifest.cases[i]);
            return Err(document.error(&["cases", &i.to_string()], message));
        }
        let missing =
            |path| format!("`{path}` does not exist; paths start at the manifest's folder");
        if let Some(i) = manifest.data.iter().position(|path| !home.has(path)) {
            return Err(document.error(&["data", &i.to_string()], missing(&manifest.data[i])));
        }
        if let Some(path) = manifest
            .origin
            .local_paths()
            .into_iter()
            .find(|p| !home.has(p))
        {
            return Err(document.error(&["origin", "path"], missing(path)));
        }
        if let Origin::Maven {
            coordinates,
            sha256,
        } = &manifest.origin
        {
            Coordinates::parse(coordinates)
                .map_err(|error| document.error(&["origin", "coordinates"], error.to_string()))?;
            if !hex::decode(sha256).is_ok_and(|bytes| bytes.len() == 32) {
                let message = "`sha256` must be 64 hexadecimal digits, as `sha256sum` prints them";
                return Err(document.error(&["origin", "sha256"], message));
            }
        }
        Ok(manifest)
    }
}
