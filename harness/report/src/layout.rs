//! The part of a config that describes the report.

use std::collections::HashSet;

use indexmap::IndexMap;
use reprise_document::{Document, Error, Problem, unknown};
use reprise_experiment::{Frames, Plan, Results};
use reprise_trial::{Better, Row};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::claim::ClaimSpec;
use crate::figure::{FigureSpec, Style};
use crate::finding::FindingSpec;
use crate::headline::{HeadlineSpec, macro_name};
use crate::outputs::file_stem;
use crate::source::Data;
use crate::table::TableSpec;

/// The keys of a config that describe the report.
pub const KEYS: [&str; 10] = [
    "description",
    "paper",
    "better",
    "derive",
    "style",
    "table",
    "figure",
    "number",
    "claim",
    "finding",
];

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Entries {
    #[schemars(skip)]
    pub description: Option<String>,
    #[schemars(skip)]
    pub paper: Option<String>,
    /// For each metric, whether "lower" or "higher" is better.
    better: IndexMap<String, Better>,
    /// Formulas for further columns of the trials; under a table's name, of those observations.
    derive: IndexMap<String, Value>,
    /// How all figures look.
    pub style: Style,
    /// The tables.
    pub table: Vec<TableSpec>,
    /// The figures.
    #[schemars(with = "Vec<FigureSpec>")]
    figure: Vec<Row>,
    /// Headline numbers, for the top of the page and as LaTeX macros.
    pub number: Vec<HeadlineSpec>,
    /// Published figures to hold ours against.
    pub claim: Vec<ClaimSpec>,
    /// What a paper concludes, with the evidence that decides it.
    pub finding: Vec<FindingSpec>,
}

/// The tables, figures, numbers and claims of a config.
#[derive(Debug)]
pub struct Layout {
    pub(crate) entries: Entries,
    pub(crate) figures: Vec<FigureSpec>,
    document: Document,
}

impl Layout {
    /// Reads the entries, and checks what can be checked without a plan.
    pub fn read(document: &Document) -> Result<Self, Error> {
        document.expect_lists(&["table", "figure", "number", "claim", "finding"])?;
        let mut entries: Entries = document.get(&[])?;
        entries
            .style
            .check()
            .map_err(|problem| document.locate(problem.under(&["style"])))?;
        let figure = |(i, table): (usize, &Row)| {
            FigureSpec::read(table)
                .map_err(|problem| document.locate(problem.under(&["figure", &i.to_string()])))
        };
        let mut figures = entries
            .figure
            .iter()
            .enumerate()
            .map(figure)
            .collect::<Result<Vec<_>, _>>()?;
        name_apart(
            "table",
            entries.table.iter_mut().map(|t| &mut t.name),
            file_stem,
            document,
        )?;
        name_apart(
            "figure",
            figures.iter_mut().map(|f| &mut f.name),
            file_stem,
            document,
        )?;
        name_apart(
            "number",
            entries.number.iter_mut().map(|n| &mut n.name),
            macro_name,
            document,
        )?;
        name_apart(
            "claim",
            entries.claim.iter_mut().map(|c| &mut c.name),
            file_stem,
            document,
        )?;
        name_apart(
            "finding",
            entries.finding.iter_mut().map(|f| &mut f.name),
            file_stem,
            document,
        )?;
        let findings = Vec::from_iter(entries.finding.iter().map(|finding| &finding.name));
        for (i, claim) in entries.claim.iter().enumerate() {
            if let Some(name) = claim
                .finding
                .as_ref()
                .filter(|name| !findings.contains(name))
            {
                let message = unknown("finding", name, findings);
                return Err(document.error(&["claim", &i.to_string(), "finding"], message));
            }
        }
        Ok(Self {
            entries,
            figures,
            document: document.clone(),
        })
    }

    /// The JSON Schema of the entries.
    pub fn schema() -> Value {
        schemars::schema_for!(Entries).to_value()
    }

    /// Checks the names of the columns, as far as the plan's techniques declare them.
    pub fn check(&self, plan: &Plan) -> Result<(), Error> {
        let mut frames = Results::empty(plan).frames();
        self.derive(&mut frames, plan, plan.is_open_ended())?;
        let mut data = Data::new(&frames, plan, plan.is_open_ended());
        let mut errors = Vec::from_iter(self.direct(&mut data).err());
        self.each("table", &self.entries.table, &mut errors, |table| {
            table.build(&data)
        });
        self.each("figure", &self.figures, &mut errors, |figure| {
            figure.plot(&data, &self.entries.style)
        });
        self.each("number", &self.entries.number, &mut errors, |number| {
            number.compute(&data)
        });
        self.each("claim", &self.entries.claim, &mut errors, |claim| {
            claim.judge(&data)
        });
        self.each("finding", &self.entries.finding, &mut errors, |finding| {
            finding.judge(&data)
        });
        errors.into_iter().next().map_or(Ok(()), Err)
    }

    pub(crate) fn derive(
        &self,
        frames: &mut Frames,
        plan: &Plan,
        provisional: bool,
    ) -> Result<(), Error> {
        crate::derive::add(&self.entries.derive, frames, plan, provisional)
            .map_err(|problem| self.document.locate(problem))
    }

    /// Tells `data` which way each metric is better.
    pub(crate) fn direct(&self, data: &mut Data) -> Result<(), Error> {
        data.better.clone_from(&self.entries.better);
        let mut names = self.entries.better.keys().filter(|name| {
            let mut tables = data.frames.observations.values();
            !tables.any(|table| table.frame.column(name).is_some())
        });
        let known = names.try_for_each(|name| data.source(None)?.field(name, name).map(drop));
        known.map_err(|problem| self.document.locate(problem.under(&["better"])))
    }

    /// What `make` gives for the entries under `key`. Those that fail add to `errors`.
    pub(crate) fn each<'a, S, T>(
        &self,
        key: &str,
        specs: &'a [S],
        errors: &mut Vec<Error>,
        mut make: impl FnMut(&'a S) -> Result<T, Problem>,
    ) -> Vec<T> {
        let attempt = |(i, spec): (usize, &'a S)| {
            make(spec)
                .map_err(|problem| {
                    errors.push(self.document.locate(problem.under(&[key, &i.to_string()])))
                })
                .ok()
        };
        specs.iter().enumerate().filter_map(attempt).collect()
    }
}

/// Numbers the entries that have no name, and refuses two that would be saved alike.
fn name_apart<'a>(
    key: &str,
    names: impl Iterator<Item = &'a mut String>,
    saved: fn(&str) -> String,
    document: &Document,
) -> Result<(), Error> {
    let mut taken = HashSet::new();
    for (i, name) in names.enumerate() {
        if name.trim().is_empty() || saved(name).is_empty() {
            *name = format!("{key}-{}", i + 1);
        }
        if !taken.insert(saved(name).to_lowercase()) {
            let message = format!("two {key}s would be saved as `{}`; rename one", saved(name));
            return Err(document.error(&[key, &i.to_string(), "name"], message));
        }
    }
    Ok(())
}
