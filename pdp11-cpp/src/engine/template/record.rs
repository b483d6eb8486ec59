//! Makes a template by expanding a call whose actuals are holes.

use super::{STEP, Template};
use crate::engine::Engine;
use crate::engine::expand::Context;
use crate::engine::report::Findings;
use crate::engine::token::Kind as TokenKind;
use crate::input::{Feed, Input};
use crate::macros::{Kind, MacroId};

/// Each hole is one byte from here up, so only bodies in ASCII are fit.
const FIRST_HOLE: u8 = 0x80;

/// How many bytes a recording may expand through.
const BUDGET: usize = 4096;

impl Engine<'_> {
    #[cold]
    pub(super) fn record_template(&mut self, id: MacroId) -> Option<Template> {
        let definition = self.macros.get(id);
        let mut call = definition.spelled_name().to_vec();
        let mut actuals = 0;
        if let Kind::Function { formals } = definition.kind {
            actuals = formals.max(1) as usize;
            for index in 0..actuals {
                let hole = FIRST_HOLE.checked_add(index.try_into().ok()?)?;
                call.extend([if index == 0 { b'(' } else { b',' }, hole]);
            }
            call.push(b')');
        }
        // A quote that is left open would swallow the blank.
        call.extend(b" \n");

        let mut input = Input::new(self.input.file, [].as_slice().into(), Feed::Held(&[]));
        input.window.append(&call);
        let input = std::mem::replace(&mut self.input, input);
        let findings = std::mem::replace(&mut self.findings, Findings::new(0));
        let result = self
            .expand_with_holes()
            .filter(|_| self.findings.is_empty());
        (self.input, self.findings) = (input, findings);

        let (mut text, mut holes) = (Vec::new(), Vec::new());
        for &byte in result?.strip_suffix(b" ")? {
            match byte.checked_sub(FIRST_HOLE) {
                Some(actual) => holes.push((text.len(), actual.into())),
                None => text.push(byte),
            }
        }
        let length = text.len();
        text.resize(length + STEP, 0);
        Some(Template {
            actuals,
            text,
            holes,
            length,
        })
    }

    fn expand_with_holes(&mut self) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        loop {
            let token = self.next_token();
            if token.ends_line() {
                return Some(text);
            }
            let Some(id) = self.look_up_token(token) else {
                text.extend_from_slice(self.spelling(token));
                continue;
            };
            let definition = self.macros.get(id);
            let is_fit = !definition.is_computed()
                && definition.body().len() <= BUDGET
                && definition.body().is_ascii()
                // A name that is left without its `(` may find one in a real actual, or after the call.
                && self.call(id, token, Context::Operands).ok()?
                && self.input.expanded <= BUDGET
                && self.holes_stand_apart();
            if !is_fit {
                return None;
            }
        }
    }

    /// Whether the rest of the input reads the same whatever is in its holes and after its end.
    fn holes_stand_apart(&mut self) -> bool {
        let (start, blank) = (self.input.window.at, self.input.window.end - 2);
        let mut at = start;
        while at < blank {
            let token = self.token_at(at);
            let text = self.input.window.bytes();
            let joins = |byte: u8| byte >= FIRST_HOLE || byte == b'.' || self.name_bytes.has(byte);
            let is_safe = match (token.kind, text[at]) {
                (TokenKind::Quote, _) => token.newlines == 0 && self.spelling(token).is_ascii(),
                (_, FIRST_HOLE..) => !joins(text[at + 1]) && (at == start || !joins(text[at - 1])),
                (TokenKind::Other, b'/') => token.end < blank && text[token.end] < FIRST_HOLE,
                (_, b'/' | b'\\' | b'\n') => false,
                _ => true,
            };
            if !is_safe {
                return false;
            }
            at = token.end;
        }
        at == blank
    }
}
