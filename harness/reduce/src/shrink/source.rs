//! One file of an input, and the ways in which the passes read it.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::Path;

use indexmap::IndexMap;
use regex::bytes::regex;
use reprise_syntax::{Edit, Shape};

/// A tree needs some hundred times the memory of its text, so a larger file is cut down without one.
const LARGEST_PARSED: usize = 2 << 20;

pub(super) struct Source {
    pub path: String,
    pub mode: u32,
    pub text: Vec<u8>,
    /// Where each byte stood in the unchanged input. A replacement stands where the replaced did.
    pub origins: Vec<u32>,
    /// What the whole file took up there.
    pub span: Range<u32>,
    shape: OnceCell<Option<Shape>>,
    tokens: OnceCell<Vec<Range<usize>>>,
    names: OnceCell<Vec<Vec<Range<usize>>>>,
}

impl Source {
    /// A file whose text ends at the offset `end` of the unchanged input.
    pub fn new(path: &str, mode: u32, text: &[u8], end: usize) -> Self {
        let span = (end - text.len()) as u32..end as u32;
        Self {
            path: path.to_owned(),
            mode,
            text: text.to_vec(),
            origins: span.clone().collect(),
            span,
            shape: OnceCell::new(),
            tokens: OnceCell::new(),
            names: OnceCell::new(),
        }
    }

    pub fn edited(&self, edits: &[Edit]) -> Self {
        let (mut origins, mut at) = (Vec::new(), 0);
        for Edit { bytes, replacement } in edits {
            origins.extend(&self.origins[at..bytes.start]);
            origins.extend(replacement.iter().map(|_| self.origins[bytes.start]));
            at = bytes.end;
        }
        origins.extend(&self.origins[at..]);
        Self {
            text: Edit::apply(edits, &self.text),
            origins,
            span: self.span.clone(),
            ..Self::new(&self.path, self.mode, b"", 0)
        }
    }

    pub fn shape(&self) -> Option<&Shape> {
        let parse = || Shape::of(Path::new(&self.path), &self.text);
        let is_small = self.text.len() <= LARGEST_PARSED;
        self.shape.get_or_init(|| is_small.then(parse)?).as_ref()
    }

    /// Quoted texts, words and single marks, as most languages have them.
    pub fn tokens(&self) -> &[Range<usize>] {
        self.tokens.get_or_init(|| {
            let token = regex!(r#"(?-u)"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w\x80-\xFF]+|\S"#);
            token.find_iter(&self.text).map(|it| it.range()).collect()
        })
    }

    /// The places of each name, by the first. With no grammar, every word is a name.
    pub fn names(&self) -> &[Vec<Range<usize>>] {
        self.names.get_or_init(|| {
            let places: Vec<_> = match self.shape() {
                Some(shape) => {
                    let nodes = shape.nodes().iter().enumerate();
                    let names = nodes.filter(|(at, node)| node.is_name() && node.end == at + 1);
                    names.map(|(_, node)| node.bytes.clone()).collect()
                }
                None => {
                    let is_word = |it: &&Range<usize>| self.text[it.start].is_ascii_alphabetic();
                    self.tokens().iter().filter(is_word).cloned().collect()
                }
            };
            let mut names: IndexMap<_, Vec<_>> = IndexMap::new();
            for place in places.into_iter().filter(|place| !place.is_empty()) {
                let name = &self.text[place.clone()];
                names.entry(name).or_default().push(place);
            }
            names.into_values().collect()
        })
    }

    /// An edit that keeps the words on either side apart.
    pub fn replace(&self, bytes: Range<usize>, replacement: &[u8]) -> Edit {
        let is_word =
            |byte: Option<&u8>| byte.is_some_and(|&it| it.is_ascii_alphanumeric() || it == b'_');
        let (before, after) = (self.text[..bytes.start].last(), self.text.get(bytes.end));
        let gap = |left, right| &b" "[..usize::from(is_word(left) && is_word(right))];
        let (lead, trail) = (
            gap(before, replacement.first().or(after)),
            gap(replacement.last(), after),
        );
        Edit::replace(bytes, &[lead, replacement, trail].concat())
    }

    /// As [`Self::replace`], with nothing.
    pub fn cut(&self, bytes: Range<usize>) -> Edit {
        self.replace(bytes, b"")
    }
}
