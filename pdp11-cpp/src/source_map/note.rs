//! The text of one opening comment of `-K`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::macros::Macro;
use crate::source::{Feed, FileId, LineIndex};

/// A line up to this many bytes away is found by stepping to it.
const NEAR: u32 = 256;

/// The digits of each number below 100, at the start of two bytes.
const SMALL_NUMBERS: [[u8; 2]; 100] = {
    let (mut table, mut number) = ([[0; 2]; 100], 0);
    while number < 100 {
        let [tens, units] = [b'0' + number / 10, b'0' + number % 10];
        table[number as usize] = if number < 10 {
            [units, 0]
        } else {
            [tens, units]
        };
        number += 1;
    }
    table
};

/// An opening comment while it is written.
///
/// Its length fits in a byte, as a name has at most 128, so no write needs a check of its bounds.
pub(super) struct Note<'a> {
    room: &'a mut [u8; 256 + 16],
    length: u8,
}

impl<'a> Note<'a> {
    #[inline(always)]
    pub fn new(room: &'a mut [u8; 256 + 16]) -> Self {
        Self { room, length: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length.into()
    }

    /// Appends the first `length` of these bytes.
    #[inline(always)]
    pub fn put<const N: usize>(&mut self, bytes: &[u8; N], length: usize) {
        self.room[self.length.into()..][..N].copy_from_slice(bytes);
        self.length += length as u8;
    }

    #[inline(always)]
    pub fn put_name(&mut self, definition: &Macro) {
        match definition.key.bytes() {
            Some(short) => self.put(&short, definition.significant_length()),
            None => self.put_all(definition.significant_name()),
        }
    }

    #[inline(always)]
    fn put_all(&mut self, bytes: &[u8]) {
        self.room[self.length.into()..][..bytes.len()].copy_from_slice(bytes);
        self.length += bytes.len() as u8;
    }
}

/// Turns offsets into lines and columns. Calls come nearly in order, so it keeps the last line.
#[derive(Default)]
pub(super) struct Positions {
    pub headers: FxHashMap<FileId, Arc<LineIndex>>,
    file: Option<FileId>,
    number: u32,
    start: u32,
    /// The line's length without its newline, or as much of that as had been read.
    length: u32,
    /// The number in digits with a colon after them, and the length of that.
    label: ([u8; 16], usize),
}

impl Positions {
    /// `feed` is that of the file being read, which is the only place where the main file's lines are.
    #[inline(always)]
    pub fn write(&mut self, file: FileId, offset: u32, note: &mut Note, feed: &mut Feed) {
        if offset.wrapping_sub(self.start) > self.length || self.file != Some(file) {
            self.move_to(file, offset, feed);
        }
        note.put(&self.label.0, self.label.1);
        let column = offset - self.start + 1;
        match SMALL_NUMBERS.get(column as usize) {
            Some(digits) => note.put(digits, 1 + usize::from(column > 9)),
            None => note.put_all(itoa::Buffer::new().format(column).as_bytes()),
        }
    }

    #[inline(never)]
    fn move_to(&mut self, file: FileId, offset: u32, feed: &mut Feed) {
        let lines = match feed {
            Feed::Main(main) if file == FileId::MAIN => main.lines(),
            _ => &self.headers[&file],
        };
        let mut end = self.start + self.length;
        let is_near = offset + NEAR >= self.start && offset <= end + NEAR;
        if self.file.replace(file) != Some(file) || !is_near {
            let position = lines.position(offset);
            (self.number, self.start, end) = (position.line, offset + 1 - position.column, offset);
        }
        while offset < self.start {
            end = self.start - 1;
            (self.number, self.start) = (self.number - 1, lines.line_start_at(end));
        }
        end = lines.line_end(end);
        while offset > end {
            (self.number, self.start) = (self.number + 1, end + 1);
            end = lines.line_end(self.start);
        }
        self.length = end - self.start;
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(self.number).as_bytes();
        self.label = ([b':'; 16], digits.len() + 1);
        self.label.0[..digits.len()].copy_from_slice(digits);
    }
}
