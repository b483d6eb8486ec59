//! `#define`.

use rustc_hash::FxHashMap;

use super::Engine;
use super::report::Blame;
use super::token::{Kind, Token, copy_token};
use crate::Problem;
use crate::bytes::quoted;
use crate::macros::{self, Draft, Macro, Mark, Marked};
use crate::scan::class::is_blank;
use crate::source_map::SpelledName;

/// What reading a body needs to know.
struct Head<'a> {
    /// The place of each formal, by name. Of two with one name, the last counts.
    formals: Option<FxHashMap<&'a [u8], u32>>,
    body_start: usize,
}

impl Head<'_> {
    #[inline(always)]
    fn formal(&self, name: &[u8]) -> Option<Mark> {
        Some(Mark::Formal(*self.formals.as_ref()?.get(name)?))
    }
}

impl<'s> Engine<'s> {
    /// Reads a definition from its name on, and gives the last token that it read.
    pub(super) fn define(&mut self) -> Token {
        let mut name = self.definition_token();
        while matches!(name.kind, Kind::Blank | Kind::Comment) {
            name = self.definition_token();
        }
        if !matches!(name.kind, Kind::Name) {
            return self.reject(Problem::IllegalMacroName, name);
        }
        self.scratch.clear();
        self.marks.clear();
        self.scratch.copy_input(&self.input, name.start, name.end);
        let name_length = self.scratch.len();

        let mut last = self.definition_token();
        let (mut kind, mut formals) = (macros::Kind::Object, None);
        if self.first_byte(last) == b'(' {
            match self.formals(name) {
                Ok(count) => kind = macros::Kind::Function { formals: count },
                Err(last) => return last,
            }
            let list = self
                .arena
                .alloc_slice_copy(&self.scratch.bytes[name_length..]);
            let names = list.split(|&byte| byte == b',').zip(0..);
            formals = Some(names.filter(|(name, _)| !name.is_empty()).collect());
        } else if matches!(
            last.kind,
            Kind::Other | Kind::Quote | Kind::Name | Kind::Number
        ) {
            self.lint(
                Problem::DroppedToken(quoted(self.spelling(last))),
                self.blame_token(last),
            );
        }
        let body_start = self.scratch.len();
        if !last.ends_line() {
            last = self.body(&Head {
                formals,
                body_start,
            });
        }
        let draft = Draft {
            text: &self.scratch.bytes,
            marks: &self.marks,
            name_length,
            body_start,
            kind,
            site: Some(self.input.extent(name.start, name.end)),
        };
        self.install(name, draft.keep(self.arena, self.rules.significant_bytes));
        last
    }

    fn install(&mut self, name: Token, definition: &'s Macro<'s>) {
        if let Some(id) = self.look_up(name) {
            let earlier = self.macros.get(id);
            let is_computed = earlier.is_computed();
            if !earlier.expands_like(definition) {
                let blame = Blame {
                    earlier_definition: earlier.site,
                    ..self.blame_token(name)
                };
                self.warning(Problem::Redefined(quoted(self.spelling(name))), blame);
            }
            if is_computed {
                return;
            }
        }
        self.recorder.defined(definition);
        let id = self.macros.define(definition);
        if let (Some(trace), Some(origins)) = (&mut self.trace, &self.scratch.origins) {
            let start = self.scratch.len() - definition.body().len();
            let name = SpelledName::new(&self.input, name.start, name.end);
            trace.define(id, definition, Some(name), origins.body(start));
        }
    }

    /// The next token. Comments are removed even with `-C`, in most dialects.
    #[inline(always)]
    fn definition_token(&mut self) -> Token {
        loop {
            let token = self.next_token();
            if !matches!(token.kind, Kind::Comment)
                || (self.options.keep_comments && self.rules.keeps_comments_in_bodies)
            {
                return token;
            }
            self.remove_comment(token);
        }
    }

    /// Reads the formals into `scratch`, and gives their number, or else the token at fault.
    fn formals(&mut self, name: Token) -> Result<u32, Token> {
        let mut count = 0;
        loop {
            let token = self.definition_token();
            let problem = match (token.kind, self.spelling(token)) {
                (Kind::Name, _) => {
                    self.scratch.copy_input(&self.input, token.start, token.end);
                    self.scratch.generate(b",");
                    count += 1;
                    continue;
                }
                (Kind::Blank | Kind::Comment, _) | (_, b",") => continue,
                (_, b")") => return Ok(count),
                _ if token.ends_line() => Problem::UnclosedFormals(quoted(self.spelling(name))),
                (_, other) => Problem::BadFormal(quoted(other)),
            };
            return Err(self.reject(problem, token));
        }
    }

    /// Reads the rest of the line into `scratch`, and gives the token that ends it.
    fn body(&mut self, head: &Head) -> Token {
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
