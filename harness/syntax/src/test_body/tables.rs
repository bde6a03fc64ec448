//! The tables of a test: what it loops over, and the cases that it is parameterised with.
//!
//! A language's `queries/*/tables.scm` captures the list as `@rows`, and as `@tuple` too if a single
//! row needs its comma. `@loop` goes over it, with `@key` as the row's key or position. A table that
//! is first given a `@name` is `@looped` over by that. One with neither name nor loop holds cases.

use std::ops::Range;

use tree_sitter::{Node, Query, QueryCursor, StreamingIterator};

use super::TestBody;
use crate::parse::{Parsed, children, lines_of};
use crate::{Edit, StatementId};

/// A list of rows that is written out in a test.
#[derive(Debug)]
pub struct Table {
    /// The loop over it. There is none for the cases of a parameterised test.
    pub looped_by: Option<StatementId>,
    /// Whether the loop is given each row's position.
    pub is_counted: bool,
    /// The line on which it starts.
    pub line: usize,
    bytes: Range<usize>,
    rows: Vec<Row>,
    is_tuple: bool,
}

#[derive(Debug)]
struct Row {
    bytes: Range<usize>,
    /// With the comments above it, its comma, and the comment on its line.
    extent: Range<usize>,
    comma: Option<usize>,
}

impl Table {
    /// The text of each row.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.rows.iter().map(|row| row.bytes.clone())
    }

    /// What leaves only some rows of the table in `text`.
    pub fn keeping(&self, text: &[u8], keeps: impl Fn(usize) -> bool) -> Vec<Edit> {
        let kept = Vec::from_iter((0..self.rows.len()).filter(|&row| keeps(row)));
        let mut edits = Vec::new();
        for (number, row) in self.rows.iter().enumerate().filter(|(row, _)| !keeps(*row)) {
            let starts_line = text[row.extent.start..row.bytes.start].contains(&b'\n');
            let leads = kept.first().is_some_and(|&first| number < first);
            edits.push(Edit::delete(match leads && !starts_line {
                true => row.bytes.start..self.rows[number + 1].bytes.start,
                false => row.extent.clone(),
            }));
        }
        let ends_bare = self.rows.last().is_some_and(|row| row.comma.is_none());
        if let Some(last) = kept.last().map(|&row| &self.rows[row]) {
            match (last.comma, self.is_tuple && kept.len() == 1) {
                (Some(at), false) if ends_bare => edits.push(Edit::delete(at..at + 1)),
                (None, true) => edits.push(Edit::replace(last.bytes.end..last.bytes.end, b",")),
                _ => {}
            }
        }
        edits
    }
}

/// What one pattern has captured.
struct Found<'t>(Vec<(String, Node<'t>)>);

impl<'t> Found<'t> {
    fn get(&self, capture: &str) -> Option<Node<'t>> {
        let found = self.0.iter().find(|(name, _)| name == capture);
        found.map(|(_, node)| *node)
    }
}

/// The tables of `test`, whose node is `function`. None is inside another.
pub(super) fn find(test: &TestBody, function: Node, parsed: &Parsed) -> Vec<Table> {
    // Its cases stand in a decorator, or in the call that it is an argument of.
    let whole = match function.parent() {
        Some(parent) if parent.kind() == "decorated_definition" => parent,
        Some(parent) if parent.kind() == "arguments" => parent.parent().unwrap_or(function),
        _ => function,
    };
    let text = |node: Node| &parsed.source[node.byte_range()];
    // A query is slow to compile.
    let may_have_any = text(whole).contains("for")
        || regex::regex!("parametrize|Source|each").is_match(text(whole));
    if !may_have_any {
        return Vec::new();
    }
    let query = Query::new(&parsed.tree.language(), parsed.dialect.tables)
        .expect("the query suits its grammar");
    let (mut cursor, mut all) = (QueryCursor::new(), Vec::new());
    let mut matches = cursor.matches(&query, whole, parsed.source.as_bytes());
    while let Some(found) = matches.next() {
        let name = |index: u32| query.capture_names()[index as usize].to_owned();
        let captures = found.captures.iter();
        all.push(Found(
            captures.map(|it| (name(it.index), it.node)).collect(),
        ));
    }
    let table = |found: &Found| {
        let list = found.get("rows")?;
        let looping = match found.get("name").map(text) {
            None => found,
            Some(name) if readers(test, name) == 1 => all
                .iter()
                .find(|other| other.get("looped").map(text) == Some(name))?,
            Some(_) => return None,
        };
        let looped_by = match looping.get("loop") {
            Some(node) => {
                let mut ids = test.program.ids();
                Some(ids.find(|&id| test.program[id].bytes.start == node.start_byte())?)
            }
            None => None,
        };
        let has_keys = children(list).any(|row| row.kind() == "keyed_element");
        Some(Table {
            looped_by,
            is_counted: !has_keys && looping.get("key").is_some_and(|key| text(key) != "_"),
            line: lines_of(list)[0],
            bytes: list.byte_range(),
            rows: rows(list),
            is_tuple: found.get("tuple").is_some(),
        })
    };
    let mut tables = Vec::from_iter(all.iter().filter_map(table));
    tables.sort_by_key(|table| table.bytes.start);
    tables.dedup_by(|next, last| next.bytes.start < last.bytes.end);
    tables.retain(|table| table.rows.len() > 1);
    tables
}

/// How often the test reads a variable of this name.
fn readers(test: &TestBody, name: &str) -> usize {
    let reads = test.variables.iter().flat_map(|it| &it.reads);
    reads.filter(|&&read| test.name_of(read) == name).count()
}

fn rows(list: Node) -> Vec<Row> {
    let (mut rows, mut start, mut line) = (Vec::<Row>::new(), list.start_byte(), 0);
    for node in children(list) {
        let is_comma = node.kind() == ",";
        if node.is_named() && !node.is_extra() {
            rows.push(Row {
                bytes: node.byte_range(),
                extent: start..node.end_byte(),
                comma: None,
            });
        } else if node.is_extra() && lines_of(node)[0] != line {
            continue;
        } else if let Some(row) = rows.last_mut().filter(|_| is_comma || node.is_extra()) {
            row.extent.end = node.end_byte();
            row.comma = row.comma.or(is_comma.then(|| node.start_byte()));
        }
        (start, line) = (node.end_byte(), lines_of(node)[1]);
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text with only the second row of each table.
    fn second_rows(file: &str, text: &str) -> String {
        let test = TestBody::find(file, text.into(), "t").unwrap();
        let (_, tables) = test.tables_in(text.into()).unwrap();
        let edits = tables
            .iter()
            .flat_map(|table| table.keeping(text.as_bytes(), |row| row == 1));
        String::from_utf8(Edit::apply(
            &Edit::in_order(edits.collect()),
            text.as_bytes(),
        ))
        .unwrap()
    }

    #[test]
    fn each_language_finds_its_tables() {
        for (file, text) in [
            ("a.py", "def t():\n    for x in [ROWS]: f(x)\n"),
            (
                "a.py",
                "@pytest.mark.parametrize('x', [ROWS])\ndef t(x): f(x)\n",
            ),
            (
                "a.go",
                "package a\nfunc t() { c := []int{ROWS}; for _, x := range c { f(x) } }",
            ),
            (
                "A.java",
                "class A { void t() { for (int x : List.of(ROWS)) f(x); } }",
            ),
            (
                "A.java",
                "class A { @ValueSource(ints = {ROWS}) void t(int x) { f(x); } }",
            ),
            (
                "a.js",
                "test('t', () => { const c = [ROWS]; for (const x of c) f(x); });",
            ),
            (
                "a.ts",
                "test('t', () => { const c: number[] = [ROWS]; for (const x of c) f(x as any); });",
            ),
            (
                "a.tsx",
                "test('t', () => { for (const x of [ROWS]) f(<a b={x!} />); });",
            ),
            (
                "a.js",
                "test.each([ROWS])('t', (x) => { _.each([4, 5], f); });",
            ),
            ("a.rs", "fn t() { for x in [ROWS] { f(x); } }"),
            (
                "A.cs",
                "class A { void t() { foreach (var x in new[] { ROWS }) f(x); } }",
            ),
            ("a.cpp", "void t() { for (int x : {ROWS}) f(x); }"),
        ] {
            let with = |rows| text.replace("ROWS", rows);
            assert_eq!(second_rows(file, &with("1, 2, 3")), with("2"));
        }
    }

    #[test]
    fn a_row_takes_its_comments_along_and_a_tuple_stays_one() {
        let with = |rows: &str| format!("def t():\n    for x in {rows}: f(x)\n");
        for (before, after) in [
            ("(1, 2)", "(2,)"),
            ("1, 2, 3", "2,"),
            (
                "[\n  # a\n  1,  # b\n  # c\n  2,  # d\n  3,  # e\n]",
                "[\n  # c\n  2,  # d\n]",
            ),
        ] {
            assert_eq!(second_rows("a.py", &with(before)), with(after));
        }
    }

    #[test]
    fn a_list_that_is_read_twice_is_no_table() {
        let text = "def t():\n    c = [1, 2]\n    for x in c: f(x, len(c))\n";
        assert_eq!(second_rows("a.py", text), text);
    }
}
