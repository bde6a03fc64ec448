//! The real programs that techniques run on: manifests, fetching, checksums and the cache.
//! Internal to Reprise.
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! let manifest = "name = 'list'\ncases = ['size()']\norigin.kind = 'jdk'";
//! std::fs::write(folder.path().join("list.toml"), manifest)?;
//!
//! let subject = reprise_subject::Subject::load("list.toml", folder.path())?;
//! assert_eq!(subject.cases(), ["size()"]);
//! assert!(subject.class_path()?.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cache;
mod checksum;
mod client;
mod debian;
mod error;
mod files;
mod jars;
mod jdk;
mod manifest;
mod maven;
mod origin;
mod python;
mod sources;
mod subject;
mod unpack;

pub use cache::{cache_dir, cached};
pub use checksum::{checksum, checksum_json, checksum_path};
pub use error::Error;
pub use files::{expand_wildcard, files_below, is_kept_by_tools};
pub use maven::maven_class_path;
pub use origin::Origin;
pub use subject::Subject;
