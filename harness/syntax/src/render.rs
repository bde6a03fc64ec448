//! The text of a variant. All but the removed statements keeps its exact bytes.

use std::collections::HashMap;
use std::ops::Range;

use crate::program::Slot;
use crate::{Program, StatementId, Statements};

impl Program {
    /// The text of the file with this number, without the `removed` statements.
    pub fn render(&self, file: usize, removed: &Statements) -> Vec<u8> {
        let text = &self.files[file].text;
        let (mut lines, mut deleter) = (Lines::default(), Deleter::default());
        let mut at = 0;
        for id in self.outermost(removed).filter(|&id| self[id].file == file) {
            let (range, replacement) = deleter.delete(self, id);
            lines.keep(&text[at.min(range.start)..range.start]);
            at = range.end + lines.replace(replacement, &text[range.end..]);
        }
        lines.keep(&text[at..]);
        lines.finish()
    }
}

/// Counts what has gone from each block, since an indented one may not be empty.
#[derive(Default)]
pub(crate) struct Deleter(HashMap<usize, usize>);

impl Deleter {
    /// The bytes that go with a statement, and what takes their place.
    pub fn delete(&mut self, program: &Program, id: StatementId) -> (Range<usize>, &'static str) {
        let source = &program.files[program[id].file];
        let habits = source.language.habits();
        let Range { start, mut end } = program[id].bytes;
        match program[id].slot {
            Slot::Branch => (start..end, "{}"),
            Slot::Else { from } => (from..end, ""),
            Slot::Block { block, siblings } => {
                let gone = self.0.entry(block).or_default();
                *gone += 1;
                let next = end + spaces(&source.text[end..]);
                if habits.is_indented && source.text.get(next) == Some(&b';') {
                    end = next + 1;
                }
                let is_empty = habits.is_indented && *gone == siblings;
                (
                    start..end,
                    if is_empty {
                        &habits.empty_statement
                    } else {
                        ""
                    },
                )
            }
        }
    }
}

pub(crate) fn spaces(text: &[u8]) -> usize {
    text.iter()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count()
}

/// Collects text, and drops each line that a deletion has left blank.
#[derive(Default)]
pub(crate) struct Lines {
    text: Vec<u8>,
    line_start: usize,
    edited: bool,
    ended: usize,
}

impl Lines {
    pub fn keep(&mut self, text: &[u8]) {
        for piece in text.split_inclusive(|&byte| byte == b'\n') {
            self.text.extend(piece);
            if piece.ends_with(b"\n") {
                self.end_line();
            }
        }
    }

    /// Returns how many bytes of the `following` text would only double a space.
    pub fn replace(&mut self, replacement: &str, following: &[u8]) -> usize {
        self.text.extend(replacement.as_bytes());
        self.edited = true;
        match self.text.last() {
            Some(b' ' | b'\t') if replacement.is_empty() => spaces(following),
            _ => 0,
        }
    }

    /// The number of the line that is being written.
    pub fn line(&self) -> usize {
        self.ended + 1
    }

    pub fn line_is_blank(&self) -> bool {
        self.text[self.line_start..]
            .iter()
            .all(u8::is_ascii_whitespace)
    }

    fn end_line(&mut self) {
        if std::mem::take(&mut self.edited) {
            let line = &self.text[self.line_start..];
            let code = line.trim_ascii_end().len();
            let ending = line
                .iter()
                .position(|byte| matches!(byte, b'\r' | b'\n'))
                .unwrap_or(line.len());
            let end = if code == 0 {
                line.len()
            } else {
                ending.max(code)
            };
            self.text
                .drain(self.line_start + code..self.line_start + end);
        }
        self.ended += usize::from(self.text.len() > self.line_start);
        self.line_start = self.text.len();
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.end_line();
        self.text
    }
}
