//! Text that grows by many short pieces.

/// A range up to this long is copied at this fixed length, which needs no call and no loop.
const SHORT: usize = 32;
/// The spare room that is added at a time. It is small, as a short run pays for each page it touches.
const ROOM: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Buffer {
    /// The text, and then spare bytes on which the surplus of a short copy lands.
    bytes: Vec<u8>,
    length: usize,
}

impl Buffer {
    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(capacity),
            length: 0,
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn text(&self) -> &[u8] {
        &self.bytes.as_slice()[..self.length]
    }

    /// The text, and any spare bytes after it.
    #[inline(always)]
    pub fn padded(&self) -> &[u8] {
        self.bytes.as_slice()
    }

    /// Appends a range of `text`. A short one is fastest where `text` goes on after it.
    #[inline(always)]
    pub fn append(&mut self, text: &[u8], start: usize, end: usize) {
        let length = end - start;
        if length <= SHORT
            && let Some(from) = text[start..].first_chunk::<SHORT>()
            && let Some(to) = self.bytes.as_mut_slice()[self.length..].first_chunk_mut()
        {
            *to = *from;
            self.length += length;
        } else {
            self.extend(&text[start..end]);
        }
    }

    /// Makes a range of `text` the whole text.
    #[inline(always)]
    pub fn set(&mut self, text: &[u8], start: usize, end: usize) {
        if end - start <= 2 * SHORT
            && let Some(from) = text[start..].first_chunk::<{ 2 * SHORT }>()
            && let Some(to) = self.bytes.as_mut_slice().first_chunk_mut()
        {
            *to = *from;
            self.length = end - start;
        } else {
            self.length = 0;
            self.extend(&text[start..end]);
        }
    }

    #[inline(always)]
    pub fn push<const N: usize>(&mut self, bytes: &[u8; N]) {
        self.fill(|room| {
            *room = *bytes;
            N
        });
    }

    /// Has `write` fill some of the next `N` bytes, and appends as many as it says.
    #[inline(always)]
    pub fn fill<const N: usize>(&mut self, write: impl FnOnce(&mut [u8; N]) -> usize) {
        loop {
            if let Some(room) = self.bytes.as_mut_slice()[self.length..].first_chunk_mut() {
                self.length += write(room);
                return;
            }
            self.add_room();
        }
    }

    #[cold]
    fn add_room(&mut self) {
        self.bytes.extend_from_slice(&[0; ROOM]);
    }

    #[inline(never)]
    pub fn extend(&mut self, text: &[u8]) {
        let end = self.length + text.len();
        if end < self.bytes.len() {
            self.bytes.as_mut_slice()[self.length..end].copy_from_slice(text);
        } else {
            self.bytes.truncate(self.length);
            self.bytes.extend_from_slice(text);
            self.add_room();
        }
        self.length = end;
    }

    /// Keeps the first `length` bytes, which the text must have.
    #[inline(always)]
    pub fn shorten_to(&mut self, length: usize) {
        debug_assert!(length <= self.length);
        self.length = length;
    }

    /// Removes the last byte that has this value.
    pub fn remove_last(&mut self, byte: u8) {
        if let Some(at) = memchr::memrchr(byte, self.text()) {
            self.bytes.remove(at);
            self.length -= 1;
        }
    }

    /// Removes the first `count` bytes.
    pub fn remove_start(&mut self, count: usize) {
        self.bytes.copy_within(count..self.length, 0);
        self.length -= count;
    }
}
