//! Which tests may be sacrificed, and which must go on passing.

use std::collections::BTreeSet;
use std::path::PathBuf;

use reprise_testbed::{Standing, Suite, TestId};

use crate::{Error, table};

/// The user's choice of what to give up. With no choice, nothing is sacrificed.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Labels {
    /// Names of tests, globs over them, or features and resources of [`Self::file`].
    pub sacrifice: Vec<String>,
    /// A table with the columns `test`, `feature`, `resource` and `priority`.
    pub file: Option<PathBuf>,
    /// Gives up only rows of the file with at most this priority.
    pub max_priority: Option<f64>,
}

/// A name or glob, and where the user wrote it.
pub(crate) struct Pattern {
    pub text: String,
    source: String,
    is_sacrificed: bool,
}

impl Labels {
    /// Every pattern given. This needs no project, so a bad file is refused before the build.
    pub(crate) fn patterns(&self) -> Result<Vec<Pattern>, Error> {
        let direct = |text: &String| Pattern {
            text: text.clone(),
            source: String::new(),
            is_sacrificed: true,
        };
        let Some(path) = &self.file else {
            return Ok(self.sacrifice.iter().map(direct).collect());
        };
        let rows = table::read(path, ["test", "feature", "resource", "priority"], 1)?;
        let names = |name: &str, [_, feature, resource, _]: &[String; 4]| {
            [feature, resource]
                .iter()
                .any(|cell| cell.to_lowercase() == name.trim().to_lowercase())
        };
        let (picks, tests): (Vec<_>, Vec<_>) = self
            .sacrifice
            .iter()
            .partition(|name| rows.iter().any(|(_, row)| names(name, row)));
        let features: BTreeSet<_> = rows.iter().map(|(_, row)| row[1].to_lowercase()).collect();
        let picks_nothing = picks.is_empty() && self.max_priority.is_none();
        if picks_nothing && features.len() > 1 {
            let features = Vec::from_iter(features).join(", ");
            let advice =
                "pick a feature or a resource with --sacrifice, or a priority with --max-priority";
            return Err(Error::Input(format!(
                "{} has several features ({features}); {advice}",
                path.display()
            )));
        }
        let mut patterns: Vec<_> = tests.into_iter().map(direct).collect();
        for (line, row) in &rows {
            let source = format!("{}:{line}: ", path.display());
            let [test, _, _, priority] = row;
            if test.is_empty() {
                return Err(Error::Input(format!("{source}the row names no test")));
            }
            let is_low = match self.max_priority {
                Some(most) if !priority.is_empty() => {
                    let refusal = |_| {
                        Error::Input(format!("{source}the priority `{priority}` is not a number"))
                    };
                    priority.replace(',', ".").parse::<f64>().map_err(refusal)? <= most
                }
                most => most.is_none(),
            };
            let is_sacrificed =
                is_low && (picks.is_empty() || picks.iter().any(|name| names(name, row)));
            patterns.push(Pattern {
                text: test.clone(),
                source,
                is_sacrificed,
            });
        }
        if !patterns.iter().any(|pattern| pattern.is_sacrificed) {
            return Err(Error::Input(format!(
                "{}: no row fits the choice, so nothing would be given up",
                path.display()
            )));
        }
        Ok(patterns)
    }
}

/// The tests that count, which all pass on the unchanged project.
#[derive(Debug, Clone)]
pub(crate) struct Roles {
    pub sacrificed: Vec<TestId>,
    pub retained: Vec<TestId>,
}

impl Roles {
    pub fn assign(suite: &Suite, patterns: &[Pattern]) -> Result<Self, Error> {
        let mut labelled = BTreeSet::new();
        for Pattern {
            text,
            source,
            is_sacrificed,
        } in patterns
        {
            let matching = suite.matching(text);
            if matching.is_empty() {
                return Err(Error::Input(format!(
                    "{source}`{text}` matches no test; {}",
                    hint(suite, text)
                )));
            }
            labelled.extend(matching.into_iter().filter(|_| *is_sacrificed));
        }
        let (sacrificed, retained): (Vec<_>, Vec<_>) = suite
            .ids()
            .filter(|&id| suite[id].passes())
            .partition(|id| labelled.contains(id));
        if sacrificed.is_empty() && !labelled.is_empty() {
            let cause =
                "no sacrificed test passes before any change, so none can show what its feature is";
            return Err(Error::Input(cause.to_owned()));
        }
        if retained.is_empty() {
            return Err(Error::Input(
                "every passing test is sacrificed, so nothing would check the result".to_owned(),
            ));
        }
        Ok(Self {
            sacrificed,
            retained,
        })
    }
}

fn hint(suite: &Suite, pattern: &str) -> String {
    let distance = |name: &&str| {
        let parts = name.split(['#', ':', '.', '/']).chain([*name]);
        parts
            .map(|part| strsim::levenshtein(part, pattern.trim_matches('*')))
            .min()
    };
    let nearest = suite
        .ids()
        .map(|id| suite[id].name.as_str())
        .min_by_key(distance)
        .unwrap_or_default();
    format!(
        "of the {} tests, the nearest is `{nearest}`",
        suite.ids().count()
    )
}

/// A warning for each test that fails or flakes before any change.
pub(crate) fn set_aside(suite: &Suite) -> impl Iterator<Item = String> {
    suite
        .ids()
        .map(|id| &suite[id])
        .filter_map(|test| match &test.standing {
            Standing::Fails(message) => {
                let cause: String = message
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .chars()
                    .take(120)
                    .collect();
                Some(format!(
                    "{} fails before any change, and is set aside: {cause}",
                    test.name
                ))
            }
            Standing::Flaky => Some(format!("{} is flaky, and is set aside", test.name)),
            _ => None,
        })
}
