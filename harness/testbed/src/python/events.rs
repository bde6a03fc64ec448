//! What the plugin `reprise_outcome.py` has written of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use serde::Deserialize;

use crate::run::Results;
use crate::workspace::Workspace;
use crate::{Ending, Error, Failure, TestResult, Verdict};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    /// Each id, and whether it is known to hold a place or a time.
    Collected(Vec<(String, bool)>),
    /// A file or class that could not be collected, and why.
    Broken(String, String),
    Started(String),
    Passed,
    Failed(Failure),
    Finished,
}

pub(super) struct Events(Vec<Event>);

impl Events {
    /// The file for the next run, emptied.
    pub fn start(copy: &Workspace) -> Result<PathBuf, Error> {
        super::write(&Self::file(copy), "").map(|()| Self::file(copy))
    }

    fn file(copy: &Workspace) -> PathBuf {
        copy.beside("outcomes.jsonl")
    }

    /// The last line of a run that was ended may be cut off.
    pub fn read(copy: &Workspace) -> Result<Self, Error> {
        let file = Self::file(copy);
        let text = fs::read_to_string(&file).map_err(Error::at(&file))?;
        let events = text
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok());
        Ok(Self(events.collect()))
    }

    pub fn has_collected(&self) -> bool {
        self.0
            .iter()
            .any(|event| matches!(event, Event::Collected(_)))
    }

    pub fn has_started(&self) -> bool {
        self.0
            .iter()
            .any(|event| matches!(event, Event::Started(_)))
    }

    pub fn is_only_broken(&self) -> bool {
        !self.has_started()
            && self
                .0
                .iter()
                .any(|event| matches!(event, Event::Broken(..)))
    }

    pub fn has_cases(&self) -> bool {
        self.collected().any(|(id, _)| function_of(id) != id)
    }

    /// The functions whose cases will not have these ids in every run.
    pub fn unsteady(&self, other: &Self) -> BTreeSet<String> {
        let again = BTreeMap::from_iter(other.collected().cloned());
        let unsteady = self
            .collected()
            .filter(|(id, is_fleeting)| *is_fleeting || !again.contains_key(id));
        unsteady.map(|(id, _)| function_of(id).to_owned()).collect()
    }

    fn collected(&self) -> impl Iterator<Item = &(String, bool)> {
        self.0.iter().flat_map(|event| match event {
            Event::Collected(ids) => &ids[..],
            _ => &[],
        })
    }

    /// Each function in `whole` is one test. One that started and never finished is `cut_off`.
    pub fn results(self, whole: &BTreeSet<String>, cut_off: Ending) -> Results {
        let (mut results, mut under_way) = (Results::default(), None);
        for event in self.0 {
            let result: TestResult = match event {
                Event::Collected(_) => continue,
                Event::Broken(name, cause) => {
                    results.add(name, Verdict::Failed(cause));
                    continue;
                }
                Event::Finished => {
                    under_way = None;
                    continue;
                }
                Event::Started(id) => {
                    under_way = Some(whole.get(function_of(&id)).cloned().unwrap_or(id));
                    Verdict::Skipped.into()
                }
                Event::Passed => Verdict::Passed.into(),
                Event::Failed(failure) => Ending::Failed(failure).into(),
            };
            results.add(under_way.clone().unwrap_or_default(), result);
        }
        if let Some(name) = under_way {
            results.add(name, cut_off);
        }
        results
    }
}

/// An id without the brackets of its case.
fn function_of(id: &str) -> &str {
    let file = id.find("::").unwrap_or(id.len());
    &id[..id[file..].find('[').map_or(id.len(), |at| file + at)]
}
