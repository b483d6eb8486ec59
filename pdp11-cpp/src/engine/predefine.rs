//! The macros that are there from the start: the dialect's, then `-D`, less `-U`.

use super::Engine;
use super::token::Kind as TokenKind;
use crate::Problem;
use crate::bytes::quoted;
use crate::input::{Feed, Input};
use crate::macros::{Draft, Kind, Name};
use crate::scan::class::NameBytes;
use crate::source::FileId;
use crate::source_map::Runs;

/// A `-D` option, taken apart.
pub(crate) struct DefineOption<'a> {
    /// The name, what follows it, and the body.
    parts: [&'a [u8]; 3],
    /// What follows the name where neither `=` nor `(` does. The original ignores it.
    ignored: &'a [u8],
}

impl<'a> DefineOption<'a> {
    pub fn new(option: &'a [u8]) -> Self {
        let in_name = option
            .iter()
            .take_while(|&&byte| NameBytes::new(true).has(byte));
        let (name, rest) = option.split_at(in_name.count());
        let [head, body, ignored]: [&[u8]; 3] = match rest {
            [b'=', body @ ..] if !name.is_empty() => [b" ", body, b""],
            [b'(', ..] => match rest.iter().position(|&byte| byte == b'=') {
                Some(equals) => [&rest[..equals], &rest[equals + 1..], b""],
                None => [rest, b"1", b""],
            },
            _ => [b" ", b"1", rest],
        };
        let parts = [name, head, body];
        Self { parts, ignored }
    }

    /// The text that would follow `#define`.
    pub fn line(&self) -> Vec<u8> {
        let [name, head, body] = self.parts;
        [name, head, body, b"\n"].concat()
    }
}

impl Engine<'_> {
    pub(super) fn predefine(&mut self) {
        let significant = self.rules.significant_bytes;
        let constants = self
            .rules
            .predefined
            .iter()
            .map(|&name| (name, Kind::Object, "1"));
        let computed = [("__LINE__", Kind::Line, ""), ("__FILE__", Kind::File, "")];
        for (name, kind, body) in constants.chain(computed) {
            let draft = Draft {
                text: &[name.as_bytes(), body.as_bytes()].concat(),
                marks: &[],
                name_length: name.len(),
                body_start: name.len(),
                kind,
                site: None,
            };
            let definition = draft.keep(self.arena, significant);
            let id = self.macros.define(definition);
            if let Some(trace) = &mut self.trace {
                trace.define(id, definition, None, Runs::generated(body.len()));
            }
        }
        for (&file, option) in self.session.definitions.iter().zip(&self.options.defines) {
            self.define_from_option(file, DefineOption::new(option).ignored);
        }
        self.output.text.clear();
        for name in &self.options.undefines {
            if let Some(id) = self
                .macros
                .find(Name::new(&name[..name.len().min(significant)]))
            {
                self.macros.undefine(id);
            }
        }
    }

    fn define_from_option(&mut self, file: FileId, ignored: &[u8]) {
        let text = self.session.headers.get(file).text.as_ref();
        let feed = Feed::Held(text.map_or(&[], |text| &text.bytes));
        let main = std::mem::replace(
            &mut self.input,
            Input::new(file, [].as_slice().into(), feed),
        );
        self.input.refill();
        let last = self.define();
        let blame = self.blame_token(last);
        if matches!(last.kind, TokenKind::Newline) && self.input.refill() {
            self.error(Problem::NewlineInOption, blame);
        } else if !ignored.is_empty() {
            self.warning(Problem::IgnoredInOption(quoted(ignored)), blame);
        }
        self.input = main;
    }
}
