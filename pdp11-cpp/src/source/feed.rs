//! The text that has yet to reach the lexer.

use std::io;

use super::LineIndex;
use super::stream::{PIECE, Stream, pause_before};
use crate::scan::Scanner;

pub(crate) enum Feed<'s> {
    /// The rest of a clean text that is in memory.
    Held(&'s [u8]),
    Main(Box<MainFile<'s>>),
}

/// The main file, of which only the present piece is kept.
pub(crate) struct MainFile<'s> {
    pub stream: Stream<'s>,
    /// Why reading stopped before the end.
    pub failure: Option<io::Error>,
    /// The offset of the present piece in the clean text.
    pub piece_start: usize,
    lines: LineIndex,
    scanner: Scanner,
}

impl<'s> MainFile<'s> {
    pub fn new(stream: Stream<'s>, scanner: Scanner) -> Self {
        Self {
            stream,
            failure: None,
            piece_start: 0,
            lines: LineIndex::default(),
            scanner,
        }
    }

    /// The lines of all that has been read. A file of one piece is indexed only on demand.
    #[inline]
    pub fn lines(&mut self) -> &LineIndex {
        if self.lines.length() == self.piece_start {
            self.index_piece();
        }
        &self.lines
    }

    #[inline(never)]
    fn index_piece(&mut self) {
        self.lines.extend(self.stream.piece(), self.scanner);
        self.lines.note_removed(self.stream.take_removed());
    }

    pub fn take_lines(&mut self) -> LineIndex {
        self.lines();
        std::mem::take(&mut self.lines)
    }

    fn next_piece(&mut self) -> &[u8] {
        if self.stream.is_exhausted() || self.failure.is_some() {
            return &[];
        }
        if !self.stream.piece().is_empty() {
            self.piece_start = self.lines().length();
        }
        self.failure = self.stream.advance().err();
        self.stream.piece()
    }
}

impl Feed<'_> {
    /// The next piece, which is empty at the end.
    pub fn next_piece(&mut self) -> &[u8] {
        match self {
            Self::Main(main) => main.next_piece(),
            Self::Held(text) => {
                let length = text.get(..PIECE).and_then(pause_before);
                let (piece, rest) = text.split_at(length.unwrap_or(text.len()));
                *text = rest;
                piece
            }
        }
    }
}
