//! The text of a variant. All but the removed statements keeps its exact bytes.

use std::collections::HashMap;
use std::ops::Range;

use crate::program::Slot;
use crate::{Language, Program, Statements};

impl Program {
    /// The text of the file with this number, without the `removed` statements.
    pub fn render(&self, file: usize, removed: &Statements) -> Vec<u8> {
        let text = &self.files[file].text;
        let mut lines = Lines::default();
        let mut at = 0;
        for (range, replacement) in self.deletions(file, removed) {
            lines.keep(&text[at.min(range.start)..range.start]);
            lines.replace(replacement);
            at = range.end;
            if replacement.is_empty() && lines.ends_in_space() {
                at += spaces(&text[at..]);
            }
        }
        lines.keep(&text[at..]);
        lines.finish()
    }

    fn deletions(&self, file: usize, removed: &Statements) -> Vec<(Range<usize>, &'static str)> {
        let source = &self.files[file];
        let is_python = source.language == Language::Python;
        let mut gone_from = HashMap::new();
        let statements = self
            .outermost(removed)
            .map(|id| &self[id])
            .filter(|statement| statement.file == file);
        let deletions = statements.map(|statement| {
            let Range { start, mut end } = statement.bytes;
            match statement.slot {
                Slot::Branch => (start..end, "{}"),
                Slot::Else { from } => (from..end, ""),
                Slot::Block { block, siblings } => {
                    let gone: &mut usize = gone_from.entry(block).or_default();
                    *gone += 1;
                    let next = end + spaces(&source.text[end..]);
                    if is_python && source.text.get(next) == Some(&b';') {
                        end = next + 1;
                    }
                    (
                        start..end,
                        if is_python && *gone == siblings {
                            "pass"
                        } else {
                            ""
                        },
                    )
                }
            }
        });
        deletions.collect()
    }
}

fn spaces(text: &[u8]) -> usize {
    text.iter()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count()
}

/// Collects text, and drops each line that a deletion has left blank.
#[derive(Default)]
struct Lines {
    text: Vec<u8>,
    line_start: usize,
    edited: bool,
}

impl Lines {
    fn keep(&mut self, text: &[u8]) {
        for piece in text.split_inclusive(|&byte| byte == b'\n') {
            self.text.extend(piece);
            if piece.ends_with(b"\n") {
                self.end_line();
            }
        }
    }

    fn replace(&mut self, replacement: &str) {
        self.text.extend(replacement.as_bytes());
        self.edited = true;
    }

    fn ends_in_space(&self) -> bool {
        matches!(self.text.last(), Some(b' ' | b'\t'))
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
        self.line_start = self.text.len();
    }

    fn finish(mut self) -> Vec<u8> {
        self.end_line();
        self.text
    }
}
