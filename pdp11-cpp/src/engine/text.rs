//! The text between directives, and the calls in it.
//!
//! Each loop ends at a newline that a directive may follow, or at the end of the window, and tells
//! whether a line starts there.

use std::mem::take;

use super::Engine;
use super::messages::Level;
use crate::bytes::quoted;
use crate::events::{AnnotatorAlone, Anybody, Audience, Expansion, Nobody, TraceAlone};
use crate::expander::{Call, Pause, Recipe, Replaced};
use crate::lexer::{Lexer, Next, Place, Spot, Token, TokenKind};
use crate::limits::{self, Halt};
use crate::macros::{Macro, MacroKind, Name};
use crate::scan::{Native, Scalar, Scan, Scanner, Vectors, with_scan};
use crate::source_map::PlainCall;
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

/// What came of a macro's name.
enum Outcome {
    /// Its `(` is missing, so nothing more was consumed.
    NoCall,
    /// The call was replaced by so many bytes, which start as the macro's body does.
    Replaced(usize),
    /// The call was consumed, and what is next has to be searched for.
    Unusual,
}

impl Context {
    #[inline(always)]
    fn spans_lines(self) -> bool {
        matches!(self, Self::Text)
    }
}

impl<'s> Engine<'s> {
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

    /// Consumes a name, and any call that it starts. It gives where the text yet to be copied starts.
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
            let length = match self.call::<A>(scan, definition, name, Context::Text)? {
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
        let outcome = self.call::<Anybody>(self.input.lexer.scanner, definition, name, context)?;
        Ok(!matches!(outcome, Outcome::NoCall))
    }

    /// If the name just consumed starts a call, consumes the call and pushes its replacement back.
    #[inline(always)]
    fn call<A: Audience>(
        &mut self,
        scan: impl Scan,
        definition: &'s Macro<'s>,
        name: Token,
        context: Context,
    ) -> Result<Outcome, Halt> {
        let begin = |lexer: &mut Lexer, end| Call {
            definition,
            in_replacement_at: lexer.begin_call(name.start, end),
            is_written: !matches!(context, Context::Operands),
        };
        let mut text = PlainCall {
            name: self.input.lexer.place(name.start),
            name_length: (name.end - name.start) as u32,
            actuals: None,
        };
        let MacroKind::Function { formals } = definition.kind else {
            let call = begin(&mut self.input.lexer, name.end);
            return match definition.kind {
                MacroKind::Object => self.replace::<A>(call, Some(text), Recipe::Body),
                _ => self.replace_computed(call, text),
            };
        };
        if !self.input.lexer.eat(b'(') && !self.open_distant_call(context) {
            return Ok(Outcome::NoCall);
        }
        let lexer = &mut self.input.lexer;
        let from = lexer.at();
        let is_closed = self.expander.actuals.begin(scan, lexer);
        let end = lexer.at();
        text.actuals = Some((lexer.place(from), (end - from) as u32));
        let (call, plain);
        if is_closed && !self.expander.has_too_much() {
            (call, plain) = (begin(lexer, end), Some(text));
        } else {
            let open = begin(lexer, name.end);
            if A::TRACE || A::ANNOTATOR {
                self.events
                    .began_call(text, open.in_replacement_at.is_some(), self.output.held());
            }
            match self.read_other_actuals(open, is_closed, context)? {
                Some((closed, 0)) => (call, plain) = (closed, None),
                Some((closed, owed)) => {
                    self.check_count(closed, formals);
                    return self.replace_unusually(closed, Recipe::Balanced(owed));
                }
                None => return Ok(Outcome::Unusual),
            }
        }
        self.check_count(call, formals);
        self.replace::<A>(call, plain, Recipe::Substitution)
    }

    #[inline(always)]
    fn check_count(&mut self, call: Call, formals: u32) {
        if self.expander.actuals.count() != formals as usize {
            self.warn_of_mismatch(call, formals as usize);
        }
    }

    #[inline(always)]
    fn spot_of(&self, call: Call) -> Spot {
        self.input.lexer.spot_of_call(call.in_replacement_at)
    }

    #[cold]
    fn replace_computed(&mut self, call: Call<'s>, name: PlainCall) -> Result<Outcome, Halt> {
        self.events
            .began_call(name, call.in_replacement_at.is_some(), self.output.held());
        let text = match call.definition.kind {
            MacroKind::Line => itoa::Buffer::new().format(self.input.lexer.line()).into(),
            _ => [b"\"", &*self.input.shown, b"\""].concat(),
        };
        self.replace_unusually(call, Recipe::Computed(&text))
    }

    #[cold]
    fn replace_unusually(&mut self, call: Call<'s>, recipe: Recipe) -> Result<Outcome, Halt> {
        self.replace::<Anybody>(call, None, recipe)
            .and(Ok(Outcome::Unusual))
    }

    #[inline(always)]
    fn replace<A: Audience>(
        &mut self,
        call: Call<'s>,
        plain: Option<PlainCall>,
        recipe: Recipe,
    ) -> Result<Outcome, Halt> {
        let input = &mut self.input;
        let outcome = self.expander.replace(
            call,
            recipe,
            &mut input.lexer,
            &mut input.nesting,
            &mut self.events,
        );
        let Ok(Replaced { length, work }) = outcome else {
            self.stop_runaway()?;
            return Ok(Outcome::Unusual);
        };
        if A::TRACE || A::ANNOTATOR || A::OTHERS {
            let splits = match recipe {
                Recipe::Body | Recipe::Computed(_) => &[],
                _ => self.expander.actuals.splits(),
            };
            let expansion = Expansion {
                definition: call.definition,
                in_replacement_at: call.in_replacement_at,
                text: plain,
                splits,
                length,
                is_written: call.is_written,
            };
            self.events
                .expanded::<A>(expansion, &mut input.lexer, self.output.held());
        }
        if A::OTHERS {
            if self.options.extra_warnings && call.is_written {
                self.warn_of_joining(call, length);
            }
            if self.budget.is_in_header() {
                self.budget.spend(work as u64 * limits::work::EXPANDED_BYTE);
                self.check_budget(self.spot_of(call))?;
            }
        }
        Ok(Outcome::Replaced(length))
    }

    /// Consumes the blanks, comments and newlines before a call's `(` and the `(`, or else nothing.
    #[cold]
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

    /// Reads on to the call's `)`, if there is one, and gives the newlines that the call owes.
    #[inline(never)]
    fn read_other_actuals(
        &mut self,
        mut call: Call<'s>,
        is_closed: bool,
        context: Context,
    ) -> Result<Option<(Call<'s>, usize)>, Halt> {
        with_scan!(self.input.lexer.scanner, |scan| loop {
            let (actuals, lexer) = (&mut self.expander.actuals, &mut self.input.lexer);
            let pause = match is_closed {
                true => Pause::Closed { newlines_owed: 0 },
                false => actuals.read_on(context.spans_lines(), scan, lexer, &mut self.events),
            };
            if self.expander.has_too_much() {
                let problem = Problem::ExpansionSize(self.options.max_expansion);
                self.report(Level::Error, problem, self.spot_of(call));
                return Err(Halt);
            }
            let goes_on = match pause {
                Pause::Closed { newlines_owed } => {
                    if call.in_replacement_at.is_none() {
                        self.input.lexer.end_root_call();
                    }
                    return Ok(Some((call, newlines_owed)));
                }
                Pause::Before(token) => self.take_into_actual(token, context),
                Pause::EndOfWindow => {
                    self.input.lexer.refill() || self.go_on_in_includer(&mut call, context)
                }
            };
            if !goes_on {
                self.report_open_call(call);
                return Ok(None);
            }
        })
    }

    #[cold]
    fn report_open_call(&mut self, call: Call) {
        self.report_open_comment();
        let problem = Problem::UnterminatedCall(quoted(call.definition.spelled_name()));
        self.report(Level::Error, problem, self.spot_of(call));
    }

    /// Deals with a comment, or a token with a newline, and tells whether the call can go on.
    #[inline(always)]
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
    #[inline(always)]
    fn go_on_in_includer(&mut self, call: &mut Call, context: Context) -> bool {
        self.events.was_unusual();
        let root_call = self.input.lexer.root_call();
        let has_left = context.spans_lines() && self.leave_header();
        if has_left {
            self.input.lexer.take_over_call(root_call);
            call.in_replacement_at = None;
        }
        has_left
    }

    #[cold]
    fn warn_of_mismatch(&mut self, call: Call, formals: usize) {
        let actuals = self.expander.actuals.count();
        // A macro with no formals takes one actual, and ignores it.
        if (formals, actuals) != (0, 1) {
            let name = quoted(call.definition.spelled_name());
            self.report(
                Level::Warning,
                Problem::ArgumentMismatch {
                    name,
                    formals,
                    actuals,
                },
                self.spot_of(call),
            );
        }
    }

    #[cold]
    fn warn_of_joining(&mut self, call: Call, length: usize) {
        let lexer = &self.input.lexer;
        if traps::replacement_joins(self.output.recent(), &lexer.bytes()[lexer.at()..], length) {
            self.report(
                Level::Trap,
                Problem::JoinsNeighbour(quoted(call.definition.spelled_name())),
                self.spot_of(call),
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
