//! A subject: its manifest, its code and its data.

use std::path::{Path, PathBuf};

use reprise_document::Document;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::files::{BUNDLED, Home};
use crate::manifest::Manifest;
use crate::{Error, Origin, checksum_json, maven_class_path};

/// A real program with named cases, as its manifest describes it.
#[derive(Debug, Clone)]
pub struct Subject {
    manifest: Manifest,
    document: Document,
    home: Home,
}

impl Subject {
    /// The bundled subject named `reference`, or the manifest at that path from `base`.
    pub fn load(reference: &str, base: &Path) -> Result<Self, Error> {
        let file_name = format!("{reference}.toml");
        if let Some(file) = BUNDLED.get_file(&file_name) {
            return Self::new(
                Document::from_bytes(&file_name, file.contents())?,
                Home::Bundled,
            );
        }
        let path = base.join(reference);
        if !path.is_file() && !reference.contains('/') && !reference.ends_with(".toml") {
            let unknown = reprise_document::unknown("subject", reference, Self::bundled_names());
            return Err(Error::Unknown(format!(
                "{unknown} (or give the path of a manifest)"
            )));
        }
        let document = Document::read(&path)?;
        let mut folder = std::path::absolute(&path).map_err(Error::at(&path))?;
        folder.pop();
        Self::new(document, Home::Folder(folder))
    }

    /// The names of the bundled subjects, sorted.
    pub fn bundled_names() -> Vec<&'static str> {
        let stems = BUNDLED
            .files()
            .filter_map(|file| file.path().to_str()?.strip_suffix(".toml"));
        let mut names: Vec<_> = stems.collect();
        names.sort_unstable();
        names
    }

    fn new(document: Document, home: Home) -> Result<Self, Error> {
        let manifest = Manifest::read(&document, &home)?;
        Ok(Self {
            manifest,
            document,
            home,
        })
    }

    /// The name in results.
    pub fn name(&self) -> &str {
        &self.manifest.name
    }

    /// What it is, in a sentence.
    pub fn description(&self) -> &str {
        &self.manifest.description
    }

    /// The licence of its code.
    pub fn licence(&self) -> Option<&str> {
        self.manifest.licence.as_deref()
    }

    /// Where its code comes from.
    pub fn origin(&self) -> &Origin {
        &self.manifest.origin
    }

    /// The parameter that can name a copy of its files. If there is one, an experiment runs
    /// without this subject when it has neither that copy nor a way to fetch it.
    pub fn replaced_by(&self) -> Option<&str> {
        self.manifest.replaced_by.as_deref()
    }

    /// Whether a trial may use its files: it is fetched, or no experiment can do without it.
    pub fn is_at_hand(&self) -> bool {
        self.replaced_by().is_none() || crate::sources::is_fetched(self.origin())
    }

    /// Why a trial measured nothing, if the subject is not at hand.
    pub fn absence(&self) -> String {
        let (name, parameter) = (self.name(), self.replaced_by().unwrap_or("data"));
        format!(
            "the files of `{name}` are not part of Reprise and were not fetched; run again where they can be, or give their folder with --set params.{parameter}=FOLDER"
        )
    }

    /// The cases that the manifest lists.
    pub fn cases(&self) -> &[String] {
        &self.manifest.cases
    }

    /// Reads the table `[technique.NAME]`. A missing table reads as an empty one.
    pub fn settings<T: DeserializeOwned>(&self, technique: &str) -> Result<T, Error> {
        Ok(self.document.get(&["technique", technique])?)
    }

    /// The files and folders that the manifest lists under `data`.
    pub fn data(&self) -> &[String] {
        &self.manifest.data
    }

    /// The text of a file that is listed under `data`, or lies in a folder that is.
    pub fn read_text(&self, path: &str) -> Result<String, Error> {
        Ok(reprise_document::decode(path, &self.read(path)?)?)
    }

    /// As [`Self::read_text`], for bytes.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        self.check_listed(path)?;
        self.home.read(path)
    }

    /// A place on disk for a file or folder under `data`.
    pub fn data_path(&self, path: &str) -> Result<PathBuf, Error> {
        self.check_listed(path)?;
        self.home.on_disk(path)
    }

    /// Only listed files enter the checksum, so reading another could mix stale rows in.
    fn check_listed(&self, path: &str) -> Result<(), Error> {
        if self
            .data()
            .iter()
            .any(|listed| Path::new(path).starts_with(listed))
        {
            return Ok(());
        }
        let message = format!("`{path}` is used but not listed; add it to `data`");
        Err(self.document.error(&["data"], message).into())
    }

    /// The jars and folders to load it from, its own first; none for the JDK.
    /// This fetches what the cache lacks, and verifies the checksum.
    pub fn class_path(&self) -> Result<Vec<PathBuf>, Error> {
        if let Some(folder) = crate::sources::fetch(self.origin())? {
            let jars = crate::jars::libraries(&folder)?;
            return Ok([vec![folder], jars].concat());
        }
        let Origin::Maven {
            coordinates,
            sha256,
        } = self.origin()
        else {
            let paths = self.origin().local_paths();
            return paths.iter().map(|path| self.home.on_disk(path)).collect();
        };
        let jars = maven_class_path(coordinates)?;
        crate::client::verify(&jars.first().cloned().unwrap_or_default(), sha256)?;
        Ok(jars)
    }

    /// Its own jar or folder, fetched if need be.
    pub fn path(&self) -> Result<PathBuf, Error> {
        let own = self.class_path()?.into_iter().next();
        match self.origin() {
            Origin::Python {} => crate::python::standard_library(),
            _ => own.map_or_else(crate::jdk::home, Ok),
        }
    }

    /// A checksum of all that a trial of `technique` can depend on: the origin, the local code,
    /// the data and the technique's table. A new case or description leaves it as it is.
    pub fn checksum(&self, technique: &str) -> Result<String, Error> {
        let paths = self.origin().local_paths().into_iter().chain(self.data());
        let files = paths.map(|path| Ok((path.clone(), self.home.checksum(path)?.into())));
        let files = files.collect::<Result<serde_json::Map<_, _>, Error>>()?;
        let settings = self.manifest.technique.get(technique);
        let origin = self.document.value(&["origin"]);
        Ok(checksum_json(
            json!({"origin": origin, "files": files, "settings": settings}),
        ))
    }
}
