//! The actuals of a call: reading them, and putting them in place of the formals.

use super::expand::Context;
use super::report::Blame;
use super::token::{Kind, copy_token};
use super::{Engine, Flow, Halt};
use crate::buffer::Buffer;
use crate::bytes::quoted;
use crate::macros::{self, Macro, MacroId};
use crate::source_map::Runs;
use crate::{Problem, limits};

pub(super) struct Actuals {
    /// All of them, each with the `,` or `)` that ends it.
    text: Buffer,
    /// Where each starts, and where a further one would.
    starts: Vec<usize>,
    /// How many newlines the replacement must have, where the dialect balances them.
    newlines_owed: usize,
}

impl Actuals {
    pub fn new(traced: bool) -> Self {
        Self {
            text: Buffer::new(traced),
            starts: Vec::new(),
            newlines_owed: 0,
        }
    }

    /// Missing actuals are empty.
    #[inline(always)]
    fn bounds(&self, index: usize) -> (usize, usize) {
        match self.starts.as_slice() {
            starts if index + 1 < starts.len() => (starts[index], starts[index + 1] - 1),
            _ => (0, 0),
        }
    }

    /// It is known before the replacement is built, so that one past the limit never is.
    #[inline(always)]
    pub fn replacement_length(&self, definition: &Macro) -> usize {
        let mut length = definition.body().len() + self.newlines_owed;
        for (_, formal) in definition.uses() {
            let (start, end) = self.bounds(formal);
            length += end - start;
        }
        length
    }

    /// What tracing the replacement's actuals would cost, as a number of bytes.
    #[inline(always)]
    pub fn tracing_cost(&self, definition: &Macro) -> usize {
        match &self.text.origins {
            Some(runs) => {
                let bounds = definition.uses().map(|(_, formal)| self.bounds(formal));
                let counts = bounds.map(|(start, end)| {
                    runs.index_at(end).unwrap_or(0) - runs.index_at(start).unwrap_or(0)
                });
                counts.sum::<usize>() * limits::TRACING_OVERHEAD
            }
            None => 0,
        }
    }

    #[inline(always)]
    fn copy(&self, start: usize, end: usize, replacement: &mut Buffer) {
        replacement.copy(&self.text.bytes, self.text.origins.as_ref(), start, end);
    }

    #[inline(always)]
    pub fn substitute(
        &self,
        definition: &Macro,
        spelling: Option<&Runs>,
        replacement: &mut Buffer,
    ) {
        let last_uses = match self.newlines_owed {
            0 => Vec::new(),
            _ => self.repay_newlines(definition, replacement),
        };
        let body = definition.body();
        let mut copied = 0;
        for (index, (at, formal)) in definition.uses().enumerate() {
            replacement.copy(body, spelling, copied, at);
            copied = at;
            let (start, end) = self.bounds(formal);
            match last_uses.get(formal) {
                Some(&last) if last != Some(index) => self.copy_flattened(start, end, replacement),
                _ => self.copy(start, end, replacement),
            }
        }
        replacement.copy(body, spelling, copied, body.len());
    }

    /// Puts in front the newlines that no use of an actual will bring, and gives each actual's
    /// last use, which is the one that keeps them.
    #[cold]
    fn repay_newlines(&self, definition: &Macro, replacement: &mut Buffer) -> Vec<Option<usize>> {
        let mut last_uses = vec![None; self.starts.len()];
        let mut owed = self.newlines_owed;
        for (index, (_, formal)) in definition.uses().enumerate() {
            if let Some(last) = last_uses.get_mut(formal)
                && last.replace(index).is_none()
            {
                let (start, end) = self.bounds(formal);
                owed -= memchr::memchr_iter(b'\n', &self.text.bytes[start..end]).count();
            }
        }
        replacement.generate(&b"\n".repeat(owed));
        last_uses
    }

    /// Copies an actual with a space for each newline, and nothing for each escaped one.
    #[cold]
    fn copy_flattened(&self, mut start: usize, end: usize, replacement: &mut Buffer) {
        let text = &self.text.bytes;
        while let Some(distance) = memchr::memchr(b'\n', &text[start..end]) {
            let newline = start + distance;
            if text[start..newline].ends_with(b"\\") {
                self.copy(start, newline - 1, replacement);
            } else {
                self.copy(start, newline, replacement);
                replacement.generate(b" ");
            }
            start = newline + 1;
        }
        self.copy(start, end, replacement);
    }
}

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
