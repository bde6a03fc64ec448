//! Remembers each header by the start of its line, whatever message follows.

use std::ops::Range;

use super::Rules;
use super::field::Fields;
use super::header::{Header, Parts, message};
use super::memo::{self, Memo, Piece};
use crate::scan::WIDTH;

/// A header that depends on more pieces of its line than this is not remembered.
const MOST_PIECES: usize = 20;

#[derive(Default)]
pub(super) struct Headers {
    rules: Rules,
    memo: Memo<Layout>,
    pieces: Vec<Piece>,
    /// How many pieces the keys have, the latest to be of use first.
    lengths: Vec<usize>,
}

/// Where the time, level, thread and component of a line stand, and where its header ends.
struct Layout([Range<u16>; 4], u16);

impl Headers {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            ..Self::default()
        }
    }

    pub fn parse<'a>(&mut self, line: &'a str) -> Parts<'a> {
        let mut fields = Fields { line, reach: 0 };
        if !self.memo.is_worth_asking() {
            return Header::find(&mut fields, self.rules).parts;
        }
        self.pieces.clear();
        memo::extend(&mut self.pieces, line, MOST_PIECES);
        for i in 0..self.lengths.len() {
            let key = self.pieces.get(..self.lengths[i]);
            if let Some(layout) = key.and_then(|key| self.memo.get(key)) {
                self.lengths.swap(i, i.saturating_sub(1));
                return layout.parts(line);
            }
        }
        let header = Header::find(&mut fields, self.rules);
        // Past its whole pieces, a line has two more: its length and its rest.
        let whole = line.len() / WIDTH;
        let length = match fields.reach / WIDTH {
            last if last < whole => last + 1,
            _ => whole + 2,
        };
        if let Some(key) = self.pieces.get(..length) {
            self.memo.insert(key, Layout::of(&header, line));
            if !self.lengths.contains(&length) {
                self.lengths.push(length);
            }
        }
        header.parts
    }
}

impl Layout {
    fn of(Header { parts, end, .. }: &Header, line: &str) -> Self {
        let place = |part: &str| {
            if part.is_empty() {
                return 0..0;
            }
            let start = part.as_ptr().addr() - line.as_ptr().addr();
            start as u16..(start + part.len()) as u16
        };
        Self(
            [parts.time, parts.level, parts.thread, parts.component].map(place),
            *end as u16,
        )
    }

    #[inline(always)]
    fn parts<'a>(&self, line: &'a str) -> Parts<'a> {
        let part = |i: usize| &line[self.0[i].start.into()..self.0[i].end.into()];
        Parts {
            time: part(0),
            level: part(1),
            thread: part(2),
            component: part(3),
            message: message(line, self.1.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::properties::{odd_line, rounds};

    #[test]
    fn what_is_remembered_holds_for_other_digits_and_other_endings() {
        let mut headers = Headers::default();
        for mut random in rounds(3000) {
            let start = odd_line(&mut random);
            for _ in 0..8 {
                let cut = start.floor_char_boundary(random.random_range(0..start.len()));
                let line = start[..cut].replace('1', "7") + &odd_line(&mut random);
                for line in [start.trim_end(), line.trim_end()] {
                    let afresh = Header::find(&mut Fields { line, reach: 0 }, Rules::default());
                    assert_eq!(headers.parse(line), afresh.parts, "{line}");
                }
            }
        }
    }
}
