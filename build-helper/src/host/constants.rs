//! Gives numbers, character constants and strings the values that they have on the PDP-11.

use std::fmt::Write;

use super::draft::Draft;
use super::unit::Unit;
use crate::Set;
use crate::c::Kind;

/// `array_initialisers` are the strings that fill an array of `char`, and so have no address.
pub(super) fn translate(unit: &Unit, draft: &mut Draft, array_initialisers: &Set<usize>) {
    for (index, token) in unit.tokens.iter().enumerate() {
        let is_quoted = matches!(token.kind, Kind::String | Kind::Character);
        if is_quoted && (token.text.len() < 2 || token.text.last() != token.text.first()) {
            draft.refuse(unit, index, "this quote is never closed");
            continue;
        }
        match token.kind {
            Kind::Number => {
                if let Some(number) = octal_with_8_or_9(token.text) {
                    draft.replace(index, number);
                }
            }
            Kind::Character => match unescaped(token.text)[..] {
                [] => draft.replace(index, "0"),
                [byte] => draft.replace(index, format!("({})", byte as i8)),
                [low, high] => draft.replace(index, format!("({})", i16::from_le_bytes([low, high]))),
                _ => draft.refuse(unit, index, "a character constant holds two bytes at most on the PDP-11, which has no `\\x`"),
            },
            // The first of several strings in a row stands for them all.
            Kind::String if unit.is(index.wrapping_sub(1), Kind::String) => draft.replace(index, ""),
            Kind::String => {
                let parts = (index..).take_while(|&part| unit.is(part, Kind::String));
                let literal = quoted(&Vec::from_iter(parts.flat_map(|part| unescaped(unit.word(part)))));
                if array_initialisers.contains(&index) {
                    draft.replace(index, literal);
                } else {
                    // Each string can be written to, and is apart from its equals.
                    _ = writeln!(draft.prelude, "static char pdp11_string_{index}[] = {literal};");
                    draft.replace(index, format!("pdp11_string_{index}"));
                }
            }
            Kind::Name | Kind::Punctuation => {}
        }
    }
}

/// Old compilers let an octal number have these digits, with their usual worth.
fn octal_with_8_or_9(number: &[u8]) -> Option<String> {
    let suffix = if matches!(number.last(), Some(b'l' | b'L')) {
        "L"
    } else {
        ""
    };
    let digits = number[..number.len() - suffix.len()].strip_prefix(b"0")?;
    if !digits.iter().all(u8::is_ascii_digit) || digits.iter().all(|&digit| digit < b'8') {
        return None;
    }
    let add = |value: u64, digit: &u8| value.wrapping_mul(8).wrapping_add(u64::from(digit - b'0'));
    Some(format!("0{:o}{suffix}", digits.iter().fold(0, add)))
}

/// The bytes between the quotes. An unknown escape, such as `\a` or `\x`, is just its letter.
fn unescaped(quoted: &[u8]) -> Vec<u8> {
    let mut rest = quoted
        .get(1..quoted.len() - 1)
        .unwrap_or_default()
        .iter()
        .copied()
        .peekable();
    let mut bytes = Vec::new();
    while let Some(byte) = rest.next() {
        if byte != b'\\' {
            bytes.push(byte);
            continue;
        }
        bytes.push(match rest.next() {
            None | Some(b'\n') => continue,
            Some(b'b') => 8,
            Some(b't') => 9,
            Some(b'n') => 10,
            Some(b'v') => 11,
            Some(b'f') => 12,
            Some(b'r') => 13,
            Some(first @ b'0'..=b'7') => {
                let more =
                    std::iter::from_fn(|| rest.next_if(|digit| matches!(digit, b'0'..=b'7')));
                more.take(2)
                    .fold(first - b'0', |value, digit| value << 3 | (digit - b'0'))
            }
            Some(other) => other,
        });
    }
    bytes
}

/// A string that every host's compiler reads as these bytes.
pub(super) fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if !b"\"\\?".contains(&byte) => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:03o}"),
        }
    }
    text + "\""
}
