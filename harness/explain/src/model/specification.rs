//! A model that a person wrote: an automaton in TOML.

use std::collections::HashMap;
use std::path::Path;

use regex::RegexSet;
use reprise_document::Document;
use serde::Deserialize;

use crate::automaton::{Automaton, State, Symbol};
use crate::error::{Error, Result};
use crate::log::Shape;
use crate::log::mask::masked;
use crate::template::token::{WILDCARD, display};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "format")]
    _format: Option<u32>,
    start: String,
    accept: Vec<String>,
    transitions: Vec<(String, String, String)>,
    #[serde(default)]
    ignore: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Specification {
    pub automaton: Automaton,
    /// The text of each symbol.
    pub events: Vec<String>,
    /// The symbols from here on may occur anywhere.
    ignored: Symbol,
    patterns: RegexSet,
}

impl Specification {
    pub fn read(path: &Path) -> Result<Self> {
        let fail = |error: reprise_document::Error| Error(error.to_string());
        let document = Document::read(path).map_err(fail)?;
        document
            .expect_format("specification", FORMAT)
            .map_err(fail)?;
        let written: Written = document.get(&[]).map_err(fail)?;
        let mut automaton = Automaton::with_states(1);
        let mut states: HashMap<&str, State> = HashMap::from([(written.start.as_str(), 0)]);
        let mut events: Vec<String> = Vec::new();
        for (from, event, to) in &written.transitions {
            let [from, to] =
                [from, to].map(|name| *states.entry(name).or_insert_with(|| automaton.add_state()));
            let symbol = events
                .iter()
                .position(|known| known == event)
                .unwrap_or_else(|| {
                    events.push(event.clone());
                    events.len() - 1
                });
            automaton.add_edge(from, symbol as Symbol, to, 0.0);
        }
        if automaton.edges(0).is_empty() {
            return Err(fail(document.error(
                &["start"],
                format!("no transition leaves the state `{}`", written.start),
            )));
        }
        if written.accept.is_empty() {
            return Err(fail(document.error(
                &["accept"],
                "name at least one state in which a run may end",
            )));
        }
        for name in &written.accept {
            let unknown = || {
                fail(document.error(&["accept"], format!("no transition has the state `{name}`")))
            };
            automaton.accepting[*states.get(name.as_str()).ok_or_else(unknown)? as usize] = true;
        }
        let ignored = events.len() as Symbol;
        events.extend(written.ignore);
        let patterns = RegexSet::new(events.iter().map(|event| pattern(event)));
        let patterns =
            patterns.map_err(|_| Error::at(path, "the specification has too many events"))?;
        Ok(Self {
            automaton,
            events,
            ignored,
            patterns,
        })
    }

    /// The event with the longest text among those that match.
    pub fn symbol(&self, shape: &Shape) -> Option<Symbol> {
        let matches = self.patterns.matches(&display(&shape.text));
        matches
            .iter()
            .min_by_key(|&i| std::cmp::Reverse(self.events[i].len()))
            .map(|i| i as Symbol)
    }

    pub fn has(&self, symbol: Symbol) -> bool {
        (symbol as usize) < self.events.len()
    }

    pub fn ignores(&self, symbol: Symbol) -> bool {
        symbol >= self.ignored && self.has(symbol)
    }
}

/// Numbers are masked as in a log, so a message can be pasted as it is.
fn pattern(event: &str) -> String {
    let pieces: Vec<_> = display(&masked(event.trim()))
        .split(WILDCARD)
        .map(regex::escape)
        .collect();
    format!("(?s)^{}$", pieces.join(".*"))
}
