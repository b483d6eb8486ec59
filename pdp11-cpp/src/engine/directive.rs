//! What all directives share, and the ones that need no more.

use super::expand::Context;
use super::token::{Kind, Token};
use super::{Engine, Flow};
use crate::Problem;
use crate::bytes::quoted;
use crate::dialect::Rules;
use crate::scan::class::is_blank;
use crate::source_map::Origin;

#[derive(Clone, Copy)]
pub(super) enum Directive {
    Define,
    Undef,
    Include,
    If,
    Ifdef,
    Ifndef,
    Else,
    Endif,
    Line,
    Elif,
    Error,
}

impl Directive {
    pub fn named(name: &[u8], rules: &Rules) -> Option<Self> {
        // The `#` counts as one of the significant bytes.
        Some(match &name[..name.len().min(rules.significant_bytes - 1)] {
            b"define" => Self::Define,
            b"undef" => Self::Undef,
            b"include" => Self::Include,
            b"if" => Self::If,
            b"ifdef" => Self::Ifdef,
            b"ifndef" => Self::Ifndef,
            b"else" => Self::Else,
            b"endif" => Self::Endif,
            b"line" => Self::Line,
            b"elif" => Self::Elif,
            b"error" => Self::Error,
            _ => return None,
        })
    }
}

impl Engine<'_> {
    /// Carries out the directive whose `#` is next, and consumes its line.
    pub(super) fn directive(&mut self) -> Flow {
        self.findings.begin_directive();
        let outcome = self.dispatch();
        self.findings.end_directive();
        outcome
    }

    fn dispatch(&mut self) -> Flow {
        let hash = self.input.window.at;
        self.input.window.at += 1;
        let mut name = self.operand();
        if !self.conditionals.is_live() {
            self.skipped_directive(name);
            return Ok(());
        }
        let hash_origin = match self.trace {
            Some(_) => self.input.origin(hash).0,
            None => Origin::GENERATED,
        };
        if matches!(name.kind, Kind::Number) {
            return self.old_marker(hash, hash_origin, name);
        }
        while self.expand(name, Context::Operands)? {
            name = self.operand();
        }
        let last = match Directive::named(self.spelling(name), self.rules) {
            Some(Directive::Include) => return self.include(),
            Some(Directive::Define) => self.define(),
            Some(Directive::Undef) => self.undef(),
            Some(Directive::If) => self.if_expression(name)?,
            Some(Directive::Ifdef) => self.if_defined(name, true),
            Some(Directive::Ifndef) => self.if_defined(name, false),
            Some(Directive::Else) => self.else_directive(name),
            Some(Directive::Endif) => self.endif(name),
            Some(Directive::Line) => self.line(hash_origin, name)?,
            Some(Directive::Elif) => self.reject(Problem::Elif, name),
            Some(Directive::Error) => self.error_directive(name),
            None if name.ends_line() => name,
            None => self.reject(Problem::UnknownDirective(quoted(self.spelling(name))), name),
        };
        self.end_directive(last);
        Ok(())
    }

    fn skipped_directive(&mut self, name: Token) {
        match Directive::named(self.spelling(name), self.rules) {
            Some(Directive::If | Directive::Ifdef | Directive::Ifndef) => {
                self.conditionals
                    .open(self.input.extent(name.start, name.end), true);
            }
            Some(Directive::Else) => _ = self.else_directive(name),
            Some(Directive::Endif) => _ = self.endif(name),
            Some(Directive::Elif) if self.conditionals.innermost_began_skipping() => {
                self.reject(Problem::Elif, name);
            }
            _ => {}
        }
        self.end_directive(name);
    }

    /// Reports an error at a token, and hands the token back.
    pub(super) fn reject(&mut self, problem: Problem, token: Token) -> Token {
        self.error(problem, self.blame_token(token));
        token
    }

    /// The next token that is not a blank or a comment.
    #[inline]
    pub(super) fn operand(&mut self) -> Token {
        loop {
            self.skip_blanks();
            let token = self.next_token();
            match token.kind {
                Kind::Blank => {}
                Kind::Comment => self.ignore_comment(token),
                _ => return token,
            }
        }
    }

    /// Ignores what follows `last` on its line, and leaves the newline if text is live.
    pub(super) fn end_directive(&mut self, mut last: Token) {
        while !last.ends_line() {
            self.skip_plain_tokens();
            last = self.next_token();
            if matches!(last.kind, Kind::Comment) {
                self.ignore_comment(last);
            }
        }
        if self.conditionals.is_live() {
            self.output
                .text
                .copy_input(&self.input, last.start, last.end);
        }
    }

    fn undef(&mut self) -> Token {
        let name = self.operand();
        if let Some(id) = self.look_up_token(name) {
            self.undefine(id);
        }
        name
    }

    /// `# 12 "file"`, which is read as `#line` so that output can be read again.
    fn old_marker(&mut self, hash: usize, hash_origin: Origin, number: Token) -> Flow {
        let before = self.input.window.bytes()[hash..number.start].iter().rev();
        self.input.window.at = number.start - before.take_while(|&&byte| is_blank(byte)).count();
        let last = self.line(hash_origin, number)?;
        self.end_directive(last);
        Ok(())
    }

    /// The `#` is no longer in the window if a macro gave the directive's name.
    fn line(&mut self, hash_origin: Origin, name: Token) -> Flow<Token> {
        if !self.options.line_markers {
            return Ok(name);
        }
        self.output.text.append_from(b"#", hash_origin);
        let mut renames = self.rules.line_renames_file;
        loop {
            let token = self.next_token();
            if token.ends_line() {
                return Ok(token);
            }
            if self.expand(token, Context::LineDirective)? {
                continue;
            }
            if renames && let Some(file) = self.double_quoted(token) {
                self.input.shown = file.to_vec().into();
                renames = false;
            }
            self.write_token(token);
        }
    }

    /// What a `"` quote holds.
    pub(super) fn double_quoted(&self, token: Token) -> Option<&[u8]> {
        let inside = self.spelling(token).strip_prefix(b"\"")?;
        Some(inside.strip_suffix(b"\"").unwrap_or(inside))
    }

    fn error_directive(&mut self, name: Token) -> Token {
        let blame = self.blame_token(name);
        let mut last = self.next_token();
        while !last.ends_line() {
            last = self.next_token();
        }
        let text = self.input.window.bytes()[name.end..last.start].trim_ascii();
        self.error(Problem::ErrorDirective(quoted(text)), blame);
        last
    }
}
