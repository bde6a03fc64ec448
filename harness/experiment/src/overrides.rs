//! What is laid over a config's file: its chosen scale, and then each `--set`.

use reprise_document::{Document, unknown};
use reprise_trial::Row;

use crate::Error;

/// Applies each `KEY=VALUE`. The scale comes first, so that the other overrides win over it.
pub(crate) fn apply(document: &mut Document, overrides: &[(String, String)]) -> Result<(), Error> {
    let chooses_scale = |key: &str| {
        key.split('.')
            .next()
            .is_some_and(|key| is_scale(document, key))
    };
    let (scales, others): (Vec<_>, Vec<_>) =
        overrides.iter().partition(|(key, _)| chooses_scale(key));
    for (key, text) in scales {
        set(document, key, text)?;
    }
    apply_scale(document)?;
    others
        .into_iter()
        .try_for_each(|(key, text)| set(document, key, text))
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
        // Any other key counts only if the config has it, so a new key cannot capture a parameter's name.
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
