//! Reads a file in pieces, and cleans each so that the file reads as if it were saved on Unix.

use std::io::{self, ErrorKind, Read};

use memchr::{memchr, memrchr, memrchr3};

use super::line_ends::{LineEndCheck, remove_carriage_returns};
use super::lines::Removed;
use crate::limits;

/// The length of the first piece. It is small enough to stay in the processor's cache,
/// and larger than nearly every real source.
pub(crate) const PIECE: usize = 128 << 10;

/// Later pieces are this long, so that a pipe can fill with the next while one is scanned.
const PIPE_CAPACITY: usize = 64 << 10;

/// The length of the longest start of `text` that splits no token but a quote or a comment.
pub(crate) fn pause_before(text: &[u8]) -> Option<usize> {
    let last = memrchr(b'\n', text).or_else(|| memrchr3(b' ', b';', b',', text))?;
    Some(last + 1)
}

pub(crate) struct Stream<'r> {
    reader: &'r mut dyn Read,
    /// The clean piece, a gap, and from `unclean` on what was read beyond it.
    buffer: Vec<u8>,
    piece_length: usize,
    unclean: usize,
    bytes_read: usize,
    limit: usize,
    exhausted: bool,
    /// The length of all the pieces so far.
    clean_length: usize,
    removed: Removed,
    line_ends: LineEndCheck,
    /// Whether the last newline is one that the file lacks.
    pub added_newline: bool,
}

impl<'r> Stream<'r> {
    pub fn new(reader: &'r mut dyn Read, size_hint: usize, limit: usize) -> Self {
        Self {
            reader,
            buffer: Vec::with_capacity(size_hint.min(PIECE) + 1),
            piece_length: 0,
            unclean: 0,
            bytes_read: 0,
            limit,
            exhausted: false,
            clean_length: 0,
            removed: Removed::default(),
            line_ends: LineEndCheck::default(),
            added_newline: false,
        }
    }

    pub fn piece(&self) -> &[u8] {
        &self.buffer[..self.piece_length]
    }

    pub fn into_piece(mut self) -> Vec<u8> {
        self.buffer.truncate(self.piece_length);
        self.buffer
    }

    pub fn is_exhausted(&self) -> bool {
        self.exhausted
    }

    /// Moves to the next piece. Without one, the last piece stays in view.
    pub fn advance(&mut self) -> io::Result<bool> {
        if self.exhausted {
            return Ok(false);
        }
        let line_is_open = self.piece().last().is_some_and(|&byte| byte != b'\n');
        self.buffer.drain(..self.unclean);
        (self.piece_length, self.unclean) = (0, 0);
        self.unclean = self.read_to_pause(line_is_open)?;
        let unclean = &mut self.buffer[..self.unclean];
        let mut length = unclean.len();
        let has_carriage_return = memchr(b'\r', unclean).is_some();
        if has_carriage_return {
            let (offsets, start) = (&mut self.removed.carriage_returns, self.clean_length);
            length = remove_carriage_returns(unclean, |at| offsets.push((start + at) as u32));
        }
        let own = &unclean[..length - usize::from(self.added_newline)];
        self.line_ends.look_at(own, has_carriage_return)?;
        if self.exhausted {
            self.line_ends.finish()?;
        }
        self.piece_length = length;
        self.clean_length += length;
        Ok(length > 0)
    }

    /// What cleaning has taken out since this was last called.
    pub fn take_removed(&mut self) -> Removed {
        std::mem::take(&mut self.removed)
    }

    fn read_to_pause(&mut self, line_is_open: bool) -> io::Result<usize> {
        loop {
            let searched = self.buffer.len();
            let wanted = if self.bytes_read == 0 {
                PIECE
            } else {
                PIPE_CAPACITY
            };
            let mut reader = (&mut *self.reader).take(wanted as u64);
            let count = reader.read_to_end(&mut self.buffer)?;
            if self.bytes_read == 0 {
                check_encoding(&self.buffer)?;
                if self.buffer.starts_with(b"\xef\xbb\xbf") {
                    self.buffer.drain(..3);
                    self.removed.byte_order_mark = 3;
                }
            }
            self.bytes_read += count;
            if self.bytes_read > self.limit {
                return Err(too_large("it is larger than", self.limit));
            }
            if self.buffer.len() > limits::RESIDENT_SIZE {
                let what = "it has no newline, space, `;` or `,` within";
                return Err(too_large(what, limits::RESIDENT_SIZE));
            }
            if count < wanted {
                self.end_last_line(line_is_open);
                return Ok(self.buffer.len());
            }
            if let Some(length) = pause_before(&self.buffer[searched..]) {
                return Ok(searched + length);
            }
        }
    }

    fn end_last_line(&mut self, line_is_open: bool) {
        const CONTROL_Z: u8 = 0x1a;
        self.exhausted = true;
        while self
            .buffer
            .pop_if(|last| matches!(*last, 0 | CONTROL_Z))
            .is_some()
        {}
        self.added_newline = self
            .buffer
            .last()
            .map_or(line_is_open, |&last| last != b'\n');
        if self.added_newline {
            self.buffer.push(b'\n');
        }
    }
}

fn too_large(what: &str, limit: usize) -> io::Error {
    let message = format!("{what} the limit of {}", limits::in_words(limit));
    io::Error::new(ErrorKind::FileTooLarge, message)
}

/// Refuses a file that would otherwise be misread in silence.
fn check_encoding(start: &[u8]) -> io::Result<()> {
    let message = match start {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            "it is UTF-32; save it as UTF-8 or ASCII"
        }
        [0xff, 0xfe, ..]
        | [0xfe, 0xff, ..]
        | [1..128, 0, 1..128, 0, 1..128, 0, 1..128, 0, ..]
        | [0, 1..128, 0, 1..128, 0, 1..128, 0, 1..128, ..] => {
            "it is UTF-16; save it as UTF-8 or ASCII"
        }
        _ => return Ok(()),
    };
    Err(io::Error::new(ErrorKind::InvalidData, message))
}
