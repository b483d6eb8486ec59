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

    /// How many bytes can be pushed back.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.at - SHORT
    }

    pub fn make_room(&mut self, length: usize) {
        if self.room() < length {
            self.grow_front(length);
        }
    }

    /// Has `write` put bytes in front of what remains, and gives how many it did.
    #[inline(always)]
    pub fn push_back(&mut self, write: impl FnOnce(&mut Front)) -> usize {
        debug_assert!(self.at <= self.end);
        let end = self.at;
        let mut front = Front(&mut self.buffer.as_mut_slice()[..end]);
        write(&mut front);
        self.at = front.0.len();
        debug_assert!(self.at >= SHORT, "the replacement had no room");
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
    /// Puts a range of a text in front. `padded` is that text after [`SHORT`] bytes of padding.
    ///
    /// A short range is copied with the bytes before it, at a fixed length. That needs no call and
    /// no loop, and the surplus lands on spent bytes.
    #[inline(always)]
    pub fn put(&mut self, padded: &[u8], start: u32, end: u32) {
        let room = std::mem::take(&mut self.0);
        let (at, length, end) = (room.len(), (end - start) as usize, end as usize);
        let from = &padded[end..end + SHORT];
        room[at - SHORT..].copy_from_slice(from);
        if length > SHORT {
            put_long(room, &padded[start as usize + SHORT..end + SHORT]);
        }
        self.0 = &mut room[..at - length];
    }

    pub fn put_all(&mut self, text: &[u8]) {
        let room = std::mem::take(&mut self.0);
        put_long(room, text);
        let at = room.len() - text.len();
        self.0 = &mut room[..at];
    }
}

#[cold]
fn put_long(room: &mut [u8], text: &[u8]) {
    let at = room.len() - text.len();
    room[at..].copy_from_slice(text);
}
