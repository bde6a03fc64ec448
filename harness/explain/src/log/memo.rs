//! Most lines of a log differ from an earlier one only in their digits, and so have the same parts
//! in the same places.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::scan::{WIDTH, Window};

/// It starts afresh when its keys have so many pieces.
const MOST_PIECES: usize = 100_000;
/// After so many misses in a row, only one text in sixteen is looked up, until one is found.
const PATIENCE: usize = 1000;

/// `WIDTH` bytes of a text with zeros for their digits, or a number.
pub(super) type Piece = u128;

/// Appends a text to a key: its whole pieces, its length, and a piece with the rest. Of a long
/// text, it appends only the first `most` pieces.
#[inline(always)]
pub(super) fn extend(key: &mut Vec<Piece>, text: &str, most: usize) {
    let (whole, _) = text.as_bytes().as_chunks::<WIDTH>();
    let piece = |text: &[u8], at| Window::at(text, at).with_zeros_for_digits();
    key.extend(whole.iter().take(most).map(|bytes| piece(bytes, 0)));
    if most > whole.len() {
        key.extend([
            number(text.len()),
            piece(text.as_bytes(), whole.len() * WIDTH),
        ]);
    }
}

/// No piece of UTF-8 has these high bytes.
pub(super) fn number(number: usize) -> Piece {
    !(number as Piece)
}

/// Remembers a result for each key.
#[derive(Debug, Clone)]
pub(super) struct Memo<T> {
    known: HashTable<Known<T>>,
    pieces: Vec<Piece>,
    hasher: RandomState,
    misses: usize,
}

#[derive(Debug, Clone)]
struct Known<T> {
    hash: u64,
    key: Range<u32>,
    result: T,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self {
            known: HashTable::new(),
            pieces: Vec::new(),
            hasher: RandomState::default(),
            misses: 0,
        }
    }
}

impl<T> Memo<T> {
    /// Whether to look up the next text. Ids with letters can make every line new.
    pub fn is_worth_asking(&mut self) -> bool {
        self.misses += 1;
        self.misses < PATIENCE || self.misses.is_multiple_of(16)
    }

    /// Piece by piece, which is quicker than as bytes.
    #[inline(always)]
    fn hash(&self, key: &[Piece]) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        key.iter().for_each(|&piece| hasher.write_u128(piece));
        hasher.finish()
    }

    #[inline(always)]
    pub fn get(&mut self, key: &[Piece]) -> Option<&T> {
        let pieces = |Range { start, end }| &self.pieces[start as usize..end as usize];
        let is_key = |known: &Known<T>| pieces(known.key.clone()) == key;
        let known = self.known.find(self.hash(key), is_key)?;
        self.misses = 0;
        Some(&known.result)
    }

    pub fn insert(&mut self, key: &[Piece], result: T) {
        if self.pieces.len() > MOST_PIECES {
            self.known.clear();
            self.pieces.clear();
        }
        let (hash, start) = (self.hash(key), self.pieces.len() as u32);
        self.pieces.extend(key);
        let key = start..self.pieces.len() as u32;
        let known = Known { hash, key, result };
        self.known.insert_unique(hash, known, |known| known.hash);
    }
}
