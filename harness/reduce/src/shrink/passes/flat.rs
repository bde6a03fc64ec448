//! Deleting runs of lines, tokens or characters, whatever they mean.

use std::ops::Range;

use reprise_syntax::Edit;

use super::{Proposal, Source, runs_of};

/// With up to so many pieces, every run of up to so many is tried, wherever it starts.
const WINDOWS: [(usize, usize); 2] = [(40, 6), (400, 3)];

fn runs_and_windows(pieces: &[Range<usize>], least: usize) -> Vec<Proposal> {
    let longest = WINDOWS.iter().find(|(most, _)| pieces.len() <= *most);
    let lengths = 2..=longest.map_or(0, |(_, longest)| *longest);
    let delete = |run: &[Range<usize>]| {
        let edit = Edit::delete(run[0].start..run[run.len() - 1].end);
        Proposal::new([edit]).with_odds(1.0 / run.len() as f64)
    };
    let windows = lengths.flat_map(|length| pieces.windows(length));
    runs_of(pieces, least).chain(windows.map(delete)).collect()
}

fn following(lengths: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let mut end = 0;
    let next = |length| {
        end += length;
        end - length..end
    };
    lengths.map(next).collect()
}

pub(super) fn lines(source: &Source, least: usize) -> Vec<Proposal> {
    let lines = source.text.split_inclusive(|&byte| byte == b'\n');
    runs_of(&following(lines.map(<[u8]>::len)), least).collect()
}

pub(super) fn tokens(source: &Source, least: usize) -> Vec<Proposal> {
    runs_and_windows(source.tokens(), least)
}

/// A character of UTF-8 goes whole, so a text stays one.
pub(super) fn characters(source: &Source, least: usize) -> Vec<Proposal> {
    let lengths = source.text.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().chars().map(char::len_utf8);
        valid.chain(chunk.invalid().iter().map(|_| 1))
    });
    // While only long runs are wanted, a piece for each character would cost much memory.
    let mut blocks = vec![0];
    for length in lengths {
        match blocks.last_mut() {
            Some(last) if *last == 0 || *last < least / 2 => *last += length,
            _ => blocks.push(length),
        }
    }
    runs_and_windows(&following(blocks.into_iter()), least)
}
