//! Rulings kept in Reprise's cache, one file for each claim.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use include_dir::{Dir, DirEntry, include_dir};
use reprise_process::Run;
use reprise_subject::{cache_dir, checksum, checksum_json, checksum_path};
use reprise_workers::Jdk;
use serde_json::json;

use crate::tools::{HARNESS, LEASH};
use crate::{Claim, Method, Result, Ruling};

/// It has the versions of the tools and the options of the JVM.
static RUST: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");

pub(crate) struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// The rulings of this judge on this JDK, about the method as the class path now has it.
    pub(crate) fn of(method: &Method) -> Result<Self> {
        Jdk::find()?;
        let mut java = Command::new("java");
        let version = Run::new(java.arg("-fullversion")).uninterruptible();
        let files = method.class_path.iter().chain(&method.scenarios);
        let files: std::result::Result<Vec<_>, _> = files.map(|file| checksum_path(file)).collect();
        let key = checksum_json(json!({
            "judge": [digest(&RUST), digest(&LEASH), digest(&HARNESS)],
            "jdk": version.finish()?.stderr_text(),
            "files": files?,
            "method": [method.class, method.signature, method.name],
            "types": [method.self_type, method.parameter_types, method.return_type],
        }));
        let folder = cache_dir()?.join("rulings").join(key);
        Ok(Self { folder })
    }

    pub(crate) fn get(&self, claim: &Claim) -> Option<Ruling> {
        serde_json::from_slice(&fs::read(self.file(claim)).ok()?).ok()
    }

    pub(crate) fn put(&self, claim: &Claim, ruling: &Ruling) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        // Several runners may judge one claim at once.
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(json!(ruling).to_string().as_bytes())?;
        draft
            .persist(self.file(claim))
            .map_err(|failed| failed.error)?;
        Ok(())
    }

    fn file(&self, claim: &Claim) -> PathBuf {
        self.folder.join(checksum_json(json!(claim)) + ".json")
    }
}

fn digest(folder: &Dir) -> String {
    let parts = folder.entries().iter().map(|entry| match entry {
        DirEntry::Dir(inner) => digest(inner),
        DirEntry::File(file) => checksum(file.contents()),
    });
    checksum(parts.collect::<String>())
}
