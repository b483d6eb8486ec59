//! Tokens, and the places of things that the lexer has read.

use crate::source::Extent;

/// It is as wide as a token's other fields, since a token with padding is slow to copy.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(usize)]
pub(crate) enum TokenKind {
    Name,
    Number,
    Quote,
    /// A backslash and a newline.
    Continuation,
    Comment,
    Blank,
    Newline,
    /// An operator, or a backslash and the byte after it.
    Other,
    EndOfFile,
}

/// A range of the lexer's window. It is valid until text is pushed back or the window is refilled.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
    pub newlines: usize,
}

impl Token {
    #[inline(always)]
    pub fn on_one_line(kind: TokenKind, start: usize, end: usize) -> Self {
        Self {
            kind,
            start,
            end,
            newlines: 0,
        }
    }

    #[inline(always)]
    pub fn ends_line(self) -> bool {
        matches!(self.kind, TokenKind::Newline | TokenKind::EndOfFile)
    }
}

/// What comes after a stretch of live text that needs nothing.
pub(crate) enum Next {
    /// A name, with its first eight bytes as one number.
    Name(Token, u64),
    Other(Token),
    EndOfWindow,
}

/// A position in the window that stays the same when the window moves in memory.
///
/// In the file's own text it is the offset in the file. Text that is pushed back takes the places
/// just before the text that follows it, which may be negative.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(pub isize);

impl Place {
    #[inline(always)]
    pub fn offset(self) -> u32 {
        self.0 as u32
    }
}

/// Where a token or a call was, as a message would point at it.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    /// The text itself or, if a macro supplied it, the call in the file that it came from.
    pub extent: Extent,
    /// Its place, if a macro supplied it.
    pub in_replacement_at: Option<Place>,
}

impl From<Extent> for Spot {
    fn from(extent: Extent) -> Self {
        Self {
            extent,
            in_replacement_at: None,
        }
    }
}

/// A part of what stands for a token when the token is copied.
pub(crate) enum Part {
    /// A range of the window.
    Copied(usize, usize),
    /// Bytes that are nowhere in the source.
    Made(&'static [u8]),
}
