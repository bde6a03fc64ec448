//! The best result so far, on disk.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use reprise_testbed::{Error, Member};

use super::target::Target;

#[derive(Default)]
pub(super) struct Best {
    out: Option<PathBuf>,
    /// For a folder, the text that stands there.
    folder: Option<Vec<u8>>,
}

impl Best {
    /// Refuses a place where it would destroy something.
    pub fn at(out: Option<&Path>, target: &Target) -> Result<Self, Error> {
        let Some(out) = out else {
            return match target.is_folder {
                true => Err(Error::Setup(
                    "give --out DIR for the reduced folder".to_owned(),
                )),
                false => Ok(Self::default()),
            };
        };
        let refusal = |why: &str| Error::Setup(format!("--out {} {why}", out.display()));
        let whole = std::path::absolute(out).map_err(Error::at(out))?;
        let nearest = whole.ancestors().find_map(|it| fs::canonicalize(it).ok());
        if nearest.is_some_and(|nearest| nearest.starts_with(&target.path)) {
            return Err(refusal(
                "would change what is being reduced; choose another place",
            ));
        } else if target.is_folder {
            fs::create_dir_all(out).map_err(Error::at(out))?;
            if fs::read_dir(out).map_err(Error::at(out))?.next().is_some() {
                return Err(refusal("is not empty; choose a new folder"));
            }
        } else if fs::metadata(out).is_ok_and(|old| !old.is_file()) {
            // A pipe would get every best result so far, one after the other.
            return Err(refusal(
                "is not a plain file; leave it out to print the result",
            ));
        }
        Ok(Self {
            out: Some(out.to_owned()),
            folder: target.is_folder.then(Vec::new),
        })
    }

    pub fn keep(&mut self, text: &[u8]) -> Result<(), Error> {
        let Some(out) = &self.out else {
            return Ok(());
        };
        let Some(before) = &mut self.folder else {
            return reprise_document::save_file(out, |file| file.write_all(text))
                .map_err(Error::at(out));
        };
        let mut old = HashMap::<_, _>::from_iter(Member::all_in(before).map(|it| (it.path, it)));
        for member in Member::all_in(text).filter(|it| old.remove(it.path) != Some(*it)) {
            member.write(out)?;
        }
        for path in old.into_keys().map(|path| out.join(path)) {
            fs::remove_file(&path).map_err(Error::at(&path))?;
            // Only an empty folder can be removed.
            let mut around = path.ancestors().skip(1).take_while(|it| it != out);
            _ = around.try_for_each(fs::remove_dir);
        }
        *before = text.to_vec();
        Ok(())
    }
}
