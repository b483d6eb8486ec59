//! The bytes about to be scanned, in one buffer.
//!
//! A replacement overwrites what was already scanned, just in front of what remains. So scanning
//! never sees a seam, and the end of a replacement joins with what follows it.

use super::token::Place;
use crate::macros::SHORT;
use crate::scan::SENTINEL;

/// The room in front of the text, for the first replacements.
const HEADROOM: usize = 512;

pub(super) struct Window {
    /// Spent bytes, then the text from `at` to `end`, then the sentinel.
    buffer: Vec<u8>,
    pub at: usize,
    end: usize,
    /// The bytes from here on are the file's own. Those from `at` up to here were pushed back.
    file_start: usize,
    place_of_zero: isize,
}

impl Window {
    /// An empty window, whose first byte will be at `offset` in the file.
    pub fn new(offset: usize) -> Self {
        Self {
            buffer: Vec::new(),
            at: HEADROOM,
            end: HEADROOM,
            file_start: HEADROOM,
            place_of_zero: offset as isize - HEADROOM as isize,
        }
    }

    fn check(&self) {
        debug_assert!(self.at <= self.end && self.file_start <= self.end);
        debug_assert!(self.buffer[self.end..] == SENTINEL);
        debug_assert!(
            self.place(self.file_start).0 >= 0,
            "a file has no negative offsets"
        );
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        self.buffer.as_slice()
    }

    #[inline(always)]
    pub fn end(&self) -> usize {
        self.end
    }

    #[inline(always)]
    pub fn file_start(&self) -> usize {
        self.file_start
    }

    #[inline(always)]
    pub fn place(&self, index: usize) -> Place {
        Place(self.place_of_zero + index as isize)
    }

    /// Starts again at the front of the buffer.
    pub fn discard(&mut self) {
        debug_assert!(self.at == self.end, "some text has not been scanned");
        self.place_of_zero += self.end as isize - HEADROOM as isize;
        (self.at, self.end, self.file_start) = (HEADROOM, HEADROOM, HEADROOM);
    }

    pub fn append(&mut self, text: &[u8]) {
        let length = self.end + text.len() + SENTINEL.len();
        if self.buffer.is_empty() {
            self.buffer.reserve_exact(length);
            self.buffer.extend_from_slice(&[0; HEADROOM]);
        }
        self.buffer.truncate(self.end);
        self.buffer.reserve(length - self.end);
        self.buffer.extend_from_slice(text);
        self.buffer.extend_from_slice(&SENTINEL);
        self.end += text.len();
        self.check();
    }

    /// Has `write` put up to `most` bytes in front of what remains, and gives how many it did.
    #[inline(always)]
    pub fn push_back(&mut self, most: usize, write: impl FnOnce(&mut Front)) -> usize {
        debug_assert!(self.at <= self.end);
        if self.at < most + SHORT {
            self.grow_front(most + SHORT);
        }
        let end = self.at;
        let mut front = Front(&mut self.buffer.as_mut_slice()[..end]);
        write(&mut front);
        self.at = front.0.len();
        debug_assert!(
            end - self.at <= most,
            "the replacement is longer than was said"
        );
        if self.file_start < end {
            self.file_start = end;
        }
        end - self.at
    }

    #[cold]
    fn grow_front(&mut self, needed: usize) {
        // The growth is in proportion to what has to move, so that moving costs linear time in all.
        let (growth, length) = (needed + self.buffer.len() / 4, self.buffer.len());
        self.buffer.resize(length + growth, 0);
        self.buffer.copy_within(self.at..length, self.at + growth);
        self.at += growth;
        self.end += growth;
        self.file_start += growth;
        self.place_of_zero -= growth as isize;
        self.check();
    }
}

/// The spent bytes in front of the remaining text, which a replacement fills from its end.
pub(crate) struct Front<'w>(&'w mut [u8]);

impl Front<'_> {
    /// Puts a range of `text` in front.
    ///
    /// A short range is copied with the bytes before it, at a fixed length. That needs no call and
    /// no loop, and the surplus lands on spent bytes. So `text` should have padding at its start.
    #[inline(always)]
    pub fn put(&mut self, text: &[u8], start: u32, end: u32) {
        let room = std::mem::take(&mut self.0);
        // Without padding this wraps, so one comparison tests both ends of the range.
        let from = end.wrapping_sub(SHORT as u32) as usize;
        let (at, length) = (room.len(), (end - start) as usize);
        if length <= SHORT && from + SHORT <= text.len() && SHORT <= at {
            room[at - SHORT..].copy_from_slice(&text[from..from + SHORT]);
            self.0 = &mut room[..at - length];
        } else {
            self.0 = put_long(room, &text[start as usize..end as usize]);
        }
    }
}

#[cold]
fn put_long<'w>(room: &'w mut [u8], text: &[u8]) -> &'w mut [u8] {
    let (before, filled) = room.split_at_mut(room.len() - text.len());
    filled.copy_from_slice(text);
    before
}
