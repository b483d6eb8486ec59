//! Gathers the preprocessed text, and passes it on in large writes.

use std::io::{self, Write};

use crate::buffer::Buffer;
use crate::events::Events;
use crate::lexer::{Lexer, Part, Token};
use crate::source_map::PlainOutput;

/// Writes start small, as a short run spends more on touching new memory than on a second write.
const FIRST_WRITE: usize = 12 << 10;
const LARGEST_WRITE: usize = 64 << 10;

/// This much of the text stays in view after it has been passed on.
const HISTORY: usize = 256;

pub(crate) struct Output<'w> {
    /// The text from the offset `start` on.
    text: Buffer,
    start: usize,
    /// How much of `text` has been passed on.
    passed: usize,
    writer: &'w mut dyn Write,
    worth_a_write: usize,
}

impl<'w> Output<'w> {
    pub fn new(writer: &'w mut dyn Write) -> Self {
        Self {
            text: Buffer::with_capacity(2 * FIRST_WRITE),
            start: 0,
            passed: 0,
            writer,
            worth_a_write: FIRST_WRITE,
        }
    }

    /// How many bytes there have been in all.
    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.start + self.text.len()
    }

    /// The text from an offset on, if it is still held.
    pub fn since(&self, offset: usize) -> Option<&[u8]> {
        self.text.text().get(offset.checked_sub(self.start)?..)
    }

    #[inline(always)]
    pub fn held(&self) -> PlainOutput<'_> {
        PlainOutput {
            bytes: self.text.padded(),
            start: self.start,
        }
    }

    /// The last bytes, as far back as they are always held.
    pub fn recent(&self) -> &[u8] {
        &self.text.text()[self.text.len().saturating_sub(HISTORY)..]
    }

    /// Appends a range of a text. The caller has to tell any listeners.
    #[inline(always)]
    pub fn append(&mut self, text: &[u8], start: usize, end: usize) {
        self.text.append(text, start, end);
    }

    /// Appends a range of the lexer's window.
    #[inline(always)]
    pub fn copy(&mut self, lexer: &Lexer, start: usize, end: usize, events: &mut Events) {
        self.text.append(lexer.bytes(), start, end);
        events.wrote(lexer.place(start), end - start);
    }

    #[inline(never)]
    pub fn copy_token(&mut self, lexer: &Lexer, token: Token, events: &mut Events) {
        lexer.copy_token(token, |part| match part {
            Part::Copied(start, end) => self.copy(lexer, start, end, events),
            Part::Made(bytes) => self.generate(bytes, events),
        });
    }

    /// Appends the newlines of a token, and nothing else of it.
    #[inline(always)]
    pub fn copy_newlines(&mut self, lexer: &Lexer, token: Token, events: &mut Events) {
        if token.newlines > 0 {
            let mut left = token.newlines;
            while left > 0 {
                let count = left.min(16);
                self.text.fill(|room| {
                    *room = [b'\n'; 16];
                    count
                });
                left -= count;
            }
            events.wrote_newlines(
                lexer.place(token.start),
                lexer.spelling(token),
                token.newlines,
            );
        }
    }

    /// Appends bytes that are nowhere in the source.
    pub fn generate(&mut self, bytes: &[u8], events: &mut Events) {
        self.text.extend(bytes);
        events.generated(bytes.len());
    }

    pub fn marker(&mut self, line: usize, file: &[u8], events: &mut Events) {
        let before = self.text.len();
        self.text.fill(|room: &mut [u8; 32]| {
            let mut digits = itoa::Buffer::new();
            let digits = digits.format(line).as_bytes();
            room[..2].copy_from_slice(b"# ");
            room[2..][..digits.len()].copy_from_slice(digits);
            room[2 + digits.len()..][..2].copy_from_slice(b" \"");
            digits.len() + 4
        });
        self.text.extend(file);
        self.text.push(b"\"\n");
        events.generated(self.text.len() - before);
    }

    pub fn drop_last_newline(&mut self) {
        if self.text.text().ends_with(b"\n") {
            self.text.shorten_to(self.text.len() - 1);
        }
    }

    #[inline(always)]
    pub fn is_worth_a_write(&self) -> bool {
        self.text.len() >= self.worth_a_write
    }

    /// Has `write` pass on the text up to the offset `end`.
    pub fn pass_on(
        &mut self,
        end: usize,
        write: impl FnOnce(PlainOutput, &mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let bytes = &self.text.text()[self.passed..end - self.start];
        write(
            PlainOutput {
                bytes,
                start: self.start + self.passed,
            },
            self.writer,
        )?;
        let spent = self.text.len().saturating_sub(HISTORY);
        self.text.remove_start(spent);
        self.start += spent;
        self.passed = end - self.start;
        self.worth_a_write = (end / 4).clamp(FIRST_WRITE, LARGEST_WRITE);
        Ok(())
    }
}
