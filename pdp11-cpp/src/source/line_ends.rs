//! Carriage returns: those of CRLF are removed, and a file whose lines end in one alone is refused.
//!
//! In the language a carriage return is a blank. So the lines of a file from an old Macintosh would
//! be read as one, and a directive among them would swallow the rest.

use std::io::{self, ErrorKind};

use memchr::{memchr, memchr_iter, memrchr};

/// Turns each CRLF into LF, shows `removed` the new index of each such LF, and gives the new length.
pub(super) fn remove_carriage_returns(text: &mut [u8], mut removed: impl FnMut(usize)) -> usize {
    let (mut length, mut unmoved, mut at) = (0, 0, 0);
    while let Some(distance) = memchr(b'\r', &text[at..]) {
        at += distance + 1;
        if text.get(at) == Some(&b'\n') {
            text.copy_within(unmoved..at - 1, length);
            length += at - 1 - unmoved;
            unmoved = at;
            removed(length);
        }
    }
    if unmoved > 0 {
        text.copy_within(unmoved.., length);
    }
    length + text.len() - unmoved
}

/// Watches the pieces of a file for carriage returns that stand for line ends.
#[derive(Default)]
pub(super) struct LineEndCheck {
    /// Whether any text has followed a newline.
    has_second_line: bool,
    has_newline: bool,
    has_carriage_return: bool,
    /// Whether a carriage return was followed by what looks like the start of a line.
    has_break: bool,
}

impl LineEndCheck {
    /// Looks at the next piece, which has no CRLF, and no newline that the file lacks.
    pub fn look_at(&mut self, piece: &[u8], may_have_one: bool) -> io::Result<()> {
        if !self.has_second_line {
            let text = piece.trim_ascii_end();
            self.has_second_line =
                memchr(b'\n', text).is_some() || (self.has_newline && !text.is_empty());
            self.has_newline |= memchr(b'\n', piece).is_some();
        }
        if !may_have_one {
            return Ok(());
        }
        let (mut line_start, mut searched, mut quotes) = (0, 0, 0);
        for at in memchr_iter(b'\r', piece) {
            self.has_carriage_return = true;
            if let Some(newline) = memrchr(b'\n', &piece[searched..at]) {
                (line_start, quotes) = (searched + newline + 1, 0);
            }
            quotes += memchr_iter(b'"', &piece[searched.max(line_start)..at]).count();
            searched = at;
            let is_quoted = quotes % 2 == 1 || piece[at + 1..].starts_with(b"'");
            match piece.get(at + 1) {
                None | Some(b' ' | b'\r' | b'\n') => {}
                Some(_) if is_quoted => {}
                Some(&next) if next == b'#' || piece[line_start] == b'#' => return Err(refusal()),
                Some(_) => self.has_break = true,
            }
        }
        Ok(())
    }

    pub fn finish(&self) -> io::Result<()> {
        let is_one_line = self.has_break && !self.has_second_line;
        if is_one_line || (self.has_carriage_return && !self.has_newline) {
            return Err(refusal());
        }
        Ok(())
    }
}

fn refusal() -> io::Error {
    let message = "its lines end in a carriage return alone, which is a blank here; \
                   save it with LF or CRLF line ends";
    io::Error::new(ErrorKind::InvalidData, message)
}
