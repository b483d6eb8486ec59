//! Reads the actuals of a call.

use super::copy::copy_token;
use super::expand::Context;
use super::report::Blame;
use super::token::Kind;
use super::{Engine, Flow, Halt};
use crate::Problem;
use crate::bytes::quoted;
use crate::macros::{self, MacroId};

impl Engine<'_> {
    /// Consumes the `(` of a call and all before it, or else nothing.
    #[inline(always)]
    pub(super) fn open_call(&mut self, context: Context) -> bool {
        let window = &mut self.input.window;
        if window.bytes()[window.at] == b'(' {
            window.at += 1;
            return true;
        }
        self.open_distant_call(context)
    }

    #[inline(never)]
    fn open_distant_call(&mut self, context: Context) -> bool {
        let mut ahead = self.token_at(self.input.window.at);
        while match ahead.kind {
            Kind::Blank | Kind::Comment => true,
            Kind::Newline => context.spans_lines(),
            Kind::Continuation => !context.spans_lines(),
            _ => false,
        } {
            ahead = self.token_at(ahead.end);
        }
        let is_call = self.spelling(ahead) == b"(";
        while is_call && self.input.window.at < ahead.end {
            let token = self.next_token();
            if matches!(token.kind, Kind::Comment) {
                self.ignore_comment(token);
            }
        }
        is_call
    }

    /// Reads up to the call's `)`, takes it into `call`, and tells whether there was one.
    #[inline(always)]
    pub(super) fn read_actuals(
        &mut self,
        id: MacroId,
        context: Context,
        call: &mut Blame,
    ) -> Flow<bool> {
        self.actuals.text.clear();
        self.actuals.starts.clear();
        self.actuals.starts.push(0);
        let (mut depth, mut newlines) = (0, 0);
        loop {
            let window = &self.input.window;
            let from = window.at;
            let stop = self.scanner.actual(window.bytes(), from, &mut depth);
            if stop.at < window.end
                && let closer @ (b',' | b')') = window.bytes()[stop.at]
            {
                self.actuals.text.copy_input(&self.input, from, stop.at + 1);
                self.actuals.starts.push(self.actuals.text.len());
                self.input.window.at = stop.at + 1;
                if closer == b')' {
                    break;
                }
                continue;
            }
            self.advance_to(stop);
            self.actuals
                .text
                .copy_input(&self.input, from, self.input.window.at);
            if !self.read_token_of_actual(id, context, call, &mut newlines)? {
                return Ok(false);
            }
        }
        self.actuals.newlines_owed = 0;
        if self.rules.balances_newlines {
            self.actuals.newlines_owed = newlines;
            self.input.line = self.input.line.saturating_sub(newlines);
        }
        if call.in_replacement_at.is_none() && call.extent.file == self.input.file {
            let end = self.input.window.place(self.input.window.at).offset();
            call.extent.end = call.extent.end.max(end);
        }
        self.check_count(id, *call);
        Ok(true)
    }

    /// Handles whatever else the scanner stops at, and tells whether the call can go on.
    #[inline(never)]
    fn read_token_of_actual(
        &mut self,
        id: MacroId,
        context: Context,
        call: &mut Blame,
        newlines: &mut usize,
    ) -> Flow<bool> {
        if self.actuals.text.len() > self.options.max_expansion {
            self.error(Problem::ExpansionSize(self.options.max_expansion), *call);
            return Err(Halt::Limit);
        }
        if self.input.window.at == self.input.window.end {
            if self.input.refill() {
                return Ok(true);
            }
            // A call may start in a header and end in its includer.
            self.recorder.abandon();
            if context.spans_lines() && self.leave_header() {
                call.in_replacement_at = None;
                return Ok(true);
            }
        }
        let token = self.token_at(self.input.window.at);
        if matches!(token.kind, Kind::EndOfFile) || (token.ends_line() && !context.spans_lines()) {
            let name = quoted(self.macros.get(id).spelled_name());
            self.error(Problem::UnterminatedCall(name), *call);
            return Ok(false);
        }
        let token = self.take(token);
        *newlines += token.newlines;
        if matches!(token.kind, Kind::Comment) && !self.options.keep_comments {
            self.remove_comment(token);
        } else {
            copy_token(&mut self.actuals.text, &self.input, token, self.rules);
        }
        Ok(true)
    }

    #[inline(always)]
    fn check_count(&mut self, id: MacroId, call: Blame) {
        let definition = self.macros.get(id);
        let actuals = self.actuals.starts.len() - 1;
        if let macros::Kind::Function { formals } = definition.kind
            && actuals != formals as usize
            && !(formals == 0 && actuals == 1)
        {
            let problem = Problem::ArgumentMismatch {
                name: quoted(definition.spelled_name()),
                formals: formals as usize,
                actuals,
            };
            self.warning(problem, call);
        }
    }
}
