//! What the rejected candidates have taught. Places are offsets of the unchanged input, so they
//! stay true while it shrinks. All of it only orders candidates, and rules none out.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::draft::{Draft, Step};
use super::passes::{Evidence, PASSES};
use super::source::Source;

/// What is known against a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Standing {
    Untried,
    /// It removes something whose removal has been rejected.
    Doubtful,
    /// It was rejected when the input was larger.
    Rejected,
}

/// The first and last of some bytes, or the two around them.
type Span = (i64, i64);

/// Spans that hold something that is needed, each by its start.
#[derive(Default)]
struct Needed(BTreeMap<i64, i64>);

impl Needed {
    fn add(&mut self, (first, last): Span) {
        let known = self.0.entry(first).or_insert(last);
        *known = last.min(*known);
    }

    fn is_between(&self, (before, after): Span) -> bool {
        before < after
            && self
                .0
                .range(before + 1..after)
                .any(|(_, &last)| last < after)
    }
}

#[derive(Default)]
pub(super) struct Memory {
    /// For each rejected step, the input's size at its last rejection, and the number of those.
    rejections: HashMap<u64, (usize, i32)>,
    needed_by_syntax: Needed,
    needed_by_pass: HashMap<usize, Needed>,
}

impl Memory {
    /// A step's standing, and a factor for its chance. There is none if it has been rejected for
    /// this very input, whose size is `size`.
    pub fn recall(
        &self,
        draft: &Draft,
        size: usize,
        pass: usize,
        step: &Step,
    ) -> Option<(Standing, f64)> {
        if let Some(&(then, times)) = self.rejections.get(&key(draft, pass, step)) {
            let changed = (then - size) as f64 / then as f64;
            return (size < then).then(|| (Standing::Rejected, changed / 4f64.powi(times - 1)));
        }
        let own = self.needed_by_pass.get(&pass);
        let mut is_doubtful = own.is_some_and(|own| own.is_between(spans(draft, step).1));
        if let (Step::Change(file, edits), true) = (step, PASSES[pass].removes_code) {
            let mut cuts = edits
                .iter()
                .map(|edit| around(&draft.files[*file], &edit.bytes));
            is_doubtful |= cuts.any(|cut| self.needed_by_syntax.is_between(cut));
        }
        Some((
            if is_doubtful {
                Standing::Doubtful
            } else {
                Standing::Untried
            },
            1.0,
        ))
    }

    /// A step that has not run, since it breaks the grammar, says nothing of what is needed.
    pub fn reject(&mut self, draft: &Draft, size: usize, pass: usize, step: &Step, has_run: bool) {
        let rejection = self.rejections.entry(key(draft, pass, step)).or_default();
        *rejection = (size, rejection.1 + 1);
        let (evidence, span) = (PASSES[pass].evidence, spans(draft, step).0);
        if has_run && evidence != Evidence::None {
            self.needed_by_pass.entry(pass).or_default().add(span);
        }
        if has_run && evidence == Evidence::ForAll {
            self.needed_by_syntax.add(span);
        }
    }
}

fn inside(file: &Source, bytes: &Range<usize>) -> Span {
    (
        file.origins[bytes.start].into(),
        file.origins[bytes.end - 1].into(),
    )
}

fn around(file: &Source, bytes: &Range<usize>) -> Span {
    let before = file.origins[..bytes.start].last();
    (
        before.map_or(i64::from(file.span.start) - 1, |&it| it.into()),
        (*file.origins.get(bytes.end).unwrap_or(&file.span.end)).into(),
    )
}

/// From the first to the last byte that a step touches, and the two around those.
fn spans(draft: &Draft, step: &Step) -> (Span, Span) {
    match step {
        Step::Drop(files) => {
            let [first, last] =
                [files.start, files.end - 1].map(|it| i64::from(draft.files[it].span.end));
            ((first, last), (first - 1, last + 1))
        }
        Step::Change(file, edits) => {
            let (file, hull) = (
                &draft.files[*file],
                edits[0].bytes.start..edits[edits.len() - 1].bytes.end,
            );
            (inside(file, &hull), around(file, &hull))
        }
    }
}

/// The same for a step however the input changes elsewhere.
fn key(draft: &Draft, pass: usize, step: &Step) -> u64 {
    let mut hasher = DefaultHasher::new();
    (pass, spans(draft, step).0).hash(&mut hasher);
    if let Step::Change(file, edits) = step {
        for edit in edits {
            inside(&draft.files[*file], &edit.bytes).hash(&mut hasher);
        }
        edits[edits.len() - 1].replacement.hash(&mut hasher);
    }
    hasher.finish()
}
