//! Reads the tokens of one file, and of the replacements that are pushed back in front of it.
//!
//! The lexer owns the position in the text and the line counter. Nothing else assigns them.

mod copy;
mod reading;
mod token;
mod window;

pub(crate) use token::{Next, Part, Place, Spot, Token, TokenKind};
pub(crate) use window::Front;

use std::ops::Range;

use crate::dialect::Rules;
use crate::macros::Name;
use crate::scan::class::NameBytes;
use crate::scan::{Scanner, first_eight};
use crate::source::{Extent, Feed, FileId};
use window::Window;

pub(crate) struct Lexer<'s> {
    pub rules: &'static Rules,
    pub scanner: Scanner,
    name_bytes: NameBytes,
    file: FileId,
    feed: Feed<'s>,
    window: Window,
    /// The counter of markers and `__LINE__`, which drifts from the true line.
    line: usize,
    /// The call in the file that all the text now pushed back came from.
    root_call: Extent,
    /// The start of a comment that the file ends in.
    open_comment: Option<Spot>,
}

impl<'s> Lexer<'s> {
    pub fn new(file: FileId, feed: Feed<'s>, rules: &'static Rules, scanner: Scanner) -> Self {
        Self::starting_at(0, file, feed, rules, scanner)
    }

    /// A lexer for a part of a file. The feed's first byte is at `offset` in it.
    pub fn starting_at(
        offset: usize,
        file: FileId,
        feed: Feed<'s>,
        rules: &'static Rules,
        scanner: Scanner,
    ) -> Self {
        Self {
            rules,
            scanner,
            name_bytes: NameBytes::new(rules.dollar_in_names),
            file,
            feed,
            window: Window::new(offset),
            line: 1,
            root_call: Extent {
                file,
                start: 0,
                end: 0,
            },
            open_comment: None,
        }
    }

    pub fn file(&self) -> FileId {
        self.file
    }

    pub fn feed(&mut self) -> &mut Feed<'s> {
        &mut self.feed
    }

    pub fn line(&self) -> usize {
        self.line
    }

    /// Counts newlines a second time, as the original does in a few places.
    pub fn count_again(&mut self, newlines: usize) {
        self.line += newlines;
    }

    /// Takes back the count of newlines that will be scanned again.
    pub fn uncount(&mut self, newlines: usize) {
        self.line = self.line.saturating_sub(newlines);
    }

    /// The window's bytes, which tokens index. The sentinel follows the text.
    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        self.window.bytes()
    }

    /// The index of the next byte to be read.
    #[inline(always)]
    pub fn at(&self) -> usize {
        self.window.at
    }

    /// The next byte. At the end of the window it is the sentinel's `#`.
    #[inline(always)]
    pub fn next_byte(&self) -> u8 {
        self.window.bytes()[self.window.at]
    }

    /// Whether the file has more text. It may move the window, after which no token is valid.
    #[inline(always)]
    pub fn refill(&mut self) -> bool {
        self.window.at < self.window.end() || {
            self.window.discard();
            self.extend()
        }
    }

    /// Adds the next piece of the file to the window, if there is one. Tokens stay valid.
    #[inline(never)]
    fn extend(&mut self) -> bool {
        let piece = self.feed.next_piece();
        self.window.append(piece);
        !piece.is_empty()
    }

    #[inline(always)]
    pub fn spelling(&self, token: Token) -> &[u8] {
        &self.window.bytes()[token.start..token.end]
    }

    #[inline(always)]
    pub fn first_byte(&self, token: Token) -> u8 {
        self.window.bytes()[token.start]
    }

    /// What a `"` quote holds.
    pub fn double_quoted(&self, token: Token) -> Option<&[u8]> {
        let inside = self.spelling(token).strip_prefix(b"\"")?;
        Some(inside.strip_suffix(b"\"").unwrap_or(inside))
    }

    /// The first eight bytes of a name, as one number.
    #[inline(always)]
    pub fn head(&self, name: Token) -> u64 {
        first_eight(self.window.bytes(), name.start, name.end - name.start)
    }

    /// The bytes of a name that tell macros apart.
    #[inline(always)]
    pub fn name(&self, token: Token) -> Name<'_> {
        self.name_with_head(token.start..token.end, self.head(token))
    }

    /// The same, for a range of the window whose first eight bytes have been read already.
    #[inline(always)]
    pub fn name_with_head(&self, name: Range<usize>, head: u64) -> Name<'_> {
        let (length, most) = (name.end - name.start, self.rules.significant_bytes);
        let length = if length < most { length } else { most };
        Name::with_head(head, self.window.bytes(), name.start, length)
    }

    /// The end of the run of name bytes at `start`, which may be inside a quote.
    pub fn word_end(&self, start: usize) -> usize {
        self.name_bytes.name_end(self.window.bytes(), start)
    }

    #[inline(always)]
    pub fn place(&self, index: usize) -> Place {
        self.window.place(index)
    }

    #[inline(always)]
    pub fn is_pushed_back(&self, index: usize) -> bool {
        index < self.window.file_start()
    }

    /// Where a range of the window is.
    #[inline(always)]
    pub fn spot(&self, start: usize, end: usize) -> Spot {
        if self.is_pushed_back(start) {
            return Spot {
                extent: self.root_call,
                in_replacement_at: Some(self.place(start)),
            };
        }
        let (start, end) = (self.place(start).offset(), self.place(end).offset());
        Extent {
            file: self.file,
            start,
            end,
        }
        .into()
    }

    /// Where a token is. The end of a line has no width.
    pub fn spot_of(&self, token: Token) -> Spot {
        self.spot(
            token.start,
            if token.ends_line() {
                token.start
            } else {
                token.end
            },
        )
    }

    /// Lengthens a spot in the file's own text to take in all that has been read since.
    #[inline(always)]
    pub fn extend_spot(&self, spot: &mut Spot) {
        let end = self.read_in_file();
        if spot.in_replacement_at.is_none()
            && spot.extent.file == self.file
            && spot.extent.end < end
        {
            spot.extent.end = end;
        }
    }

    /// The offset up to which the file's own text has been read.
    #[inline(always)]
    fn read_in_file(&self) -> u32 {
        let (at, file_start) = (self.window.at, self.window.file_start());
        self.place(if at > file_start { at } else { file_start })
            .offset()
    }

    pub fn root_call(&self) -> Extent {
        self.root_call
    }

    /// Gives the start of the comment that the file ends in, once, if one has been read.
    #[inline(always)]
    pub fn take_open_comment(&mut self) -> Option<Spot> {
        self.open_comment.take()
    }

    /// Notes that a call has been read from `start` to `end`, and gives its place if a macro
    /// supplied its name. A call in the file's own text becomes the root call.
    #[inline(always)]
    pub fn begin_call(&mut self, start: usize, end: usize) -> Option<Place> {
        if self.is_pushed_back(start) {
            return Some(self.place(start));
        }
        self.root_call = self.spot(start, end).extent;
        None
    }

    /// Goes on with a call that began in a header which has ended.
    pub fn take_over_call(&mut self, root_call: Extent) {
        self.root_call = root_call;
    }

    /// Lengthens the root call to take in the `)` that has just been read.
    #[inline(always)]
    pub fn end_root_call(&mut self) {
        if self.root_call.file == self.file {
            self.root_call.end = self.read_in_file();
        }
    }

    /// Where the call is for which [`begin_call`](Self::begin_call) gave this.
    #[inline(always)]
    pub fn spot_of_call(&self, in_replacement_at: Option<Place>) -> Spot {
        Spot {
            extent: self.root_call,
            in_replacement_at,
        }
    }

    /// How many bytes can be pushed back.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.window.room()
    }

    /// Makes room to push back so many bytes. It may move the window, after which no token is valid.
    pub fn make_room(&mut self, length: usize) {
        self.window.make_room(length);
    }

    /// Has `write` put bytes in front of what remains, and gives how many it did.
    #[inline(always)]
    pub fn push_back(&mut self, write: impl FnOnce(&mut Front)) -> usize {
        self.window.push_back(write)
    }

    /// Goes on with the file's own text.
    pub fn drop_pushed_back(&mut self) {
        self.window.at = self.window.at.max(self.window.file_start());
    }
}
