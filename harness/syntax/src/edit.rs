//! A change to a text.

use std::ops::Range;

/// Some bytes of a text, and what takes their place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    /// What goes.
    pub bytes: Range<usize>,
    /// What comes.
    pub replacement: Vec<u8>,
}

impl Edit {
    /// Nothing takes their place.
    pub fn delete(bytes: Range<usize>) -> Self {
        Self::replace(bytes, b"")
    }

    /// `replacement` does.
    pub fn replace(bytes: Range<usize>, replacement: &[u8]) -> Self {
        let replacement = replacement.to_vec();
        Self { bytes, replacement }
    }

    /// Puts edits in the order of the text. Deletions that meet become one, and otherwise the
    /// first of two that overlap wins.
    pub fn in_order(mut edits: Vec<Self>) -> Vec<Self> {
        edits.sort_by_key(|edit| (edit.bytes.start, std::cmp::Reverse(edit.bytes.end)));
        edits.dedup_by(|next, last| {
            let are_deletions = next.replacement.is_empty() && last.replacement.is_empty();
            if are_deletions && next.bytes.start <= last.bytes.end {
                last.bytes.end = last.bytes.end.max(next.bytes.end);
                return true;
            }
            next.bytes.start < last.bytes.end
        });
        edits
    }

    /// `text` after `edits`, which are in its order and do not overlap.
    pub fn apply(edits: &[Self], text: &[u8]) -> Vec<u8> {
        let (mut result, mut at) = (Vec::with_capacity(text.len()), 0);
        for edit in edits {
            result.extend(&text[at..edit.bytes.start]);
            result.extend(&edit.replacement);
            at = edit.bytes.end;
        }
        result.extend(&text[at..]);
        result
    }
}
