//! A file that is no program, as parts that can go: its lines, or the members and elements of JSON.

use std::ops::Range;

use crate::parse::{MAX_DEPTH, check_text, code_children, first_error, lines_of, parse};
use crate::{Error, StatementId, Statements, Tree};

/// An input and its parts, numbered in the order of the text.
#[derive(Debug)]
pub struct Input {
    text: Vec<u8>,
    parts: Vec<Part>,
}

#[derive(Debug)]
struct Part {
    bytes: Range<usize>,
    lines: [usize; 2],
    depth: usize,
    /// One past the number of the last part nested in it.
    end: usize,
    /// Where the part before it in the same array or object ends.
    previous_end: Option<usize>,
}

impl Input {
    /// Each line is a part.
    pub fn by_lines(path: &str, text: Vec<u8>) -> Result<Self, Error> {
        check_text(path, &text)?;
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        let (lengths, has_mark) = (
            Vec::from_iter(lines.map(<[u8]>::len)),
            text.starts_with(b"\xEF\xBB\xBF"),
        );
        let mut input = Self::by_lengths(text, lengths);
        // A byte order mark belongs to the file, and not to its first line.
        if has_mark {
            input.parts[0].bytes.start = 3;
        }
        Ok(input)
    }

    /// Each member of an object and each element of an array is a part.
    pub fn as_json(path: &str, text: Vec<u8>) -> Result<Self, Error> {
        check_text(path, &text)?;
        let (_, tree) = parse(&tree_sitter_json::LANGUAGE.into(), &text);
        let path = path.to_owned();
        if let Some(line) = first_error(tree.root_node()) {
            return Err(Error::Syntax { path, line });
        }
        let mut parts: Vec<Part> = Vec::new();
        let mut pending = vec![(tree.root_node(), 0, None)];
        while let Some((node, mut depth, sibling)) = pending.pop() {
            let lines = lines_of(node);
            if let Some(previous_end) = sibling {
                if depth > MAX_DEPTH {
                    let line = lines[0];
                    return Err(Error::TooDeep { path, line });
                }
                parts.push(Part {
                    bytes: node.byte_range(),
                    lines,
                    depth,
                    end: 0,
                    previous_end,
                });
                depth += 1;
            }
            let holds_parts = matches!(node.kind(), "array" | "object");
            let (first, mut previous_end) = (pending.len(), None);
            for child in code_children(node) {
                pending.push((child, depth, holds_parts.then_some(previous_end)));
                previous_end = Some(child.end_byte());
            }
            pending[first..].reverse();
        }
        for number in (0..parts.len()).rev() {
            let mut end = number + 1;
            while let Some(inner) = parts.get(end).filter(|p| p.depth > parts[number].depth) {
                end = inner.end;
            }
            parts[number].end = end;
        }
        Ok(Self { text, parts })
    }

    /// The parts follow each other in `text`, and have these lengths.
    pub fn by_lengths(text: Vec<u8>, lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut end = 0;
        let parts = lengths.into_iter().zip(1..).map(|(length, number)| {
            end += length;
            Part {
                bytes: end - length..end,
                lines: [number; 2],
                depth: 0,
                end: number,
                previous_end: None,
            }
        });
        let parts = parts.collect();
        Self { text, parts }
    }

    /// Where a part stands in the text.
    pub fn bytes(&self, id: StatementId) -> Range<usize> {
        self.parts[id.index()].bytes.clone()
    }

    /// Every part.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = StatementId> + use<> {
        (0..self.parts.len()).map(StatementId::new)
    }

    /// A part's first and last line.
    pub fn lines(&self, id: StatementId) -> [usize; 2] {
        self.parts[id.index()].lines
    }

    /// A part's text, without a line end.
    pub fn text(&self, id: StatementId) -> String {
        let text = String::from_utf8_lossy(&self.text[self.parts[id.index()].bytes.clone()]);
        text.trim_end_matches(['\r', '\n']).to_owned()
    }

    /// The text without the `removed` parts. An element takes the comma before it along, or the
    /// one after it if it is the first that is left.
    pub fn render(&self, removed: &Statements) -> Vec<u8> {
        let mut text = Vec::new();
        let (mut at, mut number) = (0, 0);
        // For each depth, whether all of the current container has gone so far.
        let mut is_bare = Vec::new();
        while let Some(part) = self.parts.get(number) {
            let is_removed = removed.contains(StatementId::new(number));
            is_bare.resize(part.depth + 1, true);
            let was_bare = part.previous_end.is_none() || is_bare[part.depth];
            is_bare[part.depth] = was_bare && is_removed;
            if is_removed || was_bare {
                let start = part.previous_end.unwrap_or(part.bytes.start);
                text.extend(&self.text[at..start]);
                at = if is_removed {
                    part.bytes.end
                } else {
                    part.bytes.start
                };
            }
            number = if is_removed { part.end } else { number + 1 };
        }
        text.extend(&self.text[at..]);
        text
    }
}

impl Tree for Input {
    fn depth(&self, id: StatementId) -> usize {
        self.parts[id.index()].depth
    }

    fn removing(&self, removed: &Statements, more: &[StatementId]) -> Statements {
        let subtree = |id: &StatementId| id.index()..self.parts[id.index()].end;
        let mut variant = removed.clone();
        variant.extend(more.iter().flat_map(subtree).map(StatementId::new));
        variant
    }
}
