//! What the user gives up: names of tests, or rows of a table of labels.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use reprise_frame::{Wanted, read_rows};

use crate::Error;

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
pub(super) struct Pattern {
    pub text: String,
    pub source: String,
    pub is_sacrificed: bool,
}

/// A row of the table. Its feature and resource are in lower case, and may be empty.
struct Label {
    row: u64,
    test: String,
    feature: String,
    resource: String,
    is_low_priority: bool,
}

impl Label {
    fn is_picked_by(&self, name: &str) -> bool {
        [&self.feature, &self.resource].contains(&&name.trim().to_lowercase())
    }
}

impl Labels {
    /// Every pattern given. This needs no project, so a bad file is refused before the build.
    pub(super) fn patterns(&self) -> Result<Vec<Pattern>, Error> {
        let direct = |text: &String| Pattern {
            text: text.clone(),
            source: String::new(),
            is_sacrificed: true,
        };
        let Some(path) = &self.file else {
            return Ok(self.sacrifice.iter().map(direct).collect());
        };
        let (labels, file) = (self.read(path)?, path.display());
        if labels.is_empty() {
            return Err(Error::Input(format!("{file}: the table has no rows")));
        }
        let is_pick = |name: &&String| labels.iter().any(|label| label.is_picked_by(name));
        let (picks, tests): (Vec<_>, Vec<_>) = self.sacrifice.iter().partition(is_pick);
        let features: BTreeSet<_> = labels.iter().map(|label| &*label.feature).collect();
        if picks.is_empty() && self.max_priority.is_none() && features.len() > 1 {
            let features = Vec::from_iter(features).join(", ");
            let advice =
                "pick a feature or a resource with --sacrifice, or a priority with --max-priority";
            return Err(Error::Input(format!(
                "{file} has several features ({features}); {advice}"
            )));
        }
        let listed = labels.iter().map(|label| Pattern {
            text: label.test.clone(),
            source: format!("{file}, row {}: ", label.row),
            is_sacrificed: label.is_low_priority
                && (picks.is_empty() || picks.iter().any(|name| label.is_picked_by(name))),
        });
        let patterns: Vec<_> = tests.into_iter().map(direct).chain(listed).collect();
        if !patterns.iter().any(|pattern| pattern.is_sacrificed) {
            return Err(Error::Input(format!(
                "{file}: no row fits the choice, so nothing would be given up"
            )));
        }
        Ok(patterns)
    }

    fn read(&self, path: &Path) -> Result<Vec<Label>, Error> {
        let priority = match self.max_priority {
            Some(_) => Wanted::required(&["priority"]),
            None => Wanted::optional(&["priority"]),
        };
        let columns = [
            Wanted::required(&["test"]),
            Wanted::optional(&["feature"]),
            Wanted::optional(&["resource"]),
            priority,
        ];
        let mut labels = Vec::new();
        read_rows(path, &columns, |row| {
            let word = |column| row.name(column).unwrap_or_default().to_lowercase();
            labels.push(Label {
                row: row.number(),
                test: row.name(0)?.into_owned(),
                feature: word(1),
                resource: word(2),
                is_low_priority: match self.max_priority {
                    Some(most) => !word(3).is_empty() && row.amount(3)? <= most,
                    None => true,
                },
            });
            Ok(())
        })?;
        Ok(labels)
    }
}
