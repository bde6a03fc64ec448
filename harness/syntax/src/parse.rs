//! From text to tree-sitter's syntax tree.

use std::path::Path;

use tree_sitter::{Node, Parser};

use crate::language::Dialect;
use crate::{Error, Language};

const MAX_BYTES: usize = 16 << 20;
pub(crate) const MAX_DEPTH: usize = 1000;

/// A file and its syntax tree.
pub(crate) struct Parsed {
    pub path: String,
    pub language: Language,
    pub dialect: &'static Dialect,
    /// The text, with the offsets of the file.
    pub source: String,
    pub tree: tree_sitter::Tree,
    pub unparsed_line: Option<usize>,
}

impl Parsed {
    pub fn new(path: &str, text: &[u8]) -> Result<Self, Error> {
        let path = path.to_owned();
        let Some(dialect) = Dialect::of(Path::new(&path)) else {
            return Err(Error::Language(path));
        };
        check_text(&path, text)?;
        // A compiler would count lines that neither tree-sitter nor git does.
        let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if first_line
            .strip_suffix(b"\r")
            .unwrap_or(first_line)
            .contains(&b'\r')
        {
            return Err(Error::LineEnds(path));
        }
        let own = Self::by(dialect, path, text);
        let second = own.language.habits().second_grammar.as_ref();
        let typed = second
            .filter(|_| own.unparsed_line.is_some())
            .and_then(|extension| Dialect::of(&Path::new(&own.path).with_extension(extension)))
            .map(|typed| Self::by(typed, own.path.clone(), text))
            .filter(|it| it.unparsed_line.is_none() || it.unparsed_line > own.unparsed_line);
        Ok(typed.unwrap_or(own))
    }

    fn by(dialect: &'static Dialect, path: String, text: &[u8]) -> Self {
        let (source, tree) = parse(&dialect.grammar(), text);
        Self {
            unparsed_line: first_error(tree.root_node()),
            path,
            language: dialect.language(),
            dialect,
            source,
            tree,
        }
    }
}

pub(crate) fn check_text(path: &str, text: &[u8]) -> Result<(), Error> {
    if text.len() > MAX_BYTES {
        return Err(Error::TooLarge(path.to_owned()));
    }
    if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        return Err(Error::Utf16(path.to_owned()));
    }
    Ok(())
}

/// The text as the parser saw it, and its tree.
pub(crate) fn parse(grammar: &tree_sitter::Language, text: &[u8]) -> (String, tree_sitter::Tree) {
    let (source, mut parser) = (with_same_offsets(text), Parser::new());
    parser
        .set_language(grammar)
        .expect("the grammars suit this tree-sitter");
    let tree = parser
        .parse(&source, None)
        .expect("the parser has a language");
    (source, tree)
}

/// The parser wants UTF-8, and edits need the offsets of the file as it is.
fn with_same_offsets(text: &[u8]) -> String {
    let chunks = text.utf8_chunks();
    chunks
        .map(|chunk| chunk.valid().to_owned() + &"_".repeat(chunk.invalid().len()))
        .collect()
}

/// The line of the first error that may hide a statement. Python's grammar lacks the defaults of
/// type parameters, but follows the rest of their function.
pub(crate) fn first_error(root: Node) -> Option<usize> {
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        if node.has_error() && node.kind() != "type_parameter" {
            let first = pending.len();
            pending.extend(children(node).filter(|child| child.has_error()));
            if pending.len() == first {
                return Some(lines_of(node)[0]);
            }
            pending[first..].reverse();
        }
    }
    None
}

pub(crate) fn children(node: Node) -> impl Iterator<Item = Node> {
    node.children(&mut node.walk())
        .collect::<Vec<_>>()
        .into_iter()
}

/// The children that are neither punctuation nor comments.
pub(crate) fn code_children(node: Node) -> impl Iterator<Item = Node> {
    children(node).filter(|child| child.is_named() && !child.is_extra())
}

/// A node's first and last line.
pub(crate) fn lines_of(node: Node) -> [usize; 2] {
    [node.start_position().row + 1, node.end_position().row + 1]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flow_is_read_as_typescript() {
        let text = b"import type { A } from 'a';\nfunction f<K>(a?: ?A<K>): K { return a; }\n";
        assert_eq!(Parsed::new("a.js", text).unwrap().unparsed_line, None);
    }
}
