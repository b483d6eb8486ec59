//! The text of one opening comment of `-K`.

use std::ops::Range;

use crate::macros::Macro;
use crate::source::{Feed, FileId, LineIndex};

/// A line up to this many bytes away is found by stepping to it.
const NEAR: u32 = 256;

/// The digits of each number below 100, and in the last byte how many those are.
static SMALL_NUMBERS: [[u8; 4]; 100] = {
    let (mut table, mut number) = ([[0; 4]; 100], 0);
    while number < table.len() {
        let [tens, units] = [b'0' + number as u8 / 10, b'0' + number as u8 % 10];
        table[number] = if number < 10 {
            [units, 0, 0, 1]
        } else {
            [tens, units, 0, 2]
        };
        number += 1;
    }
    table
};

/// An opening comment while it is written.
///
/// Its length fits in a byte, as a name has at most 128, so no write needs a check of its bounds.
pub(super) struct Opening<'a> {
    room: &'a mut [u8; 256 + 16],
    length: u8,
}

impl<'a> Opening<'a> {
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

/// Gives a header's lines. They are asked for only when a call stands in that header.
pub(super) type HeaderLines<'s> = Box<dyn Fn(FileId) -> &'s LineIndex + 's>;

/// Turns offsets into lines and columns. Calls come nearly in order, so it keeps the last line.
pub(super) struct Positions<'s> {
    header_lines: HeaderLines<'s>,
    file: Option<FileId>,
    number: u32,
    start: u32,
    /// The line's length without its newline, or as much of that as had been read.
    length: u32,
    /// The digits of the line's number but for the last, which change only at every tenth line.
    tens: Digits,
    /// The last digit, and a colon.
    units: [u8; 2],
}

#[derive(Default)]
struct Digits {
    bytes: [u8; 16],
    length: usize,
}

impl<'s> Positions<'s> {
    pub fn new(header_lines: HeaderLines<'s>) -> Self {
        Self {
            header_lines,
            file: None,
            number: 0,
            start: 0,
            length: 0,
            tens: Digits::default(),
            units: [0; 2],
        }
    }

    /// Writes `LINE:COL-LINE:COL`. The main file's lines are to be had only from its own `feed`.
    #[inline(always)]
    pub fn write_span(
        &mut self,
        file: FileId,
        span: Range<u32>,
        opening: &mut Opening,
        feed: &mut Feed,
    ) {
        if !self.holds(span.start) || self.file != Some(file) {
            self.move_to(file, span.start, feed);
        }
        self.write(span.start, opening);
        opening.put(b"-", 1);
        if !self.holds(span.end) {
            self.move_to(file, span.end, feed);
        }
        self.write(span.end, opening);
    }

    #[inline(always)]
    fn holds(&self, offset: u32) -> bool {
        offset.wrapping_sub(self.start) <= self.length
    }

    #[inline(always)]
    fn write(&self, offset: u32, opening: &mut Opening) {
        opening.put(&self.tens.bytes, self.tens.length);
        opening.put(&self.units, 2);
        let column = offset - self.start + 1;
        match SMALL_NUMBERS.get(column as usize) {
            Some(digits) => opening.put(digits, digits[3].into()),
            None => opening.put_all(itoa::Buffer::new().format(column).as_bytes()),
        }
    }

    #[inline(never)]
    fn move_to(&mut self, file: FileId, offset: u32, feed: &mut Feed) {
        let lines = match feed {
            Feed::Main(main) if file == FileId::MAIN => main.lines(),
            _ => (self.header_lines)(file),
        };
        let (mut number, mut start, mut end) = (self.number, self.start, self.start + self.length);
        let is_near = offset + NEAR >= start && offset <= end + NEAR;
        if self.file.replace(file) != Some(file) || !is_near {
            let position = lines.position(offset);
            (number, start, end) = (position.line, offset + 1 - position.column, offset);
        }
        while offset < start {
            end = start - 1;
            (number, start) = (number - 1, lines.line_start_at(end));
        }
        end = lines.line_end(end);
        while offset > end {
            (number, start) = (number + 1, end + 1);
            end = lines.line_end(start);
        }
        if self.number / 10 != number / 10 {
            self.tens = Digits::of(number / 10);
        }
        self.units = [b'0' + (number % 10) as u8, b':'];
        (self.number, self.start, self.length) = (number, start, end - start);
    }
}

impl Digits {
    /// Zero has none.
    fn of(number: u32) -> Self {
        let (mut bytes, mut buffer) = ([0; 16], itoa::Buffer::new());
        let digits = buffer.format(number).trim_start_matches('0').as_bytes();
        bytes[..digits.len()].copy_from_slice(digits);
        Self {
            bytes,
            length: digits.len(),
        }
    }
}
