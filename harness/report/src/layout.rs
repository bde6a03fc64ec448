//! The part of a config that describes the report.

use std::collections::HashSet;

use reprise_document::{Document, Error, Problem};
use reprise_experiment::{Plan, Results};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::figure::FigureSpec;
use crate::outputs::file_stem;
use crate::source::Data;
use crate::table::TableSpec;

/// The `[[table]]` and `[[figure]]` entries of a config.
#[derive(Debug)]
pub struct Layout {
    pub(crate) description: Option<String>,
    pub(crate) tables: Vec<TableSpec>,
    pub(crate) figures: Vec<FigureSpec>,
    document: Document,
}

impl Layout {
    /// Reads the entries, and checks what can be checked without a plan.
    pub fn read(document: &Document) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Entries {
            description: Option<String>,
            #[serde(default)]
            table: Vec<TableSpec>,
            #[serde(default)]
            figure: Vec<FigureSpec>,
        }
        for key in ["table", "figure"] {
            if document.value(&[key]).is_some_and(Value::is_object) {
                return Err(document.error(&[key], format!("write [[{key}]], with two brackets")));
            }
        }
        let Entries {
            description,
            table: mut tables,
            figure: mut figures,
        } = document.get(&[])?;
        name_files("table", tables.iter_mut().map(|t| &mut t.name), document)?;
        name_files("figure", figures.iter_mut().map(|f| &mut f.name), document)?;
        Ok(Self {
            description,
            tables,
            figures,
            document: document.clone(),
        })
    }

    /// Checks the names of the columns, as far as the plan's techniques declare them.
    pub fn check(&self, plan: &Plan) -> Result<(), Error> {
        let frames = Results::empty(plan).frames();
        let data = Data::new(&frames, plan, plan.is_open_ended());
        for (i, table) in self.tables.iter().enumerate() {
            table
                .build(&data)
                .map_err(|problem| self.locate("table", i, problem))?;
        }
        for (i, figure) in self.figures.iter().enumerate() {
            figure
                .plot(&data)
                .map_err(|problem| self.locate("figure", i, problem))?;
        }
        Ok(())
    }

    pub(crate) fn locate(&self, key: &str, index: usize, problem: Problem) -> Error {
        self.document
            .locate(problem.under(&[key, &index.to_string()]))
    }
}

/// Numbers the entries that have no name, and refuses two that would share a file.
fn name_files<'a>(
    key: &str,
    names: impl Iterator<Item = &'a mut String>,
    document: &Document,
) -> Result<(), Error> {
    let mut taken = HashSet::new();
    for (i, name) in names.enumerate() {
        if name.trim().is_empty() {
            *name = format!("{key}-{}", i + 1);
        }
        if !taken.insert(file_stem(name).to_lowercase()) {
            let message = format!(
                "two {key}s would be saved as `{}`; rename one",
                file_stem(name)
            );
            return Err(document.error(&[key, &i.to_string(), "name"], message));
        }
    }
    Ok(())
}

/// Reads `"a"` or `["a", "b"]`.
pub(crate) fn names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = "expected a column's name in quotes, or a list of them"
    )]
    enum Names {
        One(String),
        Several(Vec<String>),
    }
    Ok(match Names::deserialize(deserializer)? {
        Names::One(name) => vec![name],
        Names::Several(names) => names,
    })
}
