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
    /// Where each actual starts after the padding, and where a further one would.
    starts: Vec<u32>,
    /// It holds only while reading is paused.
    counts: Counts,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    /// How many parentheses are open inside the present actual.
    depth: usize,
    newlines: usize,
}

/// Why reading actuals has stopped.
#[derive(Clone, Copy)]
pub(crate) enum Pause {
    /// The call's `)` has been consumed. Where the dialect balances newlines, the replacement must
    /// have so many.
    Closed {
        newlines_owed: usize,
    },
    /// This token is next, and the caller has to say what becomes of it.
    Before(Token),
    EndOfWindow,
}

impl Actuals {
    pub(super) fn new() -> Self {
        Self {
            text: Buffer::default(),
            starts: vec![0],
            counts: Counts::default(),
        }
    }

    /// Starts on a call whose `(` has just been consumed.
    ///
    /// It reads to the call's `)`, or to something that only the caller can deal with.
    #[inline(always)]
    pub fn begin(&mut self, spans_lines: bool, scan: impl Scan, lexer: &mut Lexer) -> Pause {
        let (from, mut counts) = (lexer.at(), Counts::default());
        self.starts.truncate(1);
        let pause = self.pass(from, &mut counts, spans_lines, scan, lexer);
        // The spent bytes before the actuals serve as their padding.
        self.text.set(lexer.bytes(), from - SHORT, lexer.at());
        if !matches!(pause, Pause::Closed { .. }) {
            self.counts = counts;
        }
        pause
    }

    /// Goes on after a pause.
    #[inline(always)]
    pub fn read_on(
        &mut self,
        spans_lines: bool,
        scan: impl Scan,
        lexer: &mut Lexer,
        events: &mut Events,
    ) -> Pause {
        let (from, mut counts) = (lexer.at(), self.counts);
        let origin = from.wrapping_sub(self.length());
        let pause = self.pass(origin, &mut counts, spans_lines, scan, lexer);
        self.counts = counts;
        self.copy(lexer, from, lexer.at(), events);
        pause
    }

    /// Consumes text up to the next pause, and notes where its actuals start. `origin` is the
    /// index in the window at which the first actual would start.
    #[inline(always)]
    fn pass(
        &mut self,
        origin: usize,
        counts: &mut Counts,
        spans_lines: bool,
        scan: impl Scan,
        lexer: &mut Lexer,
    ) -> Pause {
        let Counts { depth, newlines } = counts;
        loop {
            let is_closed = lexer.pass_actuals(
                scan,
                #[inline(always)]
                |mark, at| {
                    if mark == b'(' || *depth > 0 {
                        *depth = *depth + (mark == b'(') as usize - (mark == b')') as usize;
                        return true;
                    }
                    self.starts.push((at + 1).wrapping_sub(origin) as u32);
                    mark == b','
                },
            );
            if is_closed {
                let mut newlines_owed = 0;
                if *newlines > 0 && lexer.rules.balances_newlines {
                    newlines_owed = *newlines;
                    lexer.uncount(newlines_owed);
                }
                return Pause::Closed { newlines_owed };
            }
            match lexer.peek_in_window(scan) {
                Some(token) if Self::is_plain(token, spans_lines) => {
                    *newlines += token.newlines;
                    lexer.consume(token)
                }
                Some(token) => return Pause::Before(token),
                None => return Pause::EndOfWindow,
            }
        }
    }

    /// Whether a token becomes part of an actual just as it is spelled.
    #[inline(always)]
    fn is_plain(token: Token, spans_lines: bool) -> bool {
        match token.kind {
            TokenKind::Comment => false,
            TokenKind::Newline => spans_lines,
            TokenKind::Continuation => true,
            _ => token.newlines == 0,
        }
    }

    /// Consumes the token that reading stopped before. It becomes part of the actual if `is_kept`.
    #[inline(always)]
    pub fn take(&mut self, token: Token, is_kept: bool, lexer: &mut Lexer, events: &mut Events) {
        lexer.consume(token);
        self.counts.newlines += token.newlines;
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
        if end > start {
            self.text.append(lexer.bytes(), start, end);
            events.gathered(lexer.place(start), end - start);
        }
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

    /// Where each actual but the first starts.
    #[inline(always)]
    pub fn splits(&self) -> &[u32] {
        &self.starts[1..self.starts.len() - 1]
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
        start as usize..end as usize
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
    /// Where an actual is after the padding. Missing actuals are empty.
    #[inline(always)]
    fn bounds(self, formal: usize) -> (u32, u32) {
        if formal + 1 < self.starts.len() {
            (self.starts[formal], self.starts[formal + 1] - 1)
        } else {
            (0, 0)
        }
    }

    #[inline(always)]
    pub fn put(self, formal: usize, front: &mut Front) {
        let (start, end) = self.bounds(formal);
        front.put(self.text, start, end);
    }
}
