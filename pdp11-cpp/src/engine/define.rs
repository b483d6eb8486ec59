//! `#define`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Engine;
use super::report::Blame;
use super::token::{Kind, Token, copy_token};
use crate::Problem;
use crate::bytes::quoted;
use crate::macros::{self, Held, Macro, Mark, Marked};

/// The place of each formal, by name. Of two with one name, the last counts.
type Formals<'a> = FxHashMap<&'a [u8], u32>;

impl Engine<'_> {
    /// Reads a definition from its name on, and gives the last token that it read.
    pub(super) fn define(&mut self) -> Token {
        let mut name = self.definition_token();
        while matches!(name.kind, Kind::Blank | Kind::Comment) {
            name = self.definition_token();
        }
        if !matches!(name.kind, Kind::Name) {
            return self.reject(Problem::IllegalMacroName, name);
        }
        let mut last = self.definition_token();
        let mut kind = macros::Kind::Object;
        if self.first_byte(last) == b'(' {
            match self.formals(name) {
                Ok(formals) => kind = macros::Kind::Function { formals },
                Err(last) => return last,
            }
        } else if matches!(
            last.kind,
            Kind::Other | Kind::Quote | Kind::Name | Kind::Number
        ) {
            self.lint(
                Problem::DroppedToken(quoted(self.spelling(last))),
                self.blame_token(last),
            );
        }

        self.scratch.clear();
        let mut marks = Vec::new();
        if !last.ends_line() {
            let mut formals = Formals::default();
            if let macros::Kind::Function { formals: names } = &kind {
                formals.extend(names.iter().map(|name| &**name).zip(0..));
            }
            last = self.body(&formals, &mut marks);
        }
        let significant = self.rules.significant_bytes;
        let mut definition =
            Macro::new(self.spelling(name), significant, kind, &self.scratch.bytes);
        definition.marks = marks.into();
        definition.site = Some(self.input.extent(name.start, name.end));
        definition.spelling = self
            .scratch
            .origins
            .as_ref()
            .map(|runs| runs.to_body().into());
        self.install(name, definition);
        last
    }

    fn install(&mut self, name: Token, definition: Macro) {
        if let Some(id) = self.look_up(name) {
            let earlier = self.macros.get(id);
            let is_computed = earlier.is_computed();
            if !earlier.expands_like(&definition) {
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
        let definition = Held::Own(Rc::new(definition));
        self.recorder.defined(&definition);
        self.macros.define(definition);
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

    /// Gives the token at fault if there is one.
    fn formals(&mut self, name: Token) -> Result<Box<[Box<[u8]>]>, Token> {
        let mut formals = Vec::new();
        loop {
            let token = self.definition_token();
            let problem = match (token.kind, self.spelling(token)) {
                (Kind::Name, formal) => {
                    formals.push(formal.into());
                    continue;
                }
                (Kind::Blank | Kind::Comment, _) | (_, b",") => continue,
                (_, b")") => return Ok(formals.into()),
                _ if token.ends_line() => Problem::UnclosedFormals(quoted(self.spelling(name))),
                (_, other) => Problem::BadFormal(quoted(other)),
            };
            return Err(self.reject(problem, token));
        }
    }

    /// Reads the rest of the line into `scratch`, and gives the token that ends it.
    fn body(&mut self, formals: &Formals, marks: &mut Vec<Marked>) -> Token {
        // Where the last token ended, unless it was a blank, which nothing can join with.
        let mut joinable_end = None;
        let mut hash_was_seen = false;
        loop {
            let token = self.definition_token();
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
                Kind::Blank => joinable_end = None,
                _ => {
                    if joinable_end
                        .replace(token.end)
                        .is_some_and(|end| end != token.start)
                    {
                        self.mark(marks, Mark::Joint);
                    }
                }
            }
            match token.kind {
                Kind::Name if !formals.is_empty() => {
                    if let Some(&formal) = formals.get(self.spelling(token)) {
                        self.mark(marks, Mark::Formal(formal));
                        continue;
                    }
                }
                Kind::Quote if !formals.is_empty() => {
                    self.quote_with_formals(token, formals, marks);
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

    fn mark(&self, marks: &mut Vec<Marked>, mark: Mark) {
        let at = self.scratch.len() as u32;
        marks.push(Marked { at, mark });
    }

    fn quote_with_formals(&mut self, quote: Token, formals: &Formals, marks: &mut Vec<Marked>) {
        let (mut rest, mut at) = (quote, quote.start);
        while at < quote.end {
            let text = self.input.window.bytes();
            let end = self.name_bytes.name_end(text, at);
            if let Some(&formal) = formals.get(&text[at..end]) {
                copy_token(
                    &mut self.scratch,
                    &self.input,
                    Token { end: at, ..rest },
                    self.rules,
                );
                self.mark(marks, Mark::Formal(formal));
                self.lint(
                    Problem::FormalInQuotes(quoted(&text[at..end])),
                    self.blame(at, end),
                );
                rest.start = end;
            }
            at = end + 1;
        }
        copy_token(&mut self.scratch, &self.input, rest, self.rules);
    }
}
