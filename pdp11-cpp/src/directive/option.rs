//! A `-D` option, taken apart so that it can be read as a `#define`.

use crate::scan::class::NameBytes;

pub(crate) struct DefineOption<'a> {
    pub name: &'a [u8],
    /// A blank, or the formals in their parentheses.
    head: &'a [u8],
    body: &'a [u8],
    /// What follows the name where neither `=` nor `(` does. The original ignores it.
    pub ignored: &'a [u8],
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
        Self {
            name,
            head,
            body,
            ignored,
        }
    }

    /// The text that would follow `#define`.
    pub fn line(&self) -> Vec<u8> {
        [self.name, self.head, self.body, b"\n"].concat()
    }
}
