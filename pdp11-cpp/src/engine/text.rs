//! The text between directives, and the calls in it.
//!
//! Each loop ends at a newline that a directive may follow, or at the end of the window, and tells
//! whether a line starts there.

use super::Engine;
use super::messages::Level;
use crate::bytes::quoted;
use crate::expander::{Call, Pause, Recipe, Replaced};
use crate::lexer::{Place, Spot, Token, TokenKind};
use crate::limits::{self, Halt};
use crate::macros::{Macro, MacroKind};
use crate::scan::Scan;
use crate::{Problem, traps};

/// Where a call stands.
#[derive(Clone, Copy)]
pub(super) enum Context {
    Text,
    /// In a directive that consumes the replacement.
    Operands,
    /// In a `#line`, which is copied.
    LineDirective,
}

impl Context {
    #[inline(always)]
    fn spans_lines(self) -> bool {
        matches!(self, Self::Text)
    }
}

impl<'s> Engine<'s> {
    #[inline(always)]
    pub(super) fn live_text(
        &mut self,
        scan: &mut impl Scan,
        mut at_line_start: bool,
    ) -> Result<bool, Halt> {
        // The text from here on has yet to be copied. Most tokens that the scanner stops at turn out
        // to need nothing, and so are copied later, together with their neighbours.
        let mut uncopied = self.input.lexer.at();
        scan.use_filter(self.events.recorder.filter_or(self.macros.filter()));
        loop {
            let (from, lexer) = (self.input.lexer.at(), &mut self.input.lexer);
            let next =
                lexer.pass_live_text(scan, self.events.recorder.filter_or(self.macros.filter()));
            if self.options.extra_warnings {
                self.warn_of_text(from, next, std::mem::take(&mut at_line_start));
            }
            let Some(token) = next else {
                self.copy_up_to_here(uncopied);
                return Ok(false);
            };
            if let TokenKind::Name = token.kind {
                let Some(definition) = self.look_up(token) else {
                    self.input.lexer.consume(token);
                    continue;
                };
                self.copy_up_to_here(uncopied);
                self.pass_on_output()?;
                self.input.lexer.consume(token);
                uncopied = token.start;
                if self.call(scan, definition, token, Context::Text)? {
                    let lexer = &mut self.input.lexer;
                    uncopied = lexer.at();
                    // Nothing after the replacement has changed, so what was scanned there holds.
                    if definition.is_inert
                        && lexer.pass_inert_text(definition.body().len(), token.end)
                    {
                        continue;
                    }
                }
                scan.forget();
                continue;
            }
            if !matches!(token.kind, TokenKind::Newline | TokenKind::Number) {
                self.budget.spend_in_header(limits::work::TOKEN);
            }
            if matches!(token.kind, TokenKind::Comment) || !self.input.lexer.is_copied_whole(token)
            {
                self.copy_up_to_here(uncopied);
                self.write_changed_token(token);
                uncopied = token.end;
            }
            self.input.lexer.consume(token);
            if let TokenKind::Newline = token.kind {
                self.copy_up_to_here(uncopied);
                return Ok(true);
            }
        }
    }

    #[inline(always)]
    pub(super) fn skipped_text(&mut self, scan: &mut impl Scan, mut at_line_start: bool) -> bool {
        loop {
            let from = self.input.lexer.at();
            let next = self.input.lexer.pass_skipped_text(scan);
            if self.options.extra_warnings {
                self.warn_of_text(from, None, std::mem::take(&mut at_line_start));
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
    fn copy_up_to_here(&mut self, from: usize) {
        let lexer = &self.input.lexer;
        self.output.copy(lexer, from, lexer.at(), &mut self.events);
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
    #[inline(never)]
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
        let found = self.macros.find(self.input.lexer.name(name));
        self.events.looked_up(&self.input.lexer, name, found);
        found
    }

    #[inline(always)]
    pub(super) fn expand_in_directive(
        &mut self,
        name: Token,
        context: Context,
    ) -> Result<bool, Halt> {
        match self.look_up(name) {
            Some(definition) => self.call_in_directive(definition, name, context),
            None => Ok(false),
        }
    }

    #[inline(never)]
    fn call_in_directive(
        &mut self,
        definition: &'s Macro<'s>,
        name: Token,
        context: Context,
    ) -> Result<bool, Halt> {
        self.call(&mut { self.input.lexer.scanner }, definition, name, context)
    }

    /// If the name just consumed starts a call, consumes the call and pushes its replacement back.
    #[inline(always)]
    fn call(
        &mut self,
        scan: &mut impl Scan,
        definition: &'s Macro<'s>,
        name: Token,
        context: Context,
    ) -> Result<bool, Halt> {
        let mut spot = self.input.lexer.spot(name.start, name.end);
        self.events.began_call(&self.input.lexer, name);
        let is_written = !matches!(context, Context::Operands);
        if let MacroKind::Function { formals } = definition.kind {
            if !self.input.lexer.eat(b'(') {
                scan.forget();
                if !self.open_distant_call(context) {
                    return Ok(false);
                }
            }
            if !self.read_actuals(scan, definition, context, &mut spot)? {
                return Ok(true);
            }
            if self.expander.actuals.count() != formals as usize {
                self.warn_of_mismatch(definition, formals as usize, spot);
            }
            let call = Call {
                definition,
                spot,
                is_written,
            };
            self.replace(call, Recipe::Substitution)?;
        } else if let MacroKind::Object = definition.kind {
            self.replace(
                Call {
                    definition,
                    spot,
                    is_written,
                },
                Recipe::Body,
            )?;
        } else {
            self.replace_computed(Call {
                definition,
                spot,
                is_written,
            })?;
        }
        Ok(true)
    }

    #[inline(never)]
    fn replace_computed(&mut self, call: Call<'s>) -> Result<(), Halt> {
        let text = match call.definition.kind {
            MacroKind::Line => itoa::Buffer::new().format(self.input.lexer.line()).into(),
            _ => [b"\"", &*self.input.shown, b"\""].concat(),
        };
        self.replace(call, Recipe::Computed(&text))
    }

    #[inline(always)]
    fn replace(&mut self, call: Call<'s>, recipe: Recipe) -> Result<(), Halt> {
        let input = &mut self.input;
        let outcome = self.expander.replace(
            call,
            recipe,
            &mut input.lexer,
            &mut input.nesting,
            &mut self.events,
        );
        let Ok(Replaced { length, work }) = outcome else {
            return self.stop_runaway();
        };
        if self.options.extra_warnings && call.is_written {
            self.warn_of_joining(call.definition, length, call.spot);
        }
        if self.budget.is_in_header() {
            self.budget.spend(work as u64 * limits::work::EXPANDED_BYTE);
            self.check_budget(call.spot)?;
        }
        Ok(())
    }

    /// Consumes the blanks, comments and newlines before a call's `(` and the `(`, or else nothing.
    #[inline(never)]
    fn open_distant_call(&mut self, context: Context) -> bool {
        let lexer = &mut self.input.lexer;
        let Some(parenthesis) = lexer.parenthesis_ahead(context.spans_lines()) else {
            return false;
        };
        while lexer.at() < parenthesis.end {
            let token = lexer.next_token();
            if matches!(token.kind, TokenKind::Comment) && !self.options.keep_comments {
                self.output.copy_newlines(lexer, token, &mut self.events);
            }
        }
        true
    }

    /// Reads up to the call's `)`, takes that into `spot`, and tells whether there was one.
    #[inline(always)]
    fn read_actuals(
        &mut self,
        scan: &mut impl Scan,
        definition: &Macro,
        context: Context,
        spot: &mut Spot,
    ) -> Result<bool, Halt> {
        self.expander.actuals.begin();
        loop {
            let pause = self
                .expander
                .actuals
                .read(scan, &mut self.input.lexer, &mut self.events);
            if self.expander.has_too_much() {
                self.report(
                    Level::Error,
                    Problem::ExpansionSize(self.options.max_expansion),
                    *spot,
                );
                return Err(Halt);
            }
            let goes_on = match pause {
                Pause::Closed => {
                    self.input.lexer.extend_spot(spot);
                    return Ok(true);
                }
                Pause::Before(token) => self.take_into_actual(token, context),
                Pause::EndOfWindow => {
                    scan.forget();
                    self.input.lexer.refill() || self.go_on_in_includer(context, spot)
                }
            };
            if !goes_on {
                self.report_open_comment();
                self.report(
                    Level::Error,
                    Problem::UnterminatedCall(quoted(definition.spelled_name())),
                    *spot,
                );
                return Ok(false);
            }
        }
    }

    /// Deals with a comment, or a token with a newline, and tells whether the call can go on.
    #[inline(never)]
    fn take_into_actual(&mut self, token: Token, context: Context) -> bool {
        if token.ends_line() && !context.spans_lines() {
            return false;
        }
        let is_removed = matches!(token.kind, TokenKind::Comment) && !self.options.keep_comments;
        self.expander
            .actuals
            .take(token, !is_removed, &mut self.input.lexer, &mut self.events);
        if is_removed {
            self.output
                .copy_newlines(&self.input.lexer, token, &mut self.events);
        }
        true
    }

    /// A call may start in a header and end in its includer.
    #[cold]
    fn go_on_in_includer(&mut self, context: Context, spot: &mut Spot) -> bool {
        self.events.was_unusual();
        let has_left = context.spans_lines() && self.leave_header();
        if has_left {
            spot.in_replacement_at = None;
        }
        has_left
    }

    #[cold]
    fn warn_of_mismatch(&mut self, definition: &Macro, formals: usize, spot: Spot) {
        let actuals = self.expander.actuals.count();
        // A macro with no formals takes one actual, and ignores it.
        if (formals, actuals) != (0, 1) {
            let name = quoted(definition.spelled_name());
            self.report(
                Level::Warning,
                Problem::ArgumentMismatch {
                    name,
                    formals,
                    actuals,
                },
                spot,
            );
        }
    }

    #[inline(never)]
    fn warn_of_joining(&mut self, definition: &Macro, length: usize, spot: Spot) {
        let lexer = &self.input.lexer;
        if traps::replacement_joins(self.output.recent(), &lexer.bytes()[lexer.at()..], length) {
            self.report(
                Level::Trap,
                Problem::JoinsNeighbour(quoted(definition.spelled_name())),
                spot,
            );
        }
    }

    /// Reports an expansion that has passed a limit.
    ///
    /// After recursion the run goes on, until all of it together has cost as much as one call may.
    #[cold]
    fn stop_runaway(&mut self) -> Result<(), Halt> {
        let (size, most) = (self.input.nesting.size(), self.options.max_expansion);
        let (problem, cycle) = match self.input.nesting.diagnose() {
            Some((problem, cycle)) => (problem, Some(cycle)),
            None if size > most.min(limits::REPLACEMENT_SIZE) => {
                (Problem::ExpansionSize(most), None)
            }
            None => (Problem::ExpansionDepth, None),
        };
        let inside_them_all = Some(Place(isize::MIN));
        self.report(
            Level::Error,
            problem,
            Spot {
                extent: self.input.lexer.root_call(),
                in_replacement_at: inside_them_all,
            },
        );
        let cycle = cycle
            .filter(|_| self.budget.spend_on_recursion(size) <= most)
            .ok_or(Halt)?;
        // The run has failed, and each later use of these macros would only repeat the error.
        for definition in cycle {
            self.macros.undefine(definition.name());
        }
        self.input.lexer.drop_pushed_back();
        Ok(())
    }
}
