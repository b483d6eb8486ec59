//! Reads the actuals of a call.

use std::ops::Range;

use crate::bytes::append_range;
use crate::events::Events;
use crate::lexer::{Front, Lexer, Part, Token, TokenKind};
use crate::macros::{SHORT, Use};
use crate::scan::Scan;

pub(crate) struct Actuals {
    /// After some padding, each actual with the `,` or `)` that ends it.
    text: Vec<u8>,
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
        Self {
            text: vec![0; SHORT],
            starts: vec![SHORT as u32],
            depth: 0,
            newlines: 0,
            newlines_owed: 0,
        }
    }

    /// Starts on a call whose `(` has just been consumed.
    #[inline(always)]
    pub fn begin(&mut self) {
        self.text.truncate(SHORT);
        self.starts.truncate(1);
        (self.depth, self.newlines) = (0, 0);
    }

    /// Reads on to the call's `)`, or to something that only the caller can deal with.
    #[inline(always)]
    pub fn read(&mut self, scan: &mut impl Scan, lexer: &mut Lexer, events: &mut Events) -> Pause {
        let from = lexer.at();
        let (mut depth, mut is_closed) = (self.depth, false);
        let (starts, shift) = (&mut self.starts, (self.text.len() + 1).wrapping_sub(from));
        let pause = loop {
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
                lexer.step_over_mark();
                break Pause::Closed;
            }
            match lexer.peek_in_window(scan) {
                None => break Pause::EndOfWindow,
                Some(token) if token.newlines == 0 && !matches!(token.kind, TokenKind::Comment) => {
                    lexer.consume(token)
                }
                Some(token) => break Pause::Before(token),
            }
        };
        self.depth = depth;
        self.copy(lexer, from, lexer.at(), events);
        if is_closed {
            self.newlines_owed = if lexer.rules.balances_newlines {
                self.newlines
            } else {
                0
            };
            lexer.uncount(self.newlines_owed);
            events.actuals_read(&self.starts);
        }
        pause
    }

    /// Consumes the token that reading stopped before. It becomes part of the actual if `is_kept`.
    pub fn take(&mut self, token: Token, is_kept: bool, lexer: &mut Lexer, events: &mut Events) {
        lexer.consume(token);
        self.newlines += token.newlines;
        if is_kept {
            lexer.copy_token(token, |part| match part {
                Part::Copied(start, end) => self.copy(lexer, start, end, events),
                Part::Made(bytes) => {
                    self.text.extend_from_slice(bytes);
                    events.gathered_made_text(bytes.len());
                }
            });
        }
    }

    #[inline(always)]
    fn copy(&mut self, lexer: &Lexer, start: usize, end: usize, events: &mut Events) {
        append_range(&mut self.text, lexer.bytes(), start, end);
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

    /// Where an actual is in `text`. Missing actuals are empty.
    #[inline(always)]
    fn bounds(&self, formal: usize) -> (usize, usize) {
        match self.starts.as_slice() {
            starts if formal + 1 < starts.len() => {
                (starts[formal] as usize, starts[formal + 1] as usize - 1)
            }
            _ => (SHORT, SHORT),
        }
    }

    #[inline(always)]
    pub(super) fn put(&self, formal: usize, front: &mut Front) {
        let (start, end) = self.bounds(formal);
        front.put(&self.text.as_slice()[..end], end - start);
    }

    /// All that was read.
    pub(super) fn text(&self) -> &[u8] {
        &self.text[SHORT..]
    }

    /// Where an actual is in [`text`](Self::text).
    pub(super) fn range(&self, formal: usize) -> Range<usize> {
        let (start, end) = self.bounds(formal);
        start - SHORT..end - SHORT
    }

    /// How many bytes the actuals add to a body with these uses.
    #[inline(never)]
    pub(super) fn length_in(&self, uses: &[Use]) -> u64 {
        uses.iter()
            .map(|one| self.range(one.formal as usize).len() as u64)
            .sum()
    }
}
