//! An experiment's config file, with the overrides from the command line.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use reprise_document::{Document, unknown};
use reprise_trial::Row;

use crate::Error;
use crate::keys::{Keys, keys_of};

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../configs");
const FORMAT: u64 = 1;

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
        // The scale comes first, so that the other overrides win over it.
        let (scales, others): (Vec<_>, Vec<_>) = overrides.iter().partition(|(key, _)| {
            key.split('.')
                .next()
                .is_some_and(|key| is_scale(&document, key))
        });
        for (key, text) in scales {
            set(&mut document, key, text)?;
        }
        apply_scale(&mut document)?;
        for (key, text) in others {
            set(&mut document, key, text)?;
        }
        if let Some(format) = document.root()["format"].as_u64().filter(|&n| n > FORMAT) {
            let message = format!("this config has format {format}; it needs a newer Reprise");
            return Err(document.error(&["format"], message).into());
        }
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
        let text = reprise_document::decode(&file_name, file.contents())?;
        Ok((Document::parse(&file_name, &text)?, folder))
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
}

/// A config with no scales may have a parameter named `scale`.
fn is_scale(document: &Document, key: &str) -> bool {
    let is_parameter = ["params", "sweep"].map(|table| document.value(&[table, key]).is_some());
    matches!(key, "scale" | "scales")
        && (document.value(&["scales"]).is_some() || !is_parameter.contains(&true))
}

/// Lays the table of the chosen scale over the config.
fn apply_scale(document: &mut Document) -> Result<(), Error> {
    let scales: indexmap::IndexMap<String, Row> = document.get(&["scales"])?;
    let Some(name) = document.root()["scale"].as_str().map(str::to_owned) else {
        return Ok(());
    };
    let scale = scales
        .get(&name)
        .ok_or_else(|| document.error(&["scale"], unknown("scale", &name, scales.keys())))?;
    for (key, value) in scale {
        let other = match key.as_str() {
            "params" => "sweep",
            "sweep" => "params",
            _ => {
                document.copy(&["scales", &name, key], &[key])?;
                continue;
            }
        };
        let entries = value.as_object().ok_or_else(|| {
            document.error(&["scales", &name, key], format!("`{key}` must be a table"))
        })?;
        for entry in entries.keys() {
            document.remove(&[other, entry]);
            document.copy(&["scales", &name, key, entry], &[key, entry])?;
        }
    }
    Ok(())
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
    let is_key = |name: &str| match name {
        "format" | "name" | "description" | "technique" | "subjects" | "cases" | "repetitions"
        | "seed" | "timeout" | "params" | "sweep" | "variant" | "table" | "figure" => true,
        // A parameter's name wins over the keys that came later, as it did before they came.
        _ => document.value(&[name]).is_some(),
    };
    match path[..] {
        // Setting a swept parameter narrows the sweep, and keeps its column.
        ["params", name] if is_swept(name) => (path[0], value) = ("sweep", vec![value].into()),
        [name] if !is_key(name) && is_swept(name) => path.insert(0, "sweep"),
        [name] if !is_key(name) && document.value(&["params", name]).is_some() => {
            path.insert(0, "params");
        }
        ["name" | "description"] if !value.is_string() => value = text.into(),
        _ => {}
    }
    let is_range = matches!(path[..], ["sweep", _]) && value.get("from").is_some();
    if matches!(path[..], ["sweep", _] | ["subjects" | "cases"]) && !value.is_array() && !is_range {
        value = vec![value].into();
    }
    Ok(document.set(&path, value, &place)?)
}
