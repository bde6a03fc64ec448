//! Parsers and defaults that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;

/// Reads `90s` or `20m`.
pub fn duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text).map_err(|_| "write a duration like 90s or 20m".to_owned())
}

/// The number of cores that this process may use.
pub fn default_jobs() -> usize {
    std::thread::available_parallelism().map_or(1, Into::into)
}

/// What an entry of a class path stands for: as for `java`, `DIR/*` is the jars in `DIR`.
pub fn class_path_entry(entry: PathBuf) -> anyhow::Result<Vec<PathBuf>> {
    if !entry.ends_with("*") {
        return Ok(vec![entry]);
    }
    let folder = entry.with_file_name(".");
    let files = folder
        .read_dir()
        .with_context(|| format!("cannot list {}", entry.display()))?;
    let mut jars: Vec<_> = files.flatten().map(|file| file.path()).collect();
    jars.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("jar"))
    });
    jars.sort();
    Ok(jars)
}
