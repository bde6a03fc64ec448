//! SHA-256 checksums, in hexadecimal.

use std::fs::File;
use std::io;
use std::path::Path;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::Error;
use crate::files::files_below;

/// The checksum of some bytes.
pub fn checksum(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The checksum of a value's compact JSON, with the keys of every object sorted.
pub fn checksum_json(mut value: Value) -> String {
    value.sort_all_objects();
    checksum(value.to_string())
}

/// The checksum of a file, or of the names and contents of the files below a folder.
pub fn checksum_path(path: &Path) -> Result<String, Error> {
    let mut hasher = Sha256::new();
    if path.is_dir() {
        for file in files_below(path)? {
            hasher.update(file.as_os_str().as_encoded_bytes());
            hasher.update([0]);
            hasher.update(checksum_path(&path.join(file))?);
        }
    } else {
        File::open(path)
            .and_then(|mut file| io::copy(&mut file, &mut hasher))
            .map_err(Error::at(path))?;
    }
    Ok(hex::encode(hasher.finalize()))
}
