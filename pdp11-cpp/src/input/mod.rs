//! One open file: its text on the way in, and the replacements pushed back in front of it.

mod window;

use std::borrow::Cow;
use std::io;

pub(crate) use window::{Place, Window};

use crate::macros::MacroId;
use crate::scan::Scanner;
use crate::source::{Extent, FileId, LineIndex, PIECE, Stream, pause_before};
use crate::source_map::PushedOrigins;

/// A replacement that is still being rescanned.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub end: Place,
    pub id: MacroId,
    pub length: u32,
}

pub(crate) struct Input<'s> {
    pub file: FileId,
    /// The path in markers and `__FILE__`.
    pub shown: Cow<'s, [u8]>,
    /// The counter of markers and `__LINE__`, which drifts from the true line.
    pub line: usize,
    pub window: Window,
    pub feed: Feed<'s>,
    /// Outermost first. Those that have ended are dropped at the next call.
    pub frames: Vec<Frame>,
    /// The call in the file that all of `frames` came from.
    pub root_call: Extent,
    /// How many bytes have been pushed back for that call.
    pub expanded: usize,
    pub origins: PushedOrigins,
}

/// The text that has yet to enter the window.
pub(crate) enum Feed<'s> {
    Held(&'s [u8]),
    Main(Box<MainFile<'s>>),
}

pub(crate) struct MainFile<'s> {
    pub stream: Stream<'s>,
    pub failure: Option<io::Error>,
    /// The offset of the stream's piece.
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
    pub fn lines(&mut self) -> &LineIndex {
        if self.lines.length() == self.piece_start {
            self.lines.extend(self.stream.piece(), self.scanner);
        }
        &self.lines
    }

    fn next_piece(&mut self) -> &[u8] {
        if self.stream.is_exhausted() || self.failure.is_some() {
            return &[];
        }
        self.piece_start = self.lines().length();
        self.failure = self.stream.advance().err();
        self.stream.piece()
    }
}

impl Feed<'_> {
    fn next_piece(&mut self) -> &[u8] {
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

impl<'s> Input<'s> {
    pub fn new(file: FileId, shown: Cow<'s, [u8]>, feed: Feed<'s>) -> Self {
        Self {
            file,
            shown,
            line: 1,
            window: Window::new(),
            feed,
            frames: Vec::new(),
            root_call: Extent {
                file,
                start: 0,
                end: 0,
            },
            expanded: 0,
            origins: PushedOrigins::default(),
        }
    }

    /// Whether the file has more text. It may move the window, which voids its indices.
    #[inline(always)]
    pub fn refill(&mut self) -> bool {
        self.window.at < self.window.end || {
            self.window.discard();
            self.extend()
        }
    }

    /// Adds the next piece of the file to the window, if there is one. Indices stay valid.
    #[inline(never)]
    pub fn extend(&mut self) -> bool {
        let piece = self.feed.next_piece();
        self.window.append(piece);
        !piece.is_empty()
    }

    /// Where a range of the window is in the file. Pushed-back text is at the call that made it.
    #[inline(always)]
    pub fn extent(&self, start: usize, end: usize) -> Extent {
        if self.window.is_pushed_back(start) {
            return self.root_call;
        }
        Extent {
            file: self.file,
            start: self.window.place(start).offset(),
            end: self.window.place(end).offset(),
        }
    }

    /// The replacements that the byte at `place` is inside, outermost first.
    pub fn frames_around(&self, place: Place) -> &[Frame] {
        &self.frames[..self.frames.partition_point(|frame| frame.end > place)]
    }
}
