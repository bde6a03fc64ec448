//! Edits by brackets and quotes, which need no grammar.

use std::ops::Range;

use reprise_syntax::Edit;

use super::{Proposal, Source, runs_of};

/// What stands in a pair of brackets, or in none.
struct Group {
    bytes: Range<usize>,
    /// Its parts, each up to a comma, a semicolon or a closing brace.
    items: Vec<Range<usize>>,
    inner: Vec<Range<usize>>,
}

impl Group {
    fn at(start: usize) -> Self {
        Self {
            bytes: start..start,
            items: Vec::new(),
            inner: Vec::new(),
        }
    }

    fn end_item(&mut self, end: usize) {
        self.items.push(self.bytes.end..end);
        self.bytes.end = end;
    }
}

/// The groups of at least `least` bytes with their brackets. The whole file comes last.
fn all(source: &Source, least: usize) -> Vec<Group> {
    let (text, mut closed, mut open) = (&source.text, Vec::new(), vec![Group::at(0)]);
    for token in source.tokens().iter().filter(|token| token.len() == 1) {
        let (mark, last) = (text[token.start], open.len() - 1);
        let opening = (last > 0).then(|| text[open[last].bytes.start - 1]);
        match (opening, mark) {
            (_, b'(' | b'[' | b'{') => open.push(Group::at(token.end)),
            (Some(b'('), b')') | (Some(b'['), b']') | (Some(b'{'), b'}') => {
                let mut group = open.remove(last);
                group.end_item(token.start);
                if mark == b'}' && !matches!(text.get(token.end), Some(b',' | b';')) {
                    open[last - 1].end_item(token.end);
                }
                open[last - 1].inner.push(group.bytes.clone());
                closed.extend((group.bytes.len() + 2 >= least).then_some(group));
            }
            (_, b',' | b';') => open[last].end_item(token.end),
            _ => {}
        }
    }
    let mut whole = open.swap_remove(0);
    whole.end_item(text.len());
    closed.push(whole);
    closed
}

/// Deletes a group, its content or its brackets, or has it hold what one of its inner groups holds.
pub(super) fn groups(source: &Source, least: usize) -> Vec<Proposal> {
    let (mut groups, mut proposals) = (all(source, least), Vec::new());
    groups.pop();
    for Group { bytes, inner, .. } in groups {
        let Range { start, end } = bytes;
        proposals.extend([
            Proposal::new([Edit::delete(start..end)]),
            Proposal::new([source.cut(start - 1..end + 1)]).with_odds(0.3),
            Proposal::new([source.cut(start - 1..start), source.cut(end..end + 1)]),
        ]);
        if let Some(inner) = inner.into_iter().max_by_key(Range::len) {
            let ends = [start..inner.start, inner.end..end].map(Edit::delete);
            proposals.push(Proposal::new(ends).with_odds(0.5));
        }
    }
    let quoted = source
        .tokens()
        .iter()
        .filter(|it| it.len() >= least + 2 && b"\"'".contains(&source.text[it.start]));
    proposals.extend(quoted.map(|it| Proposal::new([Edit::delete(it.start + 1..it.end - 1)])));
    proposals
}

/// Deletes runs of items, where no grammar knows better.
pub(super) fn items(source: &Source, least: usize) -> Vec<Proposal> {
    if source.shape().is_some() {
        return Vec::new();
    }
    let mut proposals = Vec::new();
    for Group { items, .. } in all(source, least).iter().filter(|it| it.items.len() > 1) {
        proposals.extend(runs_of(items, least));
        // The last item has no comma of its own.
        let last = &items[items.len() - 1];
        if source.text[last.start - 1] == b',' {
            proposals.push(Proposal::new([Edit::delete(last.start - 1..last.end)]));
        }
    }
    proposals
}
