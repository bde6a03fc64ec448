//! Tells one log from another, so that tags go to the right one.

use crc32fast::Hasher;
use serde::Serialize;

/// `id` covers so many lines, and so many bytes of each. Users' tags depend on both numbers.
const ID_LINES: u32 = 1000;
const ID_BYTES: usize = 1000;

#[derive(Serialize)]
pub(super) struct Identity {
    /// Of the log's start. The tags of Reprise 0.1 have nothing else.
    id: String,
    /// Whether `id` covers all of the log.
    id_is_whole: bool,
    /// Of all of the log.
    checksum: String,
}

#[derive(Default)]
pub(super) struct Checksums {
    start: Hasher,
    whole: Hasher,
    exceeds_start: bool,
}

impl Checksums {
    pub fn add(&mut self, number: u32, line: &str) {
        if number <= ID_LINES {
            self.start
                .update(&line.as_bytes()[..line.floor_char_boundary(ID_BYTES)]);
        }
        self.exceeds_start |= number > ID_LINES || line.len() > ID_BYTES;
        self.whole.update(line.as_bytes());
        self.whole.update(b"\n");
    }

    pub fn identity(self) -> Identity {
        Identity {
            id: format!("{:08x}", self.start.finalize()),
            id_is_whole: !self.exceeds_start,
            checksum: format!("{:08x}", self.whole.finalize()),
        }
    }
}
