//! A folder as one text, so that it is reduced, compared and handed over as a file is.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use walkdir::WalkDir;

use crate::Error;
use crate::workspace::is_derived;

const MOST_BYTES: u64 = 16 << 20;
const MOST_FILES: usize = 10_000;

/// A file of a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Member<'a> {
    /// Its path from the folder.
    pub path: &'a str,
    /// Its permissions.
    pub mode: u32,
    /// Its content.
    pub text: &'a [u8],
}

impl<'a> Member<'a> {
    /// Its share of its folder's text, which is just that of each member in turn.
    pub fn packed(self) -> Vec<u8> {
        let head = format!("{}\0{}\0{}\0", self.path, self.mode, self.text.len());
        [head.as_bytes(), self.text].concat()
    }

    /// The members of a folder's text.
    pub fn all_in(mut packed: &'a [u8]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let mut fields = packed.splitn(4, |&byte| byte == 0);
            let mut field = || str::from_utf8(fields.next()?).ok();
            let (path, mode, length) = (field()?, field()?.parse().ok()?, field()?.parse().ok()?);
            let (text, rest) = fields.next()?.split_at_checked(length)?;
            packed = rest;
            Some(Self { path, mode, text })
        })
    }

    /// The text of a folder, without version control and build output.
    pub fn pack_folder(folder: &Path) -> Result<Vec<u8>, Error> {
        let refusal = |path: &Path, why: &str| Error::Setup(format!("{} {why}", path.display()));
        let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name();
        let (mut packed, mut bytes, mut files) = (Vec::new(), 0, 0);
        for entry in entries
            .into_iter()
            .filter_entry(|it| !is_derived(it.path()))
        {
            let entry = entry.map_err(|error| Error::at(folder)(error.into()))?;
            let path = entry.path();
            if entry.file_type().is_dir() {
                continue;
            }
            let metadata = fs::metadata(path).map_err(Error::at(path))?;
            (bytes, files) = (bytes + metadata.len(), files + 1);
            if !metadata.is_file() {
                return Err(refusal(
                    path,
                    "is neither a file nor a link to one; move it out",
                ));
            } else if bytes > MOST_BYTES || files > MOST_FILES {
                return Err(refusal(
                    folder,
                    "holds more than the limit of 10,000 files or 16 MiB",
                ));
            }
            let inside = path.strip_prefix(folder).ok().and_then(Path::to_str);
            let member = Member {
                path: inside.ok_or_else(|| refusal(path, "has a name that is not UTF-8"))?,
                mode: metadata.permissions().mode() & 0o777 | 0o600,
                text: &fs::read(path).map_err(Error::at(path))?,
            };
            packed.extend(member.packed());
        }
        Ok(packed)
    }

    /// Writes it below `folder`.
    pub fn write(self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(self.path);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, self.text))
            .and_then(|()| fs::set_permissions(&path, fs::Permissions::from_mode(self.mode)))
            .map_err(Error::at(&path))
    }
}
