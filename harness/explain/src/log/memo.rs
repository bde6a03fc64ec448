//! Most lines of a log differ from an earlier one only in their digits, and so have the same parts
//! in the same places.

use foldhash::HashMap;

/// It starts afresh when its keys have so many bytes.
const MOST_BYTES: usize = 4 << 20;
/// After so many misses in a row, only one text in eight is looked up, until one is found.
const PATIENCE: usize = 5000;

/// Remembers a result for texts that are equal but for the values of their digits.
#[derive(Debug, Clone)]
pub(crate) struct Memo<T> {
    known: HashMap<Box<[u8]>, T>,
    /// Empty while a text is not looked up.
    key: Vec<u8>,
    bytes: usize,
    misses: usize,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self {
            known: HashMap::default(),
            key: Vec::new(),
            bytes: 0,
            misses: 0,
        }
    }
}

impl<T> Memo<T> {
    /// `context` is whatever else the result depends on.
    pub fn get(&mut self, context: u32, texts: &[&str]) -> Option<&T> {
        self.key.clear();
        self.misses += 1;
        if self.misses > PATIENCE && !self.misses.is_multiple_of(8) {
            return None;
        }
        for text in texts {
            self.key.extend(
                text.bytes()
                    .map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }),
            );
            self.key.push(0xff);
        }
        self.key.extend(context.to_le_bytes());
        self.known
            .get(self.key.as_slice())
            .inspect(|_| self.misses = 0)
    }

    /// Sets the result for the texts that were last asked for.
    pub fn set(&mut self, result: impl FnOnce() -> T) {
        if self.bytes > MOST_BYTES {
            self.known.clear();
            self.bytes = 0;
        }
        if !self.key.is_empty() {
            self.bytes += self.key.len();
            self.known.insert(self.key.as_slice().into(), result());
        }
    }
}
