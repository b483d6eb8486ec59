//! `-K`: each expansion between `/*<NAME LINE:COL-LINE:COL*/` and `/*>*/`, as mcpp writes them.

use std::io::{self, Write};

use super::bodies::Bodies;
use super::tracker::{Call, Text};
use crate::bytes::append_range;
use crate::source::{FileId, LineIndex};

const WORTH_A_WRITE: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Annotator {
    /// The offset in the plain output of the next stretch.
    offset: usize,
    annotated: Vec<u8>,
}

/// A stretch of the plain output, while comments are put into it.
struct Stretch<'a> {
    text: &'a [u8],
    offset: usize,
    copied: usize,
    annotated: &'a mut Vec<u8>,
}

impl Stretch<'_> {
    #[inline(always)]
    fn insert<const LENGTH: usize>(&mut self, offset: usize, note: &[u8; LENGTH]) {
        let end = offset
            .saturating_sub(self.offset)
            .max(self.copied)
            .min(self.text.len());
        append_range(self.annotated, self.text, self.copied, end);
        self.annotated.extend_from_slice(note);
        self.copied = end;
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
    fn write_position(&mut self, offset: u32, out: &mut Vec<u8>) {
        const NEAR: u32 = 256;
        if offset < self.start || offset > self.end.saturating_add(NEAR) {
            *self = Self::of(self.file, self.lines, offset);
        } else if offset > self.end {
            while offset > self.end {
                (self.number, self.start) = (self.number + 1, self.end + 1);
                self.end = self.lines.line_end(self.start);
            }
            self.label = label(self.number);
        }
        let (label, length) = &self.label;
        let wanted = out.len() + length;
        out.extend_from_slice(label);
        out.truncate(wanted);
        match offset - self.start + 1 {
            column @ ..10 => out.push(b'0' + column as u8),
            column @ ..100 => {
                out.extend_from_slice(&[column / 10, column % 10].map(|digit| b'0' + digit as u8))
            }
            column => out.extend_from_slice(itoa::Buffer::new().format(column).as_bytes()),
        }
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
                stretch.insert(end, b"/*>*/");
            }
            open.push((index, call.output.end));
            stretch.insert(call.output.start, b"/*<");
            let annotated = &mut *stretch.annotated;
            let (names, name) = bodies.name_bytes(call.definition);
            append_range(annotated, names, name.start, name.end);
            // A call that a macro's body makes has no span.
            if let Text::File(file) = call.spelling.text {
                if line.file != file {
                    line = Line::of(file, lines(file), call.spelling.start);
                }
                annotated.push(b' ');
                line.write_position(call.spelling.start, annotated);
                annotated.push(b'-');
                line.write_position(call.spelling.start + call.spelling.length, annotated);
            }
            annotated.extend_from_slice(b"*/");
            if annotated.len() >= WORTH_A_WRITE {
                out.write_all(annotated)?;
                annotated.clear();
            }
        }
        for &(_, end) in open.iter().rev() {
            stretch.insert(end, b"/*>*/");
        }
        stretch.insert(usize::MAX, b"");
        out.write_all(&self.annotated)?;
        self.annotated.clear();
        Ok(())
    }
}
