//! The format of a subject's manifest.

use std::collections::HashSet;

use indexmap::IndexMap;
use reprise_document::{Document, Error};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Origin;
use crate::files::Home;

const FORMAT: u32 = 1;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    #[serde(rename = "format")]
    _format: Option<u64>,
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(alias = "license")]
    pub licence: Option<String>,
    pub origin: Origin,
    #[serde(default)]
    pub cases: Vec<String>,
    #[serde(default)]
    pub data: Vec<String>,
    pub replaced_by: Option<String>,
    #[serde(default)]
    pub technique: IndexMap<String, Map<String, Value>>,
}

impl Manifest {
    pub(crate) fn read(document: &Document, home: &Home) -> Result<Self, Error> {
        document.expect_format("manifest", FORMAT)?;
        let manifest: Self = document.get(&[])?;
        if manifest.name.trim().is_empty() {
            return Err(document.error(&["name"], "the name is empty"));
        }
        let mut seen = HashSet::new();
        if let Some(i) = manifest.cases.iter().position(|case| !seen.insert(case)) {
            let message = format!("the case `{}` is listed twice", manifest.cases[i]);
            return Err(document.error(&["cases", &i.to_string()], message));
        }
        let missing =
            |path| format!("`{path}` does not exist; paths start at the manifest's folder");
        if let Some(i) = manifest.data.iter().position(|path| !home.has(path)) {
            return Err(document.error(&["data", &i.to_string()], missing(&manifest.data[i])));
        }
        if let Some(path) = manifest
            .origin
            .local_paths()
            .into_iter()
            .find(|p| !home.has(p))
        {
            return Err(document.error(&["origin", "path"], missing(path)));
        }
        manifest
            .origin
            .check()
            .map_err(|problem| document.locate(problem.under(&["origin"])))?;
        Ok(manifest)
    }
}
