//! Shortens a long message, and keeps the words in which it differs from another.

use similar::{Algorithm, DiffOp, capture_diff_slices};

/// A message of up to so many characters is quoted whole.
pub(super) const LONGEST_QUOTE: usize = 100;
/// So many characters stay of each stretch that both messages have.
const LEAST_CONTEXT: usize = 24;

/// Its words, and what stands between them.
fn pieces(text: &str) -> Vec<&str> {
    let mut rest = text;
    let next = || {
        let is_word = rest.chars().next()?.is_alphanumeric();
        let end = rest.find(|c: char| c.is_alphanumeric() != is_word);
        let piece;
        (piece, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(piece)
    };
    std::iter::from_fn(next).collect()
}

fn length(pieces: &[&str]) -> usize {
    pieces.iter().map(|piece| piece.chars().count()).sum()
}

/// How many of the pieces fit into so many characters.
fn fitting<'a>(pieces: impl Iterator<Item = &'a &'a str>, room: usize) -> usize {
    let lengths = pieces.scan(0, |sum, piece| {
        *sum += piece.chars().count();
        Some(*sum)
    });
    lengths.take_while(|&sum| sum <= room).count()
}

fn without_middle(pieces: &[&str], room: usize) -> String {
    if length(pieces) <= room {
        return pieces.concat();
    }
    let head = fitting(pieces.iter(), room / 2);
    let tail = pieces.len() - fitting(pieces.iter().rev(), room / 2);
    format!("{}…{}", pieces[..head].concat(), pieces[tail..].concat())
}

pub(super) fn shortened(message: &str, other: &str) -> String {
    let own = pieces(message);
    let changes = capture_diff_slices(Algorithm::Myers, &own, &pieces(other));
    let is_shared = |change: &&DiffOp| matches!(change, DiffOp::Equal { .. });
    let shared = || changes.iter().filter(is_shared);
    let common: usize = shared().map(|same| length(&own[same.old_range()])).sum();
    let differing = length(&own) - common;
    // Of two unlike messages, any part shows that they differ.
    if differing > common && differing > LONGEST_QUOTE / 2 {
        let start = message.chars().take(LONGEST_QUOTE);
        let words = fitting(own.iter(), LONGEST_QUOTE);
        return if length(&own[..words]) < LEAST_CONTEXT {
            start.chain(['…']).collect()
        } else {
            without_middle(&own, LONGEST_QUOTE)
        };
    }
    let room = LONGEST_QUOTE.saturating_sub(differing) / shared().count().max(1);
    let shown = changes.iter().map(|change| match &own[change.old_range()] {
        same if is_shared(&change) => without_middle(same, room.max(LEAST_CONTEXT)),
        different => different.concat(),
    });
    shown.collect()
}

/// The bytes with which two messages start and end alike.
pub(super) fn likeness(a: &str, b: &str) -> usize {
    let is_same = |(a, b): &(u8, u8)| a == b;
    let start = a.bytes().zip(b.bytes()).take_while(is_same).count();
    let ends = a.bytes().rev().zip(b.bytes().rev());
    start + ends.take_while(is_same).count()
}
