//! What the page holds of a log.

use std::ops::ControlFlow;

use serde::Serialize;

use crate::Error;
use crate::log::Source;

/// The bytes that are shown of a line.
const LONGEST_LINE: usize = 1000;
/// The lines that are shown of the start of a long log.
const START: u32 = 1000;
const CONTEXT: u32 = 15;
/// The most lines of one interpretation.
const LONGEST_PLACE: u32 = 100;

#[derive(Default, Serialize)]
pub(super) struct Excerpt {
    /// Consecutive lines: the number of the first, and their text.
    stretches: Vec<(u32, Vec<String>)>,
    /// The lines whose end is left out.
    cut: Vec<u32>,
    /// The number of lines in the log.
    length: u32,
}

impl Excerpt {
    /// The whole log if it has at most `whole` lines, or else its start and the lines around
    /// `places`. `visit` sees every line.
    pub fn read(
        source: &Source,
        places: &[[u32; 2]],
        whole: u32,
        mut visit: impl FnMut(u32, &str),
    ) -> Result<Self, Error> {
        let mut wanted = surroundings(places);
        wanted.push([1, START.min(whole)]);
        wanted.sort_unstable_by(|a, b| b.cmp(a));
        let (mut all, mut parts) = (Self::default(), Self::default());
        let mut length = 0;
        source.lines(|number, line| {
            visit(number, line);
            length = number;
            while wanted.pop_if(|range| range[1] < number).is_some() {}
            if wanted.last().is_some_and(|range| range[0] <= number) {
                parts.push(number, line);
            }
            if number <= whole {
                all.push(number, line);
            }
            ControlFlow::Continue(())
        })?;
        let excerpt = if length <= whole { all } else { parts };
        Ok(Self { length, ..excerpt })
    }

    fn push(&mut self, number: u32, line: &str) {
        let shown = line[..line.floor_char_boundary(LONGEST_LINE)].to_owned();
        if shown.len() < line.len() {
            self.cut.push(number);
        }
        match self.stretches.last_mut() {
            Some((first, texts)) if *first + texts.len() as u32 == number => texts.push(shown),
            _ => self.stretches.push((number, vec![shown])),
        }
    }
}

fn surroundings(places: &[[u32; 2]]) -> Vec<[u32; 2]> {
    let around = |line: u32, length: u32| {
        [
            line.saturating_sub(CONTEXT),
            line.saturating_add(length.min(LONGEST_PLACE) + CONTEXT),
        ]
    };
    places
        .iter()
        .flat_map(|&[first, last]| [around(first, last.saturating_sub(first)), around(last, 0)])
        .collect()
}
