//! One call of a macro, in text or in a directive: reading it, replacing it, and what can go wrong.

use std::ops::Range;

use super::Engine;
use super::messages::Level;
use crate::bytes::quoted;
use crate::events::{Anybody, Audience, ExpandedCall};
use crate::expander::{Call, Pause, Recipe, Replaced};
use crate::lexer::{Place, Spot, Token, TokenKind};
use crate::limits::{self, Halt};
use crate::macros::{Macro, MacroKind};
use crate::scan::{Scan, with_scan};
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
pub(super) enum Outcome {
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
        let outcome = self.call::<Anybody>(
            self.input.lexer.scanner,
            definition,
            name.start..name.end,
            context,
        )?;
        Ok(!matches!(outcome, Outcome::NoCall))
    }

    /// If the name just consumed starts a call, consumes the call and pushes its replacement back.
    #[inline(always)]
    pub(super) fn call<A: Audience>(
        &mut self,
        scan: impl Scan,
        definition: &'s Macro<'s>,
        name: Range<usize>,
        context: Context,
    ) -> Result<Outcome, Halt> {
        let formals = match definition.kind {
            MacroKind::Function { formals } => formals,
            MacroKind::Object => {
                let text = self.plain_call(&name, None);
                let call = self.begin_call(definition, name);
                return self.replace::<A>(call, Some(text), Recipe::Body, context);
            }
            _ => return self.call_computed(definition, name, context),
        };
        if !self.input.lexer.eat_after_blanks(b'(') && !self.open_distant_call(context) {
            return Ok(Outcome::NoCall);
        }
        let first_actual = self.input.lexer.at();
        let pause = self
            .expander
            .actuals
            .begin(context.spans_lines(), scan, &mut self.input.lexer);
        if !matches!(pause, Pause::Closed { newlines_owed: 0 }) || self.expander.has_too_much() {
            return self.go_on_with_call(definition, formals, name, first_actual, pause, context);
        }
        let text = self.plain_call(&name, Some(first_actual));
        let call = self.begin_call(definition, name.start..self.input.lexer.at());
        self.check_count(call, formals);
        self.replace::<A>(call, Some(text), Recipe::Substitution, context)
    }

    /// Starts on a call, of which this range of the window is known to be part.
    #[inline(always)]
    fn begin_call(&mut self, definition: &'s Macro<'s>, known: Range<usize>) -> Call<'s> {
        let in_replacement_at = self.input.lexer.begin_call(known.start, known.end);
        Call {
            definition,
            in_replacement_at,
        }
    }

    /// The text of a call as far as it has been read.
    #[inline(always)]
    fn plain_call(&self, name: &Range<usize>, first_actual: Option<usize>) -> PlainCall {
        let lexer = &self.input.lexer;
        PlainCall {
            name: lexer.place(name.start),
            name_length: (name.end - name.start) as u32,
            actuals: first_actual.map(|start| (lexer.place(start), (lexer.at() - start) as u32)),
        }
    }

    /// Starts on a call whose events come one by one.
    #[inline(always)]
    fn begin_call_in_steps(
        &mut self,
        definition: &'s Macro<'s>,
        name: Range<usize>,
        first_actual: Option<usize>,
    ) -> Call<'s> {
        if self.events.follows_text() {
            let text = self.plain_call(&name, first_actual);
            let is_in_replacement = self.input.lexer.is_pushed_back(name.start);
            self.events
                .began_call(text, is_in_replacement, self.output.held());
        }
        self.begin_call(definition, name)
    }

    #[cold]
    fn call_computed(
        &mut self,
        definition: &'s Macro<'s>,
        name: Range<usize>,
        context: Context,
    ) -> Result<Outcome, Halt> {
        let call = self.begin_call_in_steps(definition, name, None);
        let text = match definition.kind {
            MacroKind::Line => itoa::Buffer::new().format(self.input.lexer.line()).into(),
            _ => [b"\"", &*self.input.shown, b"\""].concat(),
        };
        self.replace_unusually(call, Recipe::Computed(&text), context)
    }

    /// Deals with a call whose reading has paused, or that has too much in it.
    #[inline(never)]
    fn go_on_with_call(
        &mut self,
        definition: &'s Macro<'s>,
        formals: u32,
        name: Range<usize>,
        first_actual: usize,
        pause: Pause,
        context: Context,
    ) -> Result<Outcome, Halt> {
        let mut call = self.begin_call_in_steps(definition, name, Some(first_actual));
        let closed = with_scan!(self.input.lexer.scanner, |scan| self
            .read_other_actuals(scan, &mut call, pause, context))?;
        let Some(newlines_owed) = closed else {
            self.report_open_call(call);
            return Ok(Outcome::Unusual);
        };
        if call.in_replacement_at.is_none() {
            self.input.lexer.end_root_call();
        }
        self.check_count(call, formals);
        match newlines_owed {
            0 => self.replace::<Anybody>(call, None, Recipe::Substitution, context),
            _ => self.replace_unusually(call, Recipe::Balanced(newlines_owed), context),
        }
    }

    #[inline(always)]
    fn check_count(&mut self, call: Call, formals: u32) {
        if self.expander.actuals.count() != formals as usize {
            self.warn_of_mismatch(call.definition, call.in_replacement_at, formals as usize);
        }
    }

    #[inline(always)]
    fn spot_of(&self, call: Call) -> Spot {
        self.input.lexer.spot_of_call(call.in_replacement_at)
    }

    #[cold]
    fn replace_unusually(
        &mut self,
        call: Call<'s>,
        recipe: Recipe,
        context: Context,
    ) -> Result<Outcome, Halt> {
        self.replace::<Anybody>(call, None, recipe, context)
            .and(Ok(Outcome::Unusual))
    }

    /// Pushes the replacement back. `plain` is the call's text, unless its events came one by one.
    #[inline(always)]
    fn replace<A: Audience>(
        &mut self,
        call: Call<'s>,
        plain: Option<PlainCall>,
        recipe: Recipe,
        context: Context,
    ) -> Result<Outcome, Halt> {
        let is_written = !matches!(context, Context::Operands);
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
            let expansion = ExpandedCall {
                definition: call.definition,
                in_replacement_at: call.in_replacement_at,
                text: plain,
                splits,
                length,
                is_written,
            };
            self.events
                .expanded::<A>(expansion, &mut input.lexer, self.output.held());
        }
        if A::OTHERS {
            if self.options.extra_warnings && is_written {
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
    #[inline(always)]
    fn read_other_actuals(
        &mut self,
        scan: impl Scan,
        call: &mut Call,
        mut pause: Pause,
        context: Context,
    ) -> Result<Option<usize>, Halt> {
        loop {
            if self.expander.has_too_much() {
                let problem = Problem::ExpansionSize(self.options.max_expansion);
                self.report(Level::Error, problem, self.spot_of(*call));
                return Err(Halt);
            }
            let goes_on = match pause {
                Pause::Closed { newlines_owed } => return Ok(Some(newlines_owed)),
                Pause::Before(token) => self.take_into_actual(token, context),
                Pause::EndOfWindow => {
                    self.input.lexer.refill() || self.go_on_in_includer(call, context)
                }
            };
            if !goes_on {
                return Ok(None);
            }
            let (actuals, lexer) = (&mut self.expander.actuals, &mut self.input.lexer);
            pause = actuals.read_on(context.spans_lines(), scan, lexer, &mut self.events);
        }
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
    fn warn_of_mismatch(
        &mut self,
        definition: &Macro,
        in_replacement_at: Option<Place>,
        formals: usize,
    ) {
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
                self.input.lexer.spot_of_call(in_replacement_at),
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
