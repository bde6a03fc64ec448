//! An experiment's config file, with the overrides from the command line.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use include_dir::{Dir, include_dir};
use indexmap::IndexMap;
use reprise_document::{Document, unknown};
use reprise_trial::Row;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::Error;

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../configs");
const FORMAT: u64 = 1;
const KEYS: [&str; 14] = [
    "format",
    "name",
    "description",
    "technique",
    "subjects",
    "cases",
    "repetitions",
    "seed",
    "timeout",
    "params",
    "sweep",
    "variant",
    "table",
    "figure",
];

/// A config whose keys and types are right. [`crate::Plan::new`] checks what they mean.
#[derive(Debug)]
pub struct Config {
    pub(crate) keys: Keys,
    pub(crate) document: Document,
    /// Where relative paths start.
    pub(crate) folder: PathBuf,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Keys {
    #[serde(rename = "format")]
    _format: Option<u64>,
    pub name: String,
    #[serde(rename = "description")]
    _description: Option<String>,
    pub technique: Option<String>,
    #[serde(default)]
    pub subjects: Vec<String>,
    pub cases: Option<Vec<String>>,
    pub repetitions: Option<NonZeroU32>,
    pub seed: Option<u64>,
    #[serde(default, deserialize_with = "timeout")]
    pub timeout: Option<Duration>,
    #[serde(default)]
    pub params: Row,
    #[serde(default)]
    pub sweep: IndexMap<String, Vec<Value>>,
    #[serde(default)]
    pub variant: Vec<Variant>,
    #[serde(rename = "table")]
    _table: Option<IgnoredAny>,
    #[serde(rename = "figure")]
    _figure: Option<IgnoredAny>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Variant {
    pub name: String,
    pub technique: Option<String>,
    #[serde(default)]
    pub params: Row,
}

fn timeout<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let duration = value
        .as_str()
        .and_then(|text| humantime::parse_duration(text).ok());
    let wrong =
        || format!("{value} is not a duration above zero; write it like \"90s\" or \"20m\"");
    let duration = duration.filter(|duration| !duration.is_zero());
    duration
        .map(Some)
        .ok_or_else(|| serde::de::Error::custom(wrong()))
}

impl Config {
    /// Reads a file, or else the bundled config of that name, and applies each `KEY=VALUE`.
    pub fn load(reference: &Path, overrides: &[(String, String)]) -> Result<Self, Error> {
        let (mut document, folder) = Self::read(reference)?;
        for (key, text) in overrides {
            set(&mut document, key, text)?;
        }
        if let Some(format) = document.root()["format"].as_u64().filter(|&n| n > FORMAT) {
            let message = format!("this config has format {format}; it needs a newer Reprise");
            return Err(document.error(&["format"], message).into());
        }
        if document.value(&["variant"]).is_some_and(Value::is_object) {
            return Err(document
                .error(&["variant"], "write [[variant]], with two brackets")
                .into());
        }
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
        match keys.find(|key| !KEYS.contains(&key.as_str())) {
            Some(key) => Err(document.error(&[key], unknown("key", key, KEYS)).into()),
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
        let text = reprise_document::decode(&file_name, file.contents())?;
        Ok((Document::parse(&file_name, &text)?, folder))
    }

    /// The names of the bundled configs.
    fn bundled_names() -> impl Iterator<Item = &'static str> {
        BUNDLED
            .files()
            .filter_map(|file| file.path().to_str()?.strip_suffix(".toml"))
    }

    /// The content, for those who read other parts of it.
    pub fn document(&self) -> &Document {
        &self.document
    }
}

/// Applies one `--set`. The value is TOML, or else plain text.
fn set(document: &mut Document, key: &str, text: &str) -> Result<(), Error> {
    let place = format!("--set {key}={text}");
    let parsed = Document::parse(&place, &format!("value = {text}"));
    let mut value = match parsed {
        Err(error) if text.starts_with('[') && text.ends_with(']') => return Err(error.into()),
        Err(_) => text.into(),
        Ok(parsed) => parsed.root()["value"].clone(),
    };
    let mut path: Vec<&str> = key.split('.').map(str::trim).collect();
    let is_swept = |name: &str| document.value(&["sweep", name]).is_some();
    match path[..] {
        // Setting a swept parameter narrows the sweep, and keeps its column.
        ["params", name] if is_swept(name) => (path[0], value) = ("sweep", vec![value].into()),
        [name] if !KEYS.contains(&name) && is_swept(name) => path.insert(0, "sweep"),
        [name] if !KEYS.contains(&name) && document.value(&["params", name]).is_some() => {
            path.insert(0, "params");
        }
        ["name" | "description"] if !value.is_string() => value = text.into(),
        _ => {}
    }
    if matches!(path[..], ["sweep", _] | ["subjects" | "cases"]) && !value.is_array() {
        value = vec![value].into();
    }
    Ok(document.set(&path, value, &place)?)
}
