//! The paper's Interpretations Editor, as one self-contained page.

use std::collections::BTreeMap;

use minijinja::{Environment, context};
use serde::Serialize;

use crate::log::Source;
use crate::{Error, Explanation};

/// A log of up to so many lines is in the page whole; of a longer one, only what is near an
/// interpretation. The passing logs share as much again.
const WHOLE_LOG: u32 = 20_000;
const CONTEXT: u32 = 15;
/// The most lines of one interpretation.
const LONGEST: u32 = 100;

/// Consecutive lines: the number of the first, and their text.
type Stretch = (u32, Vec<String>);

#[derive(Serialize)]
struct Data<'a> {
    /// Tells this analysis from others, so that tags go to the right one.
    id: String,
    name: String,
    explanation: &'a Explanation,
    failing: Vec<Stretch>,
    passing: BTreeMap<&'a str, Vec<Stretch>>,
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
        let passing = sources
            .into_iter()
            .map(|(file, (source, places))| Ok((file, stretches(source, places, share)?)));
        let failing = stretches(
            &self.failing,
            self.interpretations
                .iter()
                .map(|found| found.lines)
                .collect(),
            WHOLE_LOG,
        )?;
        let mut checksum = crc32fast::Hasher::new();
        failing
            .iter()
            .filter(|stretch| stretch.0 == 1)
            .flat_map(|stretch| &stretch.1)
            .take(1000)
            .for_each(|line| checksum.update(line.as_bytes()));
        let data = Data {
            id: format!("{:08x}", checksum.finalize()),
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
        let parts = context! { name => data.name, json, style => include_str!("editor.css"), script => include_str!("editor.js") };
        Environment::new()
            .render_named_str("editor.html", include_str!("editor.html"), parts)
            .map_err(|error| fail(&error))
    }
}

/// The whole log if it has at most `whole` lines, or else its start and the lines around `places`.
fn stretches(source: &Source, places: Vec<[u32; 2]>, whole: u32) -> Result<Vec<Stretch>, Error> {
    let mut lines = source.excerpt(&[[1, whole + 1]])?;
    if lines.len() > whole as usize {
        let around = |line: u32, length: u32| {
            [
                line.saturating_sub(CONTEXT),
                line.saturating_add(length.min(LONGEST) + CONTEXT),
            ]
        };
        let ranges = places.iter().flat_map(|&[first, last]| {
            [around(first, last.saturating_sub(first)), around(last, 0)]
        });
        lines = source.excerpt(&ranges.chain([[1, 1000.min(whole)]]).collect::<Vec<_>>())?;
    }
    let mut stretches: Vec<Stretch> = Vec::new();
    for (number, line) in lines {
        match stretches.last_mut() {
            Some((first, texts)) if *first + texts.len() as u32 == number => texts.push(line),
            _ => stretches.push((number, vec![line])),
        }
    }
    Ok(stretches)
}
