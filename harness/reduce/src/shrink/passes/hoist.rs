//! Putting a node in the place of one around it: a body for its loop, an operand for its sum.

use std::ops::Range;

use reprise_syntax::{Edit, Shape};

use super::{Proposal, Source};

/// How many levels below a node its heirs are sought.
const DEPTH: usize = 3;

pub(super) fn descendants(source: &Source, least: usize) -> Vec<Proposal> {
    let (Some(shape), mut proposals) = (source.shape(), Vec::new()) else {
        return Vec::new();
    };
    let ends_statements = source.text.contains(&b';');
    for outer in shape.at_least(least).filter(|&node| shape[node].is_code()) {
        for inner in heirs(shape, outer) {
            let (outer, inner) = (&shape[outer], &shape[inner]);
            let is_promoted = outer.is_statement() && !inner.is_statement();
            let end: &[u8] = if is_promoted && ends_statements {
                b";"
            } else {
                b""
            };
            let ends = [
                source.cut(outer.bytes.start..inner.bytes.start),
                source.replace(inner.bytes.end..outer.bytes.end, end),
            ];
            let edits =
                ends.into_iter()
                    .chain(outdented(&source.text, outer.bytes.start, &inner.bytes));
            // What is needed is likelier to stand in a large part.
            let share = inner.bytes.len() as f64 / outer.bytes.len() as f64;
            proposals.push(Proposal::new(edits).with_odds(share.max(0.02)));
        }
    }
    proposals
}

/// The nodes of the next few levels, and those 4, 8, 16 or more steps down the largest children.
fn heirs(shape: &Shape, outer: usize) -> Vec<usize> {
    let code = |node: usize| shape.children(node).filter(|&it| shape[it].is_code());
    let (mut heirs, mut level) = (Vec::new(), vec![outer]);
    for _ in 0..DEPTH {
        // Deleting from a long list is quicker than trying each of its elements alone.
        level = level
            .into_iter()
            .filter(|&it| code(it).nth(6).is_none())
            .flat_map(code)
            .collect();
        heirs.extend(&level);
    }
    let largest = |&node: &usize| code(node).max_by_key(|&it| shape[it].bytes.len());
    let path = std::iter::successors(Some(outer), largest)
        .take(257)
        .enumerate();
    heirs.extend(
        path.filter(|(steps, _)| *steps > DEPTH && steps.is_power_of_two())
            .map(|(_, it)| it),
    );
    heirs
}

/// Moves the later lines of `inner` as far left as its first will move, which Python needs.
fn outdented(text: &[u8], outer: usize, inner: &Range<usize>) -> Vec<Edit> {
    let indent = |at: usize| {
        let blanks = text[..at]
            .iter()
            .rev()
            .take_while(|byte| b" \t".contains(byte))
            .count();
        (at == blanks || text[at - blanks - 1] == b'\n').then_some(blanks)
    };
    let shift = indent(inner.start)
        .zip(indent(outer))
        .map(|(from, to)| from.saturating_sub(to));
    let Some(shift @ 1..) = shift else {
        return Vec::new();
    };
    let starts = inner
        .clone()
        .filter(|&at| text[at] == b'\n')
        .map(|at| at + 1);
    let blanks = |start: usize| {
        let line = text[start..inner.end].iter().take(shift);
        start..start + line.take_while(|byte| b" \t".contains(byte)).count()
    };
    starts.map(blanks).map(Edit::delete).collect()
}
