//! The values of numbers and character constants.

use crate::dialect::Rules;

pub(crate) fn number(spelling: &[u8], rules: &Rules) -> Option<i32> {
    match spelling {
        [b'0', b'x' | b'X', digits @ ..] => in_base(16, digits, rules),
        [b'0', digits @ ..] => in_base(8, digits, rules),
        digits => in_base(10, digits, rules),
    }
}

fn in_base(base: i32, spelling: &[u8], rules: &Rules) -> Option<i32> {
    let ([digits @ .., b'l' | b'L'] | digits) = spelling;
    digits.iter().try_fold(0i32, |value, digit| {
        let digit = match digit.to_ascii_lowercase() {
            digit @ b'0'..=b'9' => digit - b'0',
            digit @ b'a'..=b'f' if base == 16 => digit - b'a' + rules.value_of_hex_a,
            _ => return None,
        };
        Some(value.wrapping_mul(base).wrapping_add(digit.into()))
    })
}

/// `spelling` starts with a quote, which may have no mate.
pub(crate) fn character(spelling: &[u8], rules: &Rules) -> Option<i32> {
    let inside = &spelling[1..];
    let byte = match inside.strip_suffix(b"'").unwrap_or(inside) {
        [] => inside.first().copied().unwrap_or(0),
        [b'\\', digits @ ..] if digits.first().is_some_and(u8::is_ascii_digit) => {
            let value = in_base(8, digits, rules)?;
            if !rules.signed_octal_characters {
                return Some(value);
            }
            value as u8
        }
        [b'\\'] => 0,
        [b'\\', b'b', ..] => 0x08,
        [b'\\', b't', ..] => b'\t',
        [b'\\', b'n', ..] => b'\n',
        [b'\\', b'f', ..] => 0x0c,
        [b'\\', b'r', ..] => b'\r',
        [b'\\', byte, ..] | [byte, ..] => *byte,
    };
    Some(byte.cast_signed().into())
}
