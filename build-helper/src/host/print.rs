//! Writes a draft out, with true line markers, and with arguments evaluated from the right.

use std::io::Write;
use std::ops::Range;

use super::constants::quoted;
use super::draft::Draft;
use super::unit::Unit;
use crate::c::Kind;

/// Calls nested deeper than this keep the host's order, so that no input can exhaust the stack.
const DEEPEST: usize = 100;

pub(super) fn text(unit: &Unit, draft: &Draft) -> Vec<u8> {
    let mut printer = Printer {
        unit,
        draft,
        text: draft.prelude.clone().into_bytes(),
        line: 0..0,
    };
    let mut start = 0;
    for function in &unit.functions {
        printer.tokens(start..function.body.start, DEEPEST);
        printer.tokens(function.body.clone(), 0);
        start = function.body.end;
    }
    printer.tokens(start..unit.tokens.len(), DEEPEST);
    printer.text.push(b'\n');
    printer.text.extend(draft.epilogue.bytes());
    printer.text
}

struct Printer<'p, 's> {
    unit: &'p Unit<'s>,
    draft: &'p Draft<'s>,
    text: Vec<u8>,
    /// The bytes of the preprocessed text that the last marker holds for.
    line: Range<usize>,
}

impl Printer<'_, '_> {
    fn tokens(&mut self, range: Range<usize>, depth: usize) {
        let mut index = range.start;
        while index < range.end {
            let call = (depth < DEEPEST)
                .then(|| self.call_to_reorder(index))
                .flatten();
            match call {
                Some((open, arguments)) => {
                    self.call(index..open + 1, &arguments, depth + 1);
                    index = self.unit.after(open);
                }
                None => {
                    self.token(index);
                    index += 1;
                }
            }
        }
    }

    fn token(&mut self, index: usize) {
        let start = self.unit.tokens[index].start;
        if !self.line.contains(&start)
            && let Some(place) = self.unit.place_of_byte(start)
        {
            let length = self.unit.text[start..]
                .iter()
                .take_while(|&&byte| byte != b'\n')
                .count();
            self.line = start..start + length;
            _ = write!(
                self.text,
                "\n# {} {}\n",
                place.line,
                quoted(place.file.as_bytes())
            );
        }
        self.text.push(b' ');
        self.text.extend_from_slice(&self.draft.words[index]);
    }

    /// The `(` and the arguments of a call that starts at `index`, if their order can matter.
    fn call_to_reorder(&self, index: usize) -> Option<(usize, Vec<Range<usize>>)> {
        let unit = self.unit;
        let open = unit.after(index);
        if unit.word(open) != b"(" {
            return None;
        }
        let before = unit.word_before(index, 1);
        let starts_operand =
            matches!(before, b"return" | b"else") || !unit.is(index.wrapping_sub(1), Kind::Name);
        let is_through_pointer =
            unit.word(index) == b"(" && unit.word(index + 1) == b"*" && starts_operand;
        let arguments = if is_through_pointer {
            unit.items(open)
        } else {
            unit.call_at(index)?
        };
        let varying = arguments
            .iter()
            .filter(|argument| !self.is_constant(argument));
        let has_effect = || (open + 1..unit.partner(open)).any(|index| self.has_effect(index));
        (varying.count() > 1 && has_effect()).then_some((open, arguments))
    }

    fn is_constant(&self, argument: &Range<usize>) -> bool {
        argument
            .clone()
            .all(|index| !self.unit.is(index, Kind::Name))
    }

    fn has_effect(&self, index: usize) -> bool {
        match &*self.draft.words[index] {
            b"==" | b"!=" | b"<=" | b">=" => false,
            b"++" | b"--" | [.., b'='] => true,
            _ => {
                self.unit.word(index) == b"("
                    && (self.unit.word_before(index, 1) == b")"
                        || self.unit.meaning(index - 1).is_some())
            }
        }
    }

    /// `callee` ends with the `(`.
    fn call(&mut self, callee: Range<usize>, arguments: &[Range<usize>], depth: usize) {
        self.text.extend(b" ({");
        for argument in arguments.iter().rev() {
            if !self.is_constant(argument) {
                // The comma turns a field or an array into a plain value.
                _ = write!(
                    self.text,
                    " __auto_type pdp11_argument_{} = (0,",
                    argument.start
                );
                self.tokens(argument.clone(), depth);
                self.text.extend(b");");
            }
        }
        callee.for_each(|index| self.token(index));
        for argument in arguments {
            if self.is_constant(argument) {
                self.tokens(argument.clone(), depth);
            } else {
                _ = write!(self.text, " pdp11_argument_{}", argument.start);
            }
            self.token(argument.end);
        }
        self.text.extend(b"; })");
    }
}
