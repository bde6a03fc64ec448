//! Keeps events in a temporary file, so that they take no memory.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use bytemuck::{cast, cast_slice, cast_slice_mut};

use crate::Error;

/// Events are written and read in batches with about so much text.
const BATCH: usize = 60 << 10;

/// An event before its template is known. No text is longer than `u16::MAX`.
pub(super) struct Entry<'a> {
    pub lines: [u32; 2],
    pub shape: u32,
    /// Its time, level, thread, component and message.
    pub parts: [&'a str; 5],
    /// Where the masked values of the message end.
    pub ends: &'a [u16],
}

/// An entry starts with its lines and shape, the lengths of its parts, and the number of its ends.
const HEAD: usize = 12;

pub(super) struct Spool {
    file: File,
    /// The lengths of the numbers and of the texts of each batch in the file.
    written: Vec<[usize; 2]>,
    last: Batch,
}

#[derive(Default)]
struct Batch {
    numbers: Vec<u16>,
    texts: Vec<u8>,
}

impl Spool {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            file: tempfile::tempfile()?,
            written: Vec::new(),
            last: Batch::default(),
        })
    }

    pub fn push(&mut self, entry: &Entry) -> io::Result<()> {
        let Batch { numbers, texts } = &mut self.last;
        let wide: [u16; 6] = cast([entry.lines[0], entry.lines[1], entry.shape]);
        let mut head = [entry.ends.len() as u16; HEAD];
        head[..6].copy_from_slice(&wide);
        for (length, part) in head[6..].iter_mut().zip(&entry.parts) {
            *length = part.len() as u16;
            texts.extend_from_slice(part.as_bytes());
        }
        numbers.extend_from_slice(&head);
        numbers.extend_from_slice(entry.ends);
        if texts.len() >= BATCH {
            self.file.write_all(cast_slice(numbers))?;
            self.file.write_all(texts)?;
            self.written.push([numbers.len(), texts.len()]);
            numbers.clear();
            texts.clear();
        }
        Ok(())
    }

    /// Calls `visit` with each entry, and with all its parts as one text.
    pub fn for_each(
        &mut self,
        mut visit: impl FnMut(&Entry, &str) -> io::Result<()>,
    ) -> io::Result<()> {
        self.file.rewind()?;
        let mut batch = Batch::default();
        for &[numbers, texts] in &self.written {
            Error::if_interrupted().map_err(io::Error::other)?;
            batch.numbers.resize(numbers, 0);
            batch.texts.resize(texts, 0);
            self.file.read_exact(cast_slice_mut(&mut batch.numbers))?;
            self.file.read_exact(&mut batch.texts)?;
            batch.for_each(&mut visit)?;
        }
        self.last.for_each(&mut visit)
    }
}

impl Batch {
    fn for_each(&self, visit: &mut impl FnMut(&Entry, &str) -> io::Result<()>) -> io::Result<()> {
        let mut texts = str::from_utf8(&self.texts).map_err(io::Error::other)?;
        let mut numbers = &self.numbers[..];
        while let Some((&head, rest)) = numbers.split_first_chunk::<HEAD>() {
            let [wide @ .., time, level, thread, component, message, count] = head;
            let [first, last, shape]: [u32; 3] = cast(wide);
            let (ends, later) = rest.split_at(count.into());
            let all = texts;
            numbers = later;
            let mut take = |length: u16| {
                let part;
                (part, texts) = texts.split_at(length.into());
                part
            };
            let entry = Entry {
                lines: [first, last],
                shape,
                parts: [
                    take(time),
                    take(level),
                    take(thread),
                    take(component),
                    take(message),
                ],
                ends,
            };
            visit(&entry, &all[..all.len() - texts.len()])?;
        }
        Ok(())
    }
}
