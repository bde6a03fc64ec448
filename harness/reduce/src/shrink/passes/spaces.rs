//! Deleting white space.

use std::ops::Range;

use reprise_syntax::Edit;

use super::{Proposal, Source, saved, sets_of};

/// What stands before, between and after the tokens.
fn gaps(source: &Source) -> impl Iterator<Item = Range<usize>> {
    let starts = std::iter::once(0).chain(source.tokens().iter().map(|token| token.end));
    let ends = source
        .tokens()
        .iter()
        .map(|token| token.start)
        .chain([source.text.len()]);
    starts
        .zip(ends)
        .map(|(start, end)| start..end)
        .filter(|gap| !gap.is_empty())
}

fn together(edits: impl Iterator<Item = Edit>, least: usize) -> Vec<Proposal> {
    let edits = edits.map(|edit| [edit]).filter(|edit| saved(edit) > 0);
    sets_of(&Vec::from_iter(edits), least)
}

/// Lines and their indentation stay, since they have a meaning in many languages.
pub(super) fn in_lines(source: &Source, least: usize) -> Vec<Proposal> {
    let delete = |gap: Range<usize>| match source.text[gap.clone()]
        .iter()
        .rposition(|&byte| byte == b'\n')
    {
        Some(line_end) => Edit::delete(gap.start..gap.start + line_end),
        None => source.cut(gap),
    };
    together(gaps(source).map(delete), least)
}

/// Joins lines, or halves the indentation of all.
pub(super) fn between_lines(source: &Source, least: usize) -> Vec<Proposal> {
    let breaks = || gaps(source).filter(|gap| source.text[gap.clone()].contains(&b'\n'));
    let halve = |gap: Range<usize>| {
        let indent = source.text[gap.clone()]
            .iter()
            .rev()
            .take_while(|&&it| it != b'\n');
        Edit::delete(gap.end - indent.count() / 2..gap.end)
    };
    let mut proposals = together(breaks().map(|gap| source.cut(gap)), least);
    proposals.push(Proposal::new(breaks().map(halve)));
    proposals
}
