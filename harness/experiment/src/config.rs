//! An experiment's config file, with the overrides from the command line.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use reprise_document::{Document, unknown};
use reprise_trial::Row;

use crate::keys::Keys;
use crate::{Error, keys_of};

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../configs");
const FORMAT: u32 = 1;

/// A config whose keys and types are right. [`crate::Plan::new`] checks what they mean.
#[derive(Debug)]
pub struct Config {
    pub(crate) keys: Keys,
    pub(crate) document: Document,
    /// Where relative paths start.
    pub(crate) folder: PathBuf,
}

impl Config {
    /// Reads a file, or else the bundled config of that name, and applies each `KEY=VALUE`.
    pub fn load(reference: &Path, overrides: &[(String, String)]) -> Result<Self, Error> {
        let (mut document, folder) = Self::read(reference)?;
        crate::overrides::apply(&mut document, overrides)?;
        document.expect_format("config", FORMAT)?;
        document.expect_lists(&["variant", "exclude"])?;
        let keys: Keys = document.get(&[])?;
        if keys.name.trim().is_empty() {
            return Err(document.error(&["name"], "the name is empty").into());
        }
        Ok(Self {
            keys,
            document,
            folder,
        })
    }

    /// The content of a config that is wanted only for its report, and so may lack the rest.
    pub fn partial(reference: &Path) -> Result<Document, Error> {
        let (document, _) = Self::read(reference)?;
        let mut keys = document.root().as_object().into_iter().flat_map(Row::keys);
        let names = keys_of::<Keys>();
        match keys.find(|key| !names.contains(key)) {
            Some(key) => Err(document.error(&[key], unknown("key", key, names)).into()),
            None => Ok(document),
        }
    }

    /// The content of a file or a bundled config, and the folder where its paths start.
    fn read(reference: &Path) -> Result<(Document, PathBuf), Error> {
        let name = reference.to_string_lossy();
        let is_name = !name.contains(['/', '.']) && !reference.is_file();
        let mut folder = std::path::absolute(reference).map_err(Error::at(reference))?;
        folder.pop();
        if !is_name {
            return Ok((Document::read(reference)?, folder));
        }
        let file_name = format!("{name}.toml");
        let file = BUNDLED.get_file(&file_name);
        let file = file
            .ok_or_else(|| Error::UnknownConfig(unknown("config", &name, Self::bundled_names())))?;
        Ok((Document::from_bytes(&file_name, file.contents())?, folder))
    }

    /// The names of the bundled configs.
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        BUNDLED
            .files()
            .filter_map(|file| file.path().to_str()?.strip_suffix(".toml"))
    }

    /// The paper that the experiment reproduces, if any.
    pub fn paper(&self) -> Option<&str> {
        self.keys.paper.as_deref()
    }

    /// The parameters that name other people's data, each with the usual name of its file.
    pub fn outside_data(&self) -> impl Iterator<Item = (&String, &String)> {
        self.keys.outside_data.iter()
    }

    /// The content, for those who read other parts of it.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The folder at which its paths start.
    pub fn folder(&self) -> &Path {
        &self.folder
    }
}
