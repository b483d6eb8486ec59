//! `#define`.

use super::Engine;
use super::body::Head;
use super::report::Blame;
use super::token::{Kind, Token};
use crate::Problem;
use crate::bytes::quoted;
use crate::macros::{self, Draft, Macro};
use crate::source_map::SpelledName;

impl<'s> Engine<'s> {
    /// Reads a definition from its name on, and gives the last token that it read.
    pub(super) fn define(&mut self) -> Token {
        self.skip_blanks();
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
    pub(super) fn definition_token(&mut self) -> Token {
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
}
