//! The tokens of preprocessed C.

/// What sort of token it is. Keywords are names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Number,
    String,
    Character,
    /// One byte, or `->`. Old operators such as `=+` make any other grouping ambiguous.
    Punctuation,
}

/// A token, and where it is in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'t> {
    pub kind: Kind,
    pub start: usize,
    pub text: &'t [u8],
}

impl Token<'_> {
    /// The offset just after it.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The tokens of `text`, without blanks, comments and line markers.
pub(crate) fn tokens(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let start = skip_blanks(text, position);
        let (kind, end) = match text[start..] {
            [] => return None,
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Kind::Name, end_of_name(text, start)),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                (Kind::Number, end_of_number(text, start))
            }
            [b'"', ..] => (Kind::String, end_of_quote(text, start)),
            [b'\'', ..] => (Kind::Character, end_of_quote(text, start)),
            [b'-', b'>', ..] => (Kind::Punctuation, start + 2),
            _ => (Kind::Punctuation, start + 1),
        };
        position = end;
        let text = &text[start..end];
        Some(Token { kind, start, text })
    })
}

// These loops index bytes because build scripts run them unoptimised, where adapters are slow.

fn skip_blanks(text: &[u8], mut at: usize) -> usize {
    while at < text.len() {
        at = match text[at] {
            b' ' | b'\t'..=b'\r' => at + 1,
            b'#' if at == 0 || text[at - 1] == b'\n' => after(text, at, b"\n"),
            b'/' if text.get(at + 1) == Some(&b'*') => after(text, at + 2, b"*/"),
            _ => break,
        };
    }
    at
}

fn after(text: &[u8], from: usize, end: &[u8]) -> usize {
    let found = text[from..].windows(end.len()).position(|here| here == end);
    found.map_or(text.len(), |distance| from + distance + end.len())
}

fn end_of_name(text: &[u8], mut at: usize) -> usize {
    while at < text.len() && matches!(text[at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') {
        at += 1;
    }
    at
}

fn end_of_number(text: &[u8], start: usize) -> usize {
    let is_hex = matches!(text[start..], [b'0', b'x' | b'X', ..]);
    let mut at = start;
    loop {
        at = end_of_name(text, at);
        match text.get(at) {
            Some(b'.') => at += 1,
            Some(b'+' | b'-') if !is_hex && matches!(text[at - 1], b'e' | b'E') => at += 1,
            _ => return at,
        }
    }
}

/// A quote that is never closed ends with its line.
fn end_of_quote(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while at < text.len() {
        match text[at] {
            b'\\' => at += 2,
            b'\n' => return at,
            byte if byte == text[start] => return at + 1,
            _ => at += 1,
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_have_their_text_and_place() {
        let text = b"# 1 \"a.c\"\np->x =+ 1.e-3/* c */0xe+.5 \"a\\\"b\" '\\'' \"open\nL\"\\";
        let found: Vec<_> = tokens(text).collect();
        let spelled = found.iter().map(|token| &text[token.start..token.end()]);
        assert_eq!(
            String::from_utf8(Vec::from_iter(spelled).join(&b' ')).unwrap(),
            "p -> x = + 1.e-3 0xe + .5 \"a\\\"b\" '\\'' \"open L \"\\"
        );
        assert_eq!(
            [0, 1, 5, 9, 10].map(|index| found[index].kind),
            [
                Kind::Name,
                Kind::Punctuation,
                Kind::Number,
                Kind::String,
                Kind::Character
            ]
        );
    }
}
