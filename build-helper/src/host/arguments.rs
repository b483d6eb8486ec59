//! Refuses functions that find arguments by stepping from the address of a parameter.
//!
//! On the PDP-11 arguments lie side by side on the stack. On the host they come in registers.

use std::ops::Range;

use super::draft::Draft;
use super::unit::Unit;
use crate::Map;
use crate::c::{Entity, Function, Kind, is_keyword};

const CAUSE: &str = "the host passes arguments in registers, so they can't be found from a parameter's \
                     address; declare each one as a parameter";

/// The most arguments that any call passes, by the function's name.
pub(super) fn longest_calls<'s>(units: &[Unit<'s>]) -> Map<&'s [u8], usize> {
    let mut longest = Map::default();
    for unit in units {
        for (index, name) in unit.names() {
            if let Some(arguments) = unit.call_at(index) {
                let most: &mut usize = longest.entry(name.name).or_default();
                *most = arguments.len().max(*most);
            }
        }
    }
    longest
}

pub(super) fn check(unit: &Unit, draft: &mut Draft, longest_calls: &Map<&[u8], usize>) {
    for function in &unit.functions {
        let Some(name) = unit.declared(&function.declarator) else {
            continue;
        };
        let Some(open) = (name..function.declarator.end).find(|&index| unit.word(index) == b"(")
        else {
            continue;
        };
        let parameters = Vec::from_iter(unit.items(open).into_iter().map(|item| item.end - 1));
        if let Some(&list) = parameters
            .iter()
            .find(|&&index| unit.word(index) == b"va_alist")
        {
            draft.refuse(unit, list, &format!("<varargs.h> can't work here: {CAUSE}"));
            draft.errors.extend(note_on_include(unit));
            continue;
        }
        let gets_more = longest_calls
            .get(unit.word(name))
            .is_some_and(|&most| most > parameters.len());
        let is_parameter = |index: usize| {
            parameters
                .iter()
                .any(|&parameter| unit.word(parameter) == unit.word(index))
                && unit
                    .meaning(index)
                    .is_some_and(|name| name.entity == Entity::Local)
        };
        let mut addresses = function
            .body
            .clone()
            .filter(|&index| takes_address(unit, index) && is_parameter(index + 1));
        if let Some(index) = addresses.find(|&index| gets_more || is_stepped(unit, function, index))
        {
            draft.refuse(unit, index, CAUSE);
        }
    }
}

/// Whether the token is a unary `&` whose whole operand is the next token.
fn takes_address(unit: &Unit, index: usize) -> bool {
    if unit.word(index) != b"&" || matches!(unit.word(index + 2), b"[" | b"." | b"->") {
        return false;
    }
    let before = &unit.tokens[index - 1];
    match (before.kind, before.text) {
        (_, b")") => is_cast_to_pointer(unit, index - 1),
        (Kind::Punctuation, text) => !matches!(text, b"]" | b"&" | b"+" | b"-"),
        (Kind::Name, text) => is_keyword(text),
        _ => false,
    }
}

fn is_cast_to_pointer(unit: &Unit, close: usize) -> bool {
    unit.word(close) == b")" && unit.word_before(close, 1) == b"*"
}

/// Whether the address that is taken at `index` has something added to it, there or in a variable.
/// Stepping a `char *` by bytes stays within the parameter.
fn is_stepped(unit: &Unit, function: &Function, index: usize) -> bool {
    let is_cast = is_cast_to_pointer(unit, index - 1);
    let start = if is_cast {
        unit.partner(index - 1)
    } else {
        index
    };
    let is_bytes = |star: usize| unit.word(star) == b"*" && unit.word_before(star, 1) == b"char";
    let by_bytes = is_cast && is_bytes(index - 2);
    if !by_bytes && has_offset(unit, start..index + 2) {
        return true;
    }
    if unit.word_before(start, 1) != b"=" {
        return false;
    }
    let pointer = unit.word_before(start, 2);
    let mut uses =
        (function.declarator.end..function.body.end).filter(|&index| unit.word(index) == pointer);
    let by_bytes = by_bytes || uses.clone().any(|index| is_bytes(index - 1));
    uses.any(|index| {
        match (
            unit.word(index + 1),
            unit.word(index + 2),
            unit.word(index + 3),
        ) {
            (b"+", b"=", step) | (b"=", b"+", step) => !by_bytes || step != b"1",
            _ if by_bytes => false,
            _ => {
                has_offset(unit, index..index + 1)
                    || [1, 2].map(|back| unit.word_before(index, back)) == [b"+"; 2]
            }
        }
    })
}

/// Whether an operand is incremented, added to, or indexed by anything but 0.
fn has_offset(unit: &Unit, mut operand: Range<usize>) -> bool {
    let is_call = |open: usize| unit.meaning(open.wrapping_sub(1)).is_some();
    while unit.word_before(operand.start, 1) == b"("
        && unit.word(operand.end) == b")"
        && !is_call(operand.start - 1)
    {
        operand = operand.start - 1..operand.end + 1;
    }
    let is_read = unit.word_before(operand.start, 1) == b"*";
    match [0, 1, 2].map(|ahead| unit.word(operand.end + ahead)) {
        [b"[", b"0", b"]"] => false,
        [b"[", ..] | [b"+", b"+", _] => true,
        [b"+", ..] => !is_read,
        _ => false,
    }
}

/// Points at the `#include` that brought `<varargs.h>` in, which ends just before that file's text.
fn note_on_include(unit: &Unit) -> Option<String> {
    let typedef = unit.tokens.iter().find(|token| token.text == b"va_list")?;
    let header = unit
        .place_of_byte(typedef.start)
        .filter(|place| place.file.ends_with("varargs.h"))?;
    let mut earlier = (0..typedef.start)
        .rev()
        .filter_map(|offset| unit.place_of_byte(offset));
    let place = earlier.find(|place| place.file != header.file)?;
    Some(format!(
        "{}:{}: note: <varargs.h> is included here",
        place.file, place.line
    ))
}
