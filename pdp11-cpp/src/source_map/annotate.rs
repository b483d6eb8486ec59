//! `-K`: each expansion between `/*<NAME LINE:COL-LINE:COL*/` and `/*>*/`, as mcpp writes them.

use std::io::{self, Write};
use std::ops::Range;

use super::bodies::Bodies;
use super::tracker::{Call, Text};
use crate::buffer::Buffer;
use crate::source::{FileId, LineIndex};

const WORTH_A_WRITE: usize = 64 << 10;

/// A line up to this many bytes ahead is found by stepping to it.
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

#[derive(Default)]
pub(super) struct Annotator {
    /// The offset in the plain output of the next stretch.
    offset: usize,
    annotated: Buffer,
}

/// A stretch of the plain output, while comments are put into it.
struct Stretch<'a> {
    text: &'a [u8],
    offset: usize,
    copied: usize,
    annotated: &'a mut Buffer,
}

impl Stretch<'_> {
    /// Copies the text up to an offset of the plain output.
    #[inline(always)]
    fn copy_up_to(&mut self, offset: usize) {
        let end = offset.saturating_sub(self.offset).min(self.text.len());
        if end > self.copied {
            self.annotated.append(self.text, self.copied, end);
            self.copied = end;
        }
    }

    #[inline(always)]
    fn close_at(&mut self, offset: usize) {
        self.copy_up_to(offset);
        self.annotated.fill(|room| {
            *room = *b"/*>*/   ";
            5
        });
    }
}

/// An opening comment while it is written.
///
/// Its length fits in a byte, as a name has at most 128, so no write needs a check of its bounds.
struct Note<'a> {
    room: &'a mut [u8; 256 + 16],
    length: u8,
}

impl Note<'_> {
    /// Appends the first `length` of these bytes.
    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: &[u8; N], length: usize) {
        self.room[self.length.into()..][..N].copy_from_slice(bytes);
        self.length += length as u8;
    }

    #[inline(always)]
    fn put_name(&mut self, names: &[u8], name: Range<usize>) {
        match names[name.start..].first_chunk::<16>() {
            Some(short) if name.len() <= 16 => self.put(short, name.len()),
            _ => self.put_all(&names[name]),
        }
    }

    #[inline(always)]
    fn put_all(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.put(&[byte], 1));
    }
}

/// The line that was asked about last. Calls come nearly in order, so the next is seldom far.
struct Line<'l> {
    file: FileId,
    lines: &'l LineIndex,
    number: u32,
    start: u32,
    end: u32,
    /// The number in digits with a colon after them, and the length of that.
    label: ([u8; 16], usize),
}

impl<'l> Line<'l> {
    #[inline(never)]
    fn of(file: FileId, lines: &'l LineIndex, offset: u32) -> Self {
        let position = lines.position(offset);
        let (start, end) = (offset + 1 - position.column, lines.line_end(offset));
        Self {
            file,
            lines,
            number: position.line,
            start,
            end,
            label: label(position.line),
        }
    }

    #[inline(always)]
    fn write_position(&mut self, offset: u32, note: &mut Note) {
        if offset < self.start || offset > self.end {
            self.move_to(offset);
        }
        note.put(&self.label.0, self.label.1);
        let column = offset - self.start + 1;
        match SMALL_NUMBERS.get(column as usize) {
            Some(digits) => note.put(digits, 1 + usize::from(column > 9)),
            None => note.put_all(itoa::Buffer::new().format(column).as_bytes()),
        }
    }

    #[inline(never)]
    fn move_to(&mut self, offset: u32) {
        if offset < self.start || offset - self.end > NEAR {
            *self = Self::of(self.file, self.lines, offset);
            return;
        }
        while offset > self.end {
            (self.number, self.start) = (self.number + 1, self.end + 1);
            self.end = self.lines.line_end(self.start);
        }
        self.label = label(self.number);
    }
}

fn label(line: u32) -> ([u8; 16], usize) {
    let (mut label, mut buffer) = ([b':'; 16], itoa::Buffer::new());
    let digits = buffer.format(line).as_bytes();
    label[..digits.len()].copy_from_slice(digits);
    (label, digits.len() + 1)
}

impl Annotator {
    /// Writes the next stretch of the output, which holds all that came of `calls`.
    pub fn write<'l>(
        &mut self,
        text: &[u8],
        calls: &[Call],
        bodies: &Bodies,
        lines: &dyn Fn(FileId) -> &'l LineIndex,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut stretch = Stretch {
            text,
            offset: self.offset,
            copied: 0,
            annotated: &mut self.annotated,
        };
        self.offset += text.len();
        let mut line = Line::of(FileId::MAIN, lines(FileId::MAIN), 0);
        // The index of each call whose closing comment is still to come, and where that goes.
        let mut open: Vec<(u32, usize)> = Vec::new();
        for (index, call) in (0..).zip(calls).filter(|(_, call)| call.is_written) {
            while let Some((_, end)) =
                open.pop_if(|(outer, end)| Some(*outer) != call.parent && *end <= call.output.start)
            {
                stretch.close_at(end);
            }
            open.push((index, call.output.end));
            stretch.copy_up_to(call.output.start);
            let annotated = &mut *stretch.annotated;
            annotated.fill(
                #[inline(always)]
                |room| {
                    let mut note = Note { room, length: 0 };
                    note.put(b"/*< ", 3);
                    let (names, name) = bodies.name_bytes(call.definition);
                    note.put_name(names, name);
                    // A call that a macro's body makes has no span.
                    if let Text::File(file) = call.spelling.text {
                        if line.file != file {
                            line = Line::of(file, lines(file), call.spelling.start);
                        }
                        note.put(b" ", 1);
                        line.write_position(call.spelling.start, &mut note);
                        note.put(b"-", 1);
                        line.write_position(call.spelling.start + call.spelling.length, &mut note);
                    }
                    note.put(b"*/", 2);
                    note.length.into()
                },
            );
            if annotated.len() >= WORTH_A_WRITE {
                out.write_all(annotated.text())?;
                annotated.shorten_to(0);
            }
        }
        for &(_, end) in open.iter().rev() {
            stretch.close_at(end);
        }
        stretch.copy_up_to(usize::MAX);
        out.write_all(self.annotated.text())?;
        self.annotated.shorten_to(0);
        Ok(())
    }
}
