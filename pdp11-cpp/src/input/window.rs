//! The bytes about to be scanned, in one buffer.
//!
//! A replacement overwrites what was already scanned, just in front of what remains. Scanning
//! thus never sees a seam, and a replacement's end joins with what follows it.

use crate::scan::SENTINEL;

const FIRST_HEADROOM: usize = 512;

/// A position that survives moves of the window. In the file's own text it is the offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(pub isize);

impl Place {
    #[inline(always)]
    pub fn offset(self) -> u32 {
        self.0 as u32
    }
}

pub(crate) struct Window {
    /// Spent bytes, then from `at` to `end` the text, then the sentinel.
    buffer: Vec<u8>,
    pub at: usize,
    pub end: usize,
    /// Bytes from here on are the file's own.
    file_start: usize,
    place_of_zero: isize,
}

impl Window {
    pub fn new() -> Self {
        Self {
            buffer: Vec::new(),
            at: FIRST_HEADROOM,
            end: FIRST_HEADROOM,
            file_start: FIRST_HEADROOM,
            place_of_zero: -(FIRST_HEADROOM as isize),
        }
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        self.buffer.as_slice()
    }

    #[inline(always)]
    pub fn place(&self, index: usize) -> Place {
        Place(self.place_of_zero + index as isize)
    }

    #[inline(always)]
    pub fn is_pushed_back(&self, index: usize) -> bool {
        index < self.file_start
    }

    pub fn file_start(&self) -> usize {
        self.file_start
    }

    /// Starts again at the front of the buffer. All of the text must have been scanned.
    pub fn discard(&mut self) {
        self.place_of_zero += self.end as isize - FIRST_HEADROOM as isize;
        (self.at, self.end, self.file_start) = (FIRST_HEADROOM, FIRST_HEADROOM, FIRST_HEADROOM);
    }

    pub fn append(&mut self, text: &[u8]) {
        let length = self.end + text.len() + SENTINEL.len();
        if self.buffer.is_empty() {
            self.buffer.reserve_exact(length);
            self.buffer.extend_from_slice(&[0; FIRST_HEADROOM]);
        }
        self.buffer.truncate(self.end);
        self.buffer.reserve(length - self.end);
        self.buffer.extend_from_slice(text);
        self.buffer.extend_from_slice(&SENTINEL);
        self.end += text.len();
    }

    /// Puts `text` in front of what remains. It may move the window, which voids its indices.
    #[inline(always)]
    pub fn push_back(&mut self, text: &[u8]) {
        if self.file_start < self.at {
            self.file_start = self.at;
        }
        if self.at < text.len() {
            self.grow_front(text.len());
        }
        self.at -= text.len();
        self.buffer[self.at..self.at + text.len()].copy_from_slice(text);
    }

    pub fn drop_pushed_back(&mut self) {
        self.at = self.at.max(self.file_start);
    }

    #[cold]
    fn grow_front(&mut self, needed: usize) {
        // In proportion to what has to move, so that moving costs linear time in all.
        let (growth, length) = (needed + self.buffer.len() / 4, self.buffer.len());
        self.buffer.resize(length + growth, 0);
        self.buffer.copy_within(self.at..length, self.at + growth);
        self.at += growth;
        self.end += growth;
        self.file_start += growth;
        self.place_of_zero -= growth as isize;
    }
}
