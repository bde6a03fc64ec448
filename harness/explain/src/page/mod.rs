//! The paper's Interpretations Editor, as one self-contained page.

mod excerpt;
mod identity;

use std::collections::BTreeMap;

use minijinja::{Environment, context};
use serde::Serialize;

use self::excerpt::Excerpt;
use self::identity::{Checksums, Identity};
use crate::log::Source;
use crate::{Error, Explanation};

/// A log of up to so many lines is in the page whole; of a longer one, only what is near an
/// interpretation. The passing logs share as much again.
const WHOLE_LOG: u32 = 20_000;

/// Each after those that it imports.
const MODULES: [&str; 5] = [
    include_str!("dom.js"),
    include_str!("tags.js"),
    include_str!("exchange.js"),
    include_str!("log.js"),
    include_str!("editor.js"),
];

#[derive(Serialize)]
struct Data<'a> {
    #[serde(flatten)]
    identity: Identity,
    name: String,
    explanation: &'a Explanation,
    failing: Excerpt,
    passing: BTreeMap<&'a str, Excerpt>,
}

impl Explanation {
    /// A web page on which to inspect and tag the interpretations. It reads the logs again.
    pub fn page(&self) -> Result<String, Error> {
        let mut sources: BTreeMap<&str, (&Source, Vec<_>)> = BTreeMap::new();
        for place in self
            .interpretations
            .iter()
            .filter_map(|found| found.passing.as_ref())
        {
            if let Some(source) = &place.source {
                sources
                    .entry(&place.file)
                    .or_insert((source, Vec::new()))
                    .1
                    .push(place.lines);
            }
        }
        let share = WHOLE_LOG / sources.len().max(1) as u32;
        let passing = sources.into_iter().map(|(file, (source, places))| {
            Ok((file, Excerpt::read(source, &places, share, |_, _| ())?))
        });
        let places: Vec<_> = self
            .interpretations
            .iter()
            .map(|found| found.lines)
            .collect();
        let mut checksums = Checksums::default();
        let failing = Excerpt::read(&self.failing, &places, WHOLE_LOG, |number, line| {
            checksums.add(number, line)
        })?;
        let data = Data {
            identity: checksums.identity(),
            name: self.failing().display().to_string(),
            explanation: self,
            failing,
            passing: passing.collect::<Result<_, Error>>()?,
        };
        let fail = |error: &dyn std::fmt::Display| Error(format!("cannot make the page: {error}"));
        // Without `<`, no text can end the element that holds the data.
        let json = serde_json::to_string(&data)
            .map_err(|error| fail(&error))?
            .replace('<', "\\u003c");
        let parts = context! { name => data.name, json, style => include_str!("editor.css"), script => script() };
        Environment::new()
            .render_named_str("editor.html", include_str!("editor.html"), parts)
            .map_err(|error| fail(&error))
    }
}

/// The modules as one, since the page can import no file.
fn script() -> String {
    MODULES
        .iter()
        .flat_map(|module| module.split_inclusive('\n'))
        .filter(|line| !line.starts_with("import "))
        .collect()
}
