//! The text of a variant of a test, and the way back from its lines to the statements.

use std::ops::Range;

use super::TestBody;
use crate::program::Slot;
use crate::render::{Deleter, Lines, spaces};
use crate::{StatementId, Statements};

/// A whole file, with a variant of its test.
#[derive(Debug)]
pub struct Rendered {
    /// Its content.
    pub text: Vec<u8>,
    /// The statements that are left, each with its first and last line here.
    spans: Vec<(StatementId, [usize; 2])>,
    /// The test's first line, and its last line before and after.
    bounds: [usize; 3],
}

/// What a line of a variant is in the unchanged file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// In the test, in one of these statements. They are none for a line between statements.
    Test(Vec<StatementId>),
    /// Outside the test, on this line.
    Line(usize),
}

impl Rendered {
    /// The first and last line of the test in this text.
    pub fn lines(&self) -> [usize; 2] {
        [self.bounds[0], self.bounds[2]]
    }

    /// What a line of this text is in the unchanged file.
    pub fn place(&self, line: usize) -> Place {
        let [first, old_last, last] = self.bounds;
        if line < first {
            return Place::Line(line);
        } else if line > last {
            return Place::Line(line - last + old_last);
        }
        let covers = |(_, [first, last]): &&(_, [usize; 2])| (*first..=*last).contains(&line);
        let covering: Vec<_> = self.spans.iter().filter(covers).collect();
        // A statement that began earlier has the line only if none is nested in it there.
        let has_line = |(number, (_, [first, last])): &(usize, &&(_, [usize; 2]))| {
            *first == line
                || number + 1 == covering.len()
                || (*last == line && covering[number + 1].1[1] > line)
        };
        Place::Test(
            covering
                .iter()
                .enumerate()
                .filter(has_line)
                .map(|(_, (id, _))| *id)
                .collect(),
        )
    }
}

impl TestBody {
    /// The file without the `removed` statements. All outside the test keeps its exact bytes.
    pub fn render(&self, removed: &Statements) -> Rendered {
        Renderer::run(self, removed, false)
    }

    /// As [`Self::render`], with each statement on a line of its own, so that the line in a stack
    /// trace names one statement.
    pub fn render_spread(&self, removed: &Statements) -> Rendered {
        Renderer::run(self, removed, true)
    }
}

struct Renderer<'a> {
    test: &'a TestBody,
    source: &'a [u8],
    removed: &'a Statements,
    spreads: bool,
    lines: Lines,
    deleter: Deleter,
    spans: Vec<(StatementId, [usize; 2])>,
}

impl<'a> Renderer<'a> {
    fn run(test: &TestBody, removed: &Statements, spreads: bool) -> Rendered {
        let source = &test.file().text[..];
        let mut renderer = Renderer {
            test,
            source,
            removed,
            spreads,
            lines: Lines::default(),
            deleter: Deleter::default(),
            spans: Vec::new(),
        };
        renderer.around(None, 0..source.len(), 0);
        let text = renderer.lines.finish();
        let count = |text: &[u8]| text.iter().filter(|&&byte| byte == b'\n').count();
        let [first, last] = test.lines;
        Rendered {
            bounds: [
                first,
                last,
                (last + count(&text)).saturating_sub(count(source)),
            ],
            spans: renderer.spans,
            text,
        }
    }

    /// Writes `bytes` with the statements inside `parent`, and `shift` bytes less of indentation.
    fn around(&mut self, parent: Option<StatementId>, bytes: Range<usize>, shift: usize) {
        let (test, mut at) = (self.test, bytes.start);
        let mut kept_in = None;
        for id in test.children(parent) {
            let (own, heirs, slot) = (
                &test.program[id].bytes,
                self.heirs(id),
                test.program[id].slot,
            );
            if heirs.is_empty() {
                let (gone, replacement) = self.delete(id, kept_in != Some(slot), shift);
                self.copy(at.min(gone.start)..gone.start, shift);
                at = gone.end + self.lines.replace(&replacement, &self.source[gone.end..]);
            } else {
                self.copy(at.min(own.start)..own.start, shift);
                self.replace(id, &heirs, shift);
                (at, kept_in) = (own.end, Some(slot));
            }
        }
        self.copy(at.min(bytes.end)..bytes.end, shift);
    }

    /// The bytes that go with a statement, and what takes their place. It `leads` if nothing before
    /// it in its block stays.
    fn delete(&mut self, id: StatementId, leads: bool, shift: usize) -> (Range<usize>, String) {
        let (gone, replacement) = self.deleter.delete(&self.test.program, id);
        let in_block = matches!(self.test.program[id].slot, Slot::Block { .. });
        let lines = in_block.then(|| {
            self.test
                .with_comments(gone.clone(), leads && replacement.is_empty())
        });
        match lines.flatten() {
            Some(lines) if replacement.is_empty() => (lines, String::new()),
            Some(lines) => {
                let indent = self.layout(id).0;
                let indent = String::from_utf8_lossy(&indent[shift.min(indent.len())..]);
                (lines, format!("{indent}{replacement}"))
            }
            None => (gone, replacement.to_owned()),
        }
    }

    /// The statement itself if it stays, or else the outermost of those in it that do.
    fn heirs(&self, id: StatementId) -> Vec<StatementId> {
        let (mut heirs, mut number) = (Vec::new(), id.index());
        while number < self.test.program[id].end {
            let inner = StatementId::new(number);
            number += 1;
            if !self.removed.contains(inner) {
                heirs.push(inner);
                number = self.test.program[inner].end;
            }
        }
        heirs
    }

    fn replace(&mut self, id: StatementId, heirs: &[StatementId], shift: usize) {
        let program = &self.test.program;
        if heirs == [id] {
            return self.statement(id, shift);
        }
        let (indent, line_end) = self.layout(id);
        let indent = &indent[shift.min(indent.len())..];
        let needs_braces = !matches!(program[id].slot, Slot::Block { .. });
        self.lines.keep(if needs_braces { b"{ " } else { b"" });
        for (number, &heir) in heirs.iter().enumerate() {
            if number > 0 {
                self.lines.keep(&[line_end, indent].concat());
            }
            self.statement(heir, self.layout(heir).0.len().saturating_sub(indent.len()));
        }
        self.lines.keep(if needs_braces { b" }" } else { b"" });
    }

    fn statement(&mut self, id: StatementId, shift: usize) {
        if self.spreads && !self.lines.line_is_blank() {
            let is_indented = self.test.file().language.habits().is_indented;
            self.lines.keep(if is_indented { b"\\\n" } else { b"\n" });
        }
        let number = self.spans.len();
        self.spans.push((id, [self.lines.line(); 2]));
        self.around(Some(id), self.test.program[id].bytes.clone(), shift);
        self.spans[number].1[1] = self.lines.line();
    }

    /// The indentation of the line on which a statement starts, and the line end before it.
    fn layout(&self, id: StatementId) -> (&'a [u8], &'static [u8]) {
        let before = &self.source[..self.test.program[id].bytes.start];
        let start = before
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |at| at + 1);
        let line_end: &[u8] = if before[..start].ends_with(b"\r\n") {
            b"\r\n"
        } else {
            b"\n"
        };
        (&before[start..start + spaces(&before[start..])], line_end)
    }

    fn copy(&mut self, bytes: Range<usize>, shift: usize) {
        let mut at = bytes.start;
        for piece in self.source[bytes].split_inclusive(|&byte| byte == b'\n') {
            let is_moved = shift > 0
                && self.source[at - 1] == b'\n'
                && !self
                    .test
                    .long_strings
                    .iter()
                    .any(|string| string.contains(&at));
            self.lines.keep(
                &piece[if is_moved {
                    spaces(piece).min(shift)
                } else {
                    0
                }..],
            );
            at += piece.len();
        }
    }
}
