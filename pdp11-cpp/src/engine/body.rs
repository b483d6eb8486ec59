//! A macro's body: what is kept of it, and where its formals are.

use rustc_hash::FxHashMap;

use super::Engine;
use super::copy::copy_token;
use super::token::{Kind, Token};
use crate::Problem;
use crate::bytes::quoted;
use crate::macros::{Mark, Marked};
use crate::scan::class::is_blank;

/// What reading a body needs to know.
pub(super) struct Head<'a> {
    /// The place of each formal, by name. Of two with one name, the last counts.
    pub formals: Option<FxHashMap<&'a [u8], u32>>,
    /// In `scratch`.
    pub body_start: usize,
}

impl Head<'_> {
    #[inline(always)]
    fn formal(&self, name: &[u8]) -> Option<Mark> {
        Some(Mark::Formal(*self.formals.as_ref()?.get(name)?))
    }
}

impl Engine<'_> {
    /// Reads the rest of the line into `scratch`, and gives the token that ends it.
    pub(super) fn body(&mut self, head: &Head) -> Token {
        // Where the last token ended, unless it was a blank, which nothing can join with.
        let mut joinable_end = None;
        let mut hash_was_seen = false;
        let needs_each_token = head.formals.is_some() || self.options.extra_warnings;
        loop {
            let token = if needs_each_token {
                self.definition_token()
            } else {
                self.plain_run()
            };
            match token.kind {
                Kind::Newline | Kind::EndOfFile => return token,
                Kind::Continuation => {
                    if self.rules.body_continuation_writes_newline {
                        self.output
                            .text
                            .copy_input(&self.input, token.start + 1, token.end);
                    }
                    continue;
                }
                _ => {}
            }
            let text = self.input.window.bytes();
            let is_joint = matches!(joinable_end, Some(end) if end != token.start)
                && !is_blank(text[token.start]);
            joinable_end = if is_blank(text[token.end - 1]) {
                None
            } else {
                Some(token.end)
            };
            if is_joint {
                self.mark(head, Mark::Joint);
            }
            match token.kind {
                Kind::Name if head.formals.is_some() => {
                    if let Some(formal) = head.formal(self.spelling(token)) {
                        self.mark(head, formal);
                        continue;
                    }
                }
                Kind::Quote if head.formals.is_some() => {
                    self.quote_with_formals(token, head);
                    continue;
                }
                Kind::Other if self.first_byte(token) == b'#' && !hash_was_seen => {
                    hash_was_seen = true;
                    self.lint(Problem::HashInBody, self.blame_token(token));
                }
                _ => {}
            }
            copy_token(&mut self.scratch, &self.input, token, self.rules);
        }
    }

    /// All the tokens up to the next that a rule of definitions concerns, as one; or else that one.
    #[inline]
    fn plain_run(&mut self) -> Token {
        let start = self.input.window.at;
        self.skip_plain_tokens();
        match self.input.window.at {
            end if end == start => self.definition_token(),
            end => Token {
                kind: Kind::Other,
                start,
                end,
                newlines: 0,
            },
        }
    }

    fn mark(&mut self, head: &Head, mark: Mark) {
        let at = (self.scratch.len() - head.body_start) as u32;
        self.marks.push(Marked { at, mark });
    }

    fn quote_with_formals(&mut self, quote: Token, head: &Head) {
        let (mut rest, mut at) = (quote, quote.start);
        while at < quote.end {
            let text = self.input.window.bytes();
            let end = self.name_bytes.name_end(text, at);
            if let Some(formal) = head.formal(&text[at..end]) {
                let problem = Problem::FormalInQuotes(quoted(&text[at..end]));
                copy_token(
                    &mut self.scratch,
                    &self.input,
                    Token { end: at, ..rest },
                    self.rules,
                );
                self.mark(head, formal);
                self.lint(problem, self.blame(at, end));
                rest.start = end;
            }
            at = end + 1;
        }
        copy_token(&mut self.scratch, &self.input, rest, self.rules);
    }
}
