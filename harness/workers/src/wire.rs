//! The fields of a frame, as `reprise.wire` reads and writes them: little-endian integers, and
//! text and lists after their length.

/// A frame for a worker, written field by field.
#[derive(Clone, Debug, Default)]
pub struct Request(Vec<u8>);

impl Request {
    /// Adds a 32-bit integer.
    pub fn integer(&mut self, value: i32) -> &mut Self {
        self.0.extend(value.to_le_bytes());
        self
    }

    /// Adds a count or an index, as a 32-bit integer.
    pub fn index(&mut self, value: usize) -> &mut Self {
        self.integer(value as i32)
    }

    /// Adds a 64-bit integer.
    pub fn wide(&mut self, value: i64) -> &mut Self {
        self.0.extend(value.to_le_bytes());
        self
    }

    /// Adds a boolean.
    pub fn flag(&mut self, value: bool) -> &mut Self {
        self.integer(value.into())
    }

    /// Adds text.
    pub fn text(&mut self, value: &str) -> &mut Self {
        self.index(value.len()).0.extend(value.as_bytes());
        self
    }

    /// Adds a list, of which `write` adds each item.
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        mut write: impl for<'a> FnMut(&'a mut Self, T) -> &'a mut Self,
    ) -> &mut Self {
        let items = items.into_iter();
        self.index(items.len());
        for item in items {
            write(self, item);
        }
        self
    }

    /// The frame so far.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// A frame from a worker, read field by field. Both ends are ours and a frame arrives whole, so
/// reading past its end is a bug, and panics.
#[derive(Debug)]
pub struct Reply {
    bytes: Vec<u8>,
    position: usize,
}

impl From<Vec<u8>> for Reply {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, position: 0 }
    }
}

impl Reply {
    /// Reads a 32-bit integer.
    pub fn integer(&mut self) -> i32 {
        i32::from_le_bytes(self.take(4).try_into().expect("four bytes"))
    }

    /// Reads a count or an index.
    pub fn index(&mut self) -> usize {
        self.integer() as usize
    }

    /// Reads a 64-bit integer.
    pub fn wide(&mut self) -> i64 {
        i64::from_le_bytes(self.take(8).try_into().expect("eight bytes"))
    }

    /// Reads a boolean.
    pub fn flag(&mut self) -> bool {
        self.integer() != 0
    }

    /// Reads text.
    pub fn text(&mut self) -> String {
        let length = self.index();
        String::from_utf8_lossy(self.take(length)).into_owned()
    }

    /// Reads a list, of which `read` reads each item.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.index()).map(|_| read(self)).collect()
    }

    fn take(&mut self, length: usize) -> &[u8] {
        self.position += length;
        &self.bytes[self.position - length..self.position]
    }
}
