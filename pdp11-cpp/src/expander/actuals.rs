//! Reads the actuals of a call.

use std::ops::Range;

use crate::buffer::Buffer;
use crate::events::Events;
use crate::lexer::{Front, Lexer, Part, Token, TokenKind};
use crate::macros::{SHORT, Use};
use crate::scan::Scan;

pub(crate) struct Actuals {
    /// After some padding, each actual with the `,` or `)` that ends it.
    text: Buffer,
    /// Where each actual starts in `text`, and where a further one would.
    starts: Vec<u32>,
    /// How many parentheses are open inside the present actual.
    depth: usize,
    newlines: usize,
    /// How many newlines the replacement must have, where the dialect balances them.
    newlines_owed: usize,
}

/// Why reading actuals has stopped.
pub(crate) enum Pause {
    /// The call's `)` has been consumed.
    Closed,
    /// This token is next, and the caller has to say what becomes of it.
    Before(Token),
    EndOfWindow,
}

impl Actuals {
    pub(super) fn new() -> Self {
        let mut text = Buffer::default();
        text.extend(&[0; SHORT]);
        Self {
            text,
            starts: vec![SHORT as u32],
            depth: 0,
            newlines: 0,
            newlines_owed: 0,
        }
    }

    /// Starts on a call whose `(` has just been consumed.
    #[inline(always)]
    pub fn begin(&mut self) {
        self.text.shorten_to(SHORT);
        self.starts.truncate(1);
        (self.depth, self.newlines, self.newlines_owed) = (0, 0, 0);
    }

    /// Reads on to the call's `)`, or to something that only the caller can deal with.
    #[inline(always)]
    pub fn read(
        &mut self,
        spans_lines: bool,
        scan: &mut impl Scan,
        lexer: &mut Lexer,
        events: &mut Events,
    ) -> Pause {
        let from = lexer.at();
        let (mut depth, mut is_closed) = (self.depth, false);
        let (starts, shift) = (&mut self.starts, (self.text.len() + 1).wrapping_sub(from));
        let next = loop {
            lexer.pass_actuals(
                scan,
                #[inline(always)]
                |mark, at| {
                    if mark == b'(' || depth > 0 {
                        depth = depth + (mark == b'(') as usize - (mark == b')') as usize;
                    } else {
                        starts.push(at.wrapping_add(shift) as u32);
                        is_closed = mark == b')';
                    }
                    !is_closed
                },
            );
            if is_closed {
                self.close(from, lexer, events);
                return Pause::Closed;
            }
            match lexer.peek_in_window(scan) {
                Some(token) if Self::is_plain(token, spans_lines) => {
                    self.newlines += token.newlines;
                    lexer.consume(token)
                }
                next => break next,
            }
        };
        self.depth = depth;
        self.copy(lexer, from, lexer.at(), events);
        match next {
            Some(token) => Pause::Before(token),
            None => Pause::EndOfWindow,
        }
    }

    /// Whether a token becomes part of an actual just as it is spelled.
    #[inline(always)]
    fn is_plain(token: Token, spans_lines: bool) -> bool {
        match token.kind {
            TokenKind::Comment => false,
            TokenKind::Newline => spans_lines,
            _ => token.newlines == 0,
        }
    }

    /// Consumes the call's `)`, and takes in the text since `from`.
    #[inline(always)]
    fn close(&mut self, from: usize, lexer: &mut Lexer, events: &mut Events) {
        lexer.step_over_mark();
        self.copy(lexer, from, lexer.at(), events);
        if self.newlines > 0 && lexer.rules.balances_newlines {
            self.newlines_owed = self.newlines;
            lexer.uncount(self.newlines);
        }
        events.actuals_read(&self.starts);
    }

    /// Consumes the token that reading stopped before. It becomes part of the actual if `is_kept`.
    #[inline(always)]
    pub fn take(&mut self, token: Token, is_kept: bool, lexer: &mut Lexer, events: &mut Events) {
        lexer.consume(token);
        self.newlines += token.newlines;
        if is_kept {
            self.copy_token(token, lexer, events);
        }
    }

    #[inline(never)]
    fn copy_token(&mut self, token: Token, lexer: &Lexer, events: &mut Events) {
        lexer.copy_token(token, |part| match part {
            Part::Copied(start, end) => self.copy(lexer, start, end, events),
            Part::Made(bytes) => {
                self.text.extend(bytes);
                events.gathered_made_text(bytes.len());
            }
        });
    }

    #[inline(always)]
    fn copy(&mut self, lexer: &Lexer, start: usize, end: usize, events: &mut Events) {
        self.text.append(lexer.bytes(), start, end);
        events.gathered(lexer.place(start), end - start);
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The length of all the actuals, with their commas.
    #[inline(always)]
    pub fn length(&self) -> usize {
        self.text.len() - SHORT
    }

    #[inline(always)]
    pub(super) fn newlines_owed(&self) -> usize {
        self.newlines_owed
    }

    #[inline(always)]
    pub(super) fn view(&self) -> View<'_> {
        View {
            text: self.text.padded(),
            starts: self.starts.as_slice(),
        }
    }

    /// All that was read.
    pub(super) fn text(&self) -> &[u8] {
        &self.text.text()[SHORT..]
    }

    /// Where an actual is in [`text`](Self::text).
    pub(super) fn range(&self, formal: usize) -> Range<usize> {
        let (start, end) = self.view().bounds(formal);
        start as usize - SHORT..end as usize - SHORT
    }

    /// How many bytes the actuals add to a body with these uses.
    #[cold]
    pub(super) fn length_in(&self, uses: &[Use]) -> u64 {
        uses.iter()
            .map(|one| self.range(one.formal as usize).len() as u64)
            .sum()
    }
}

/// The actuals that have been read, in a form that stays in registers while they are substituted.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    text: &'a [u8],
    starts: &'a [u32],
}

impl View<'_> {
    /// Where an actual is in `text`. Missing actuals are empty.
    #[inline(always)]
    fn bounds(self, formal: usize) -> (u32, u32) {
        if formal + 1 < self.starts.len() {
            (self.starts[formal], self.starts[formal + 1] - 1)
        } else {
            (SHORT as u32, SHORT as u32)
        }
    }

    #[inline(always)]
    pub fn put(self, formal: usize, front: &mut Front) {
        let (start, end) = self.bounds(formal);
        front.put(self.text, start, end);
    }
}
