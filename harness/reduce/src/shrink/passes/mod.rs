//! The passes. Each proposes edits to one file, and may leave out those that save fewer bytes than
//! it is told. Those over the syntax tree follow Perses (Sun and co-authors, "Perses: Syntax-Guided
//! Program Reduction", ICSE 2018), in that no candidate runs that breaks the grammar.

mod brackets;
mod flat;
mod hoist;
mod lists;
mod literals;
mod names;
mod optional;
mod spaces;

use std::ops::Range;

use reprise_syntax::Edit;

use super::source::Source;

pub(super) struct Proposal {
    /// In the order of the text. Each removes something.
    pub edits: Vec<Edit>,
    /// Its chance, as a share of what is usual in its pass.
    pub odds: f64,
}

impl Proposal {
    fn new(edits: impl IntoIterator<Item = Edit>) -> Self {
        let edits = edits.into_iter().filter(|edit| !edit.bytes.is_empty());
        Self {
            edits: Edit::in_order(edits.collect()),
            odds: 1.0,
        }
    }

    fn with_odds(self, odds: f64) -> Self {
        Self { odds, ..self }
    }

    pub fn saved(&self) -> usize {
        saved(&self.edits)
    }
}

fn saved(edits: &[Edit]) -> usize {
    let gone: usize = edits.iter().map(|edit| edit.bytes.len()).sum();
    gone.saturating_sub(edits.iter().map(|edit| edit.replacement.len()).sum())
}

/// For whom a rejection shows that its span holds something that is needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Evidence {
    None,
    ForItself,
    ForAll,
}

type Propose = fn(&Source, usize) -> Vec<Proposal>;

pub(super) struct Pass {
    pub propose: Propose,
    /// The share of its candidates that is expected to be accepted, until the run shows better.
    pub chance: f64,
    pub keeps_grammar: bool,
    /// Whether it is less likely where something is known to be needed.
    pub removes_code: bool,
    pub evidence: Evidence,
}

const fn on_tree(propose: Propose, chance: f64, evidence: Evidence) -> Pass {
    Pass {
        keeps_grammar: true,
        ..on_text(propose, chance, evidence)
    }
}

const fn on_text(propose: Propose, chance: f64, evidence: Evidence) -> Pass {
    Pass {
        propose,
        chance,
        keeps_grammar: false,
        removes_code: true,
        evidence,
    }
}

const fn on_layout(propose: Propose, chance: f64, evidence: Evidence) -> Pass {
    Pass {
        removes_code: false,
        ..on_text(propose, chance, evidence)
    }
}

/// The pass that drops a folder's files. Its steps are no edits, so the agenda lists them.
pub(super) const FILES: usize = 0;

pub(super) static PASSES: [Pass; 16] = [
    on_text(|_, _| Vec::new(), 0.6, Evidence::ForItself),
    on_layout(lists::comments, 0.9, Evidence::ForItself),
    on_tree(lists::unused, 0.7, Evidence::ForAll),
    on_tree(lists::any, 0.15, Evidence::ForAll),
    on_tree(hoist::descendants, 0.4, Evidence::None),
    on_tree(optional::parts, 0.1, Evidence::ForItself),
    on_tree(literals::simplest, 0.15, Evidence::None),
    on_tree(names::with_uses, 0.2, Evidence::None),
    on_layout(names::shorter, 0.3, Evidence::None),
    on_layout(spaces::in_lines, 0.4, Evidence::ForItself),
    on_layout(spaces::between_lines, 0.2, Evidence::ForItself),
    on_text(flat::lines, 0.1, Evidence::ForItself),
    on_text(brackets::groups, 0.08, Evidence::None),
    on_text(brackets::items, 0.2, Evidence::ForItself),
    on_text(flat::tokens, 0.03, Evidence::ForItself),
    on_text(flat::characters, 0.01, Evidence::ForItself),
];

/// All of some pieces, then two parts of about equal size, and so on down to `least` bytes.
pub(super) fn halves(sizes: &[usize], least: usize) -> Vec<Range<usize>> {
    let mut before = vec![0];
    before.extend(sizes.iter().scan(0, |sum, size| {
        *sum += size;
        Some(*sum)
    }));
    let (mut runs, mut pending) = (Vec::new(), vec![(0, sizes.len())]);
    while let Some((start, end)) = pending.pop() {
        if start == end || before[end] - before[start] < least {
            continue;
        }
        runs.push(start..end);
        if end - start > 1 {
            let half = before[start].midpoint(before[end]);
            let middle = before
                .partition_point(|&sum| sum < half)
                .clamp(start + 1, end - 1);
            pending.extend([(middle, end), (start, middle)]);
        }
    }
    runs
}

/// Deletes runs of pieces, with what stands between them.
fn runs_of(pieces: &[Range<usize>], least: usize) -> impl Iterator<Item = Proposal> {
    let sizes = Vec::from_iter(pieces.iter().map(Range::len));
    let delete = |run: Range<usize>| Edit::delete(pieces[run.start].start..pieces[run.end - 1].end);
    let runs = halves(&sizes, least).into_iter();
    runs.map(move |run| Proposal::new([delete(run)]))
}

/// Makes many changes at once, which need not be next to each other.
fn sets_of(changes: &[impl AsRef<[Edit]>], least: usize) -> Vec<Proposal> {
    let sizes = Vec::from_iter(changes.iter().map(|change| saved(change.as_ref())));
    let together =
        |run: Range<usize>| Proposal::new(changes[run].iter().flat_map(AsRef::as_ref).cloned());
    halves(&sizes, least).into_iter().map(together).collect()
}
