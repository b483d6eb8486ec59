//! The text between directives.
//!
//! Each loop ends at a newline that a directive may follow, or at the end of the window, and tells
//! whether a line starts there.

use std::mem::take;

use super::Engine;
use super::calls::{Context, Outcome};
use super::messages::Level;
use crate::bytes::quoted;
use crate::events::{AnnotatorAlone, Anybody, Audience, Nobody, TraceAlone};
use crate::lexer::{Next, Token, TokenKind};
use crate::limits::{self, Halt};
use crate::macros::{Macro, Name};
use crate::scan::{Native, Scalar, Scan, Scanner, Vectors};
use crate::{Problem, traps};

impl<'s> Engine<'s> {
    /// Scans live text with the loop that has no more events than someone listens to.
    #[inline(always)]
    pub(super) fn live_text(&mut self, at_line_start: bool) -> Result<bool, Halt> {
        let Scanner::Vector(native) = self.input.lexer.scanner else {
            return self.scan_without_vectors(at_line_start);
        };
        let events = &self.events;
        let has_others = events.recorder.is_on()
            || events.journal.is_some()
            || self.options.extra_warnings
            || self.budget.is_in_header();
        match (has_others, &events.trace, &events.annotator) {
            (false, None, None) => self.scan_with_vectors::<Nobody>(native, at_line_start),
            (false, Some(_), None) => self.scan_with_vectors::<TraceAlone>(native, at_line_start),
            (false, None, Some(_)) => {
                self.scan_with_vectors::<AnnotatorAlone>(native, at_line_start)
            }
            _ => self.scan_with_vectors::<Anybody>(native, at_line_start),
        }
    }

    #[inline(never)]
    fn scan_without_vectors(&mut self, at_line_start: bool) -> Result<bool, Halt> {
        self.scan_live_text::<Anybody>(Scalar, at_line_start)
    }

    #[inline(always)]
    fn scan_with_vectors<A: Audience>(
        &mut self,
        native: Native,
        at_line_start: bool,
    ) -> Result<bool, Halt> {
        native.enable(
            #[inline(always)]
            move || self.scan_live_text::<A>(Vectors(native), at_line_start),
        )
    }

    #[inline(always)]
    fn scan_live_text<A: Audience>(
        &mut self,
        scan: impl Scan,
        mut at_line_start: bool,
    ) -> Result<bool, Halt> {
        // The text from here on has yet to be copied. Most tokens that the scanner stops at turn out
        // to need nothing, and so are copied later, together with their neighbours.
        let mut uncopied = self.input.lexer.at();
        let warns = A::OTHERS && self.options.extra_warnings;
        loop {
            let (from, lexer) = (self.input.lexer.at(), &mut self.input.lexer);
            let filter = match A::OTHERS {
                true => self.events.recorder.filter_or(self.macros.filter()),
                false => self.macros.filter(),
            };
            let token = match lexer.pass_live_text(scan, filter) {
                Next::Name(name, head) => {
                    if warns {
                        self.warn_of_text(from, None, take(&mut at_line_start));
                    }
                    uncopied = self.name_in_text::<A>(scan, name, head, uncopied)?;
                    continue;
                }
                Next::Other(token) => Some(token),
                Next::EndOfWindow => None,
            };
            if warns {
                self.warn_of_text(from, token, take(&mut at_line_start));
            }
            let Some(token) = token else {
                self.copy(uncopied, self.input.lexer.at());
                return Ok(false);
            };
            if A::OTHERS && !matches!(token.kind, TokenKind::Newline | TokenKind::Number) {
                self.budget.spend_in_header(limits::work::TOKEN);
            }
            if matches!(token.kind, TokenKind::Comment) || !self.input.lexer.is_copied_whole(token)
            {
                self.copy(uncopied, token.start);
                self.write_changed_token(token);
                uncopied = token.end;
            }
            self.input.lexer.consume(token);
            if let TokenKind::Newline = token.kind {
                self.copy(uncopied, token.end);
                return Ok(true);
            }
        }
    }

    /// Consumes a name and any call that it starts, and goes on while a lead shows the next name.
    /// It gives where the text yet to be copied starts.
    #[inline(always)]
    fn name_in_text<A: Audience>(
        &mut self,
        scan: impl Scan,
        mut name: Token,
        mut head: u64,
        mut uncopied: usize,
    ) -> Result<usize, Halt> {
        loop {
            self.input.lexer.consume(name);
            let Some(definition) = self.look_up_with_head::<A>(name, head) else {
                return Ok(uncopied);
            };
            let lexer = &self.input.lexer;
            self.output.append(lexer.bytes(), uncopied, name.start);
            self.events
                .wrote_before_call::<A>(lexer.place(uncopied), name.start - uncopied);
            self.pass_on_output_before::<A>(name.start)?;
            let length =
                match self.call::<A>(scan, definition, name.start..name.end, Context::Text)? {
                    Outcome::NoCall => return Ok(name.start),
                    Outcome::Unusual => return Ok(self.input.lexer.at()),
                    Outcome::Replaced(length) => length,
                };
            uncopied = self.input.lexer.at();
            match self.input.lexer.pass_lead(&definition.lead, length) {
                Some(next) => (name, head) = next,
                None => return Ok(uncopied),
            }
        }
    }

    #[inline(always)]
    pub(super) fn skipped_text(&mut self, scan: impl Scan, mut at_line_start: bool) -> bool {
        loop {
            let from = self.input.lexer.at();
            let next = self.input.lexer.pass_skipped_text(scan);
            if self.options.extra_warnings {
                self.warn_of_text(from, None, take(&mut at_line_start));
            }
            let Some(token) = next else {
                return false;
            };
            self.input.lexer.consume(token);
            match token.kind {
                TokenKind::Newline => return true,
                TokenKind::Comment if token.newlines > 0 => {
                    if traps::ends_in_line_comment(&self.input.lexer.bytes()[from..token.start]) {
                        self.warn_of_comment(token);
                    }
                    if !self.options.keep_comments {
                        self.output
                            .copy_newlines(&self.input.lexer, token, &mut self.events);
                    }
                }
                _ => {}
            }
            self.budget.spend_in_header(limits::work::TOKEN);
        }
    }

    #[inline(always)]
    fn copy(&mut self, start: usize, end: usize) {
        self.output
            .copy(&self.input.lexer, start, end, &mut self.events);
    }

    /// Writes a comment or a continued quote, which the output may not have just as it is spelled.
    #[inline(always)]
    fn write_changed_token(&mut self, token: Token) {
        let is_comment = matches!(token.kind, TokenKind::Comment);
        if is_comment && token.newlines > 0 && traps::ends_in_line_comment(self.output.recent()) {
            self.warn_of_comment(token);
        }
        if is_comment && !self.options.keep_comments {
            self.output
                .copy_newlines(&self.input.lexer, token, &mut self.events);
        } else {
            self.output
                .copy_token(&self.input.lexer, token, &mut self.events);
        }
    }

    #[cold]
    fn warn_of_comment(&mut self, comment: Token) {
        let spot = self.input.lexer.spot(comment.start, comment.start + 2);
        self.report(Level::Trap, Problem::CommentInLineComment, spot);
    }

    /// Gives the warnings of `-Wall` for the plain text since `from`, and for the token after it.
    #[cold]
    fn warn_of_text(&mut self, from: usize, next: Option<Token>, at_line_start: bool) {
        for spot in traps::indented_directives(&self.input.lexer, from, at_line_start) {
            self.report(Level::Trap, Problem::IndentedDirective, spot);
        }
        if let Some(quote) = next.filter(|token| token.kind == TokenKind::Quote) {
            let words =
                traps::words_hidden_by_apostrophe(&self.input.lexer, quote, self.input.path());
            if let Some(name) = words.into_iter().find(|&word| self.look_up(word).is_some()) {
                let lexer = &self.input.lexer;
                self.report(
                    Level::Trap,
                    Problem::HiddenByApostrophe(quoted(lexer.spelling(name))),
                    lexer.spot_of(name),
                );
            }
        }
    }

    #[inline(always)]
    pub(super) fn look_up(&mut self, name: Token) -> Option<&'s Macro<'s>> {
        self.look_up_with_head::<Anybody>(name, self.input.lexer.head(name))
    }

    /// The same, for a name whose first eight bytes have been read already.
    #[inline(always)]
    fn look_up_with_head<A: Audience>(&mut self, name: Token, head: u64) -> Option<&'s Macro<'s>> {
        let found = match name.end - name.start {
            ..=8 => self.macros.find(Name::short(head)),
            _ => self.find_long_name(name.start, name.end, head),
        };
        if A::OTHERS {
            self.events.looked_up(&self.input.lexer, name, found);
        }
        found
    }

    #[inline(never)]
    fn find_long_name(&self, start: usize, end: usize, head: u64) -> Option<&'s Macro<'s>> {
        self.macros
            .find(self.input.lexer.name_with_head(start..end, head))
    }
}
