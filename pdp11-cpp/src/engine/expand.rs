//! Replaces a macro's call.

use super::report::Blame;
use super::token::{Kind as TokenKind, Token};
use super::{Engine, Flow};
use crate::input::Frame;
use crate::limits;
use crate::macros::{Kind, MacroId};
use crate::source_map::SpelledName;

/// Where a call stands.
#[derive(Clone, Copy)]
pub(super) enum Context {
    Text,
    /// In a directive that consumes the replacement.
    Operands,
    LineDirective,
}

impl Context {
    #[inline(always)]
    pub fn spans_lines(self) -> bool {
        matches!(self, Self::Text)
    }
}

impl Engine<'_> {
    #[inline(always)]
    pub(super) fn look_up(&mut self, name: Token) -> Option<MacroId> {
        let found = self.macros.find(self.name(name));
        if self.recorder.is_on() {
            self.record_lookup(name, found);
        }
        found
    }

    #[inline(always)]
    pub(super) fn look_up_token(&mut self, token: Token) -> Option<MacroId> {
        match token.kind {
            TokenKind::Name => self.look_up(token),
            _ => None,
        }
    }

    pub(super) fn undefine(&mut self, id: MacroId) {
        self.recorder.undefined(self.macros.get(id));
        self.macros.undefine(id);
    }

    /// If the token just consumed starts a call, consumes the call and pushes its replacement back.
    /// Only where it gives `false` are earlier tokens still valid.
    #[inline(always)]
    pub(super) fn expand(&mut self, token: Token, context: Context) -> Flow<bool> {
        match self.look_up_token(token) {
            Some(id) => self.call(id, token, context),
            None => Ok(false),
        }
    }

    pub(super) fn call(&mut self, id: MacroId, name: Token, context: Context) -> Flow<bool> {
        let takes_actuals = matches!(self.macros.get(id).kind, Kind::Function { .. });
        if takes_actuals && !self.open_call(context) {
            return Ok(false);
        }
        let mut blame = self.blame_token(name);
        let mut traced_name = match self.trace {
            Some(_) => Some(SpelledName::new(&self.input, name.start, name.end)),
            None => None,
        };
        if takes_actuals {
            if !self.read_actuals(id, context, &mut blame)? {
                return Ok(true);
            }
            if let Some(name) = &mut traced_name {
                name.close(&self.input);
            }
        }
        self.leave_ended_frames(blame);

        let definition = self.macros.get(id);
        let length = match definition.kind {
            Kind::Object => definition.body().len(),
            Kind::Function { .. } => {
                self.input.expanded += self.actuals.tracing_cost(definition);
                self.actuals.replacement_length(definition)
            }
            Kind::Line | Kind::File => 0,
        };
        self.input.expanded += length + limits::EXPANSION_OVERHEAD;
        self.input.frames.push(Frame {
            end: self.input.window.place(self.input.window.at),
            id,
            length: length as u32,
        });
        if self.input.expanded > self.options.max_expansion
            || (self.input.frames.len() > limits::EXPANSION_DEPTH && !self.options.allow_recursion)
        {
            self.stop_runaway()?;
        } else {
            self.push_replacement(id, traced_name, context);
        }
        Ok(true)
    }

    /// A call that is inside no replacement starts afresh.
    #[inline(always)]
    fn leave_ended_frames(&mut self, call: Blame) {
        let input = &mut self.input;
        if let Some(place) = call.in_replacement_at {
            while input
                .frames
                .pop_if(|frame| frame.end.0 <= place.0)
                .is_some()
            {}
        } else {
            input.frames.clear();
            input.root_call = call.extent;
            input.expanded = 0;
        }
    }

    #[inline(always)]
    fn push_replacement(
        &mut self,
        id: MacroId,
        traced_name: Option<SpelledName>,
        context: Context,
    ) {
        let (definition, scratch) = (self.macros.get(id), &mut self.scratch);
        let spelling = self.trace.as_ref().map(|trace| trace.spelling(id));
        scratch.clear();
        match definition.kind {
            Kind::Object if spelling.is_none() => {
                return self.input.window.push_back(definition.body());
            }
            Kind::Object => scratch.copy(definition.body(), spelling, 0, definition.body().len()),
            Kind::Function { .. } => self.actuals.substitute(definition, spelling, scratch),
            Kind::Line => scratch.generate(itoa::Buffer::new().format(self.input.line).as_bytes()),
            Kind::File => scratch.generate(&[b"\"", &*self.input.shown, b"\""].concat()),
        }
        if let (Some(trace), Some(name)) = (&mut self.trace, traced_name) {
            let is_written = !matches!(context, Context::Operands);
            let expansion = trace.record(id, name, self.output.offset(), is_written);
            let end = self.input.window.place(self.input.window.at);
            let origins = scratch
                .origins
                .as_ref()
                .expect("a traced run traces its buffers");
            self.input.origins.push(end, origins, expansion);
        }
        self.input.window.push_back(&scratch.bytes);
    }
}
