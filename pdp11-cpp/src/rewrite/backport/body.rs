//! Reads an ANSI `#define`, and rewrites its `##`, its `#` and the formals that quotes would capture.

use rustc_hash::{FxHashMap, FxHashSet};

use super::editor::blank_runs;
use super::tokens::{AnsiKind, Mode, Reader, Spacing, Token};
use crate::bytes::quoted;
use crate::scan::class::{NameBytes, is_blank};

/// Follows the `"x"` that stands for `#x`. It tells that from a string that only happens to hold a
/// formal's name, so that a second run leaves it alone.
const STRINGIFIED: &[u8] = b"/*#*/";

pub(super) struct Definition {
    pub name: Token,
    /// How many formals it has, if it is function-like.
    pub formals: Option<usize>,
    /// Each `##` is gone from it, and shows in the spacing of the token after.
    pub body: Vec<Token>,
    /// Whether Reiser's preprocessor gives the body a blank at its start, and one at its end.
    pub has_blanks: [bool; 2],
    /// The first `#` or `##` that was rewritten.
    pub first_operator: Option<Token>,
}

/// Reads the rest of a `#define`, and gives the definition unless it is malformed or variadic.
///
/// One that `is_old` is meant for a preprocessor without `__STDC__`, and so for Reiser's as it is.
pub(super) fn read(reader: &mut Reader, is_old: bool) -> Option<Definition> {
    let name = Some(reader.next(Mode::Head)).filter(|name| name.kind == AnsiKind::Name)?;
    let formals = match reader.next_byte() {
        b'(' => Some(read_formals(reader, name)?),
        _ => None,
    };
    // The token after an object-like macro's name is dropped, so it must be a blank.
    let first = reader.next(if formals.is_some() || is_blank(reader.next_byte()) {
        Mode::Tail
    } else {
        Mode::Head
    });
    let (mut tokens, end) = reader.rest_of_line();
    tokens.splice(..0, (first.kind != AnsiKind::End).then_some(first));
    let blanks: usize = blank_runs(reader.text, first.gap())
        .iter()
        .map(ExactSizeIterator::len)
        .sum();
    if formals.is_none() && blanks == 0 && first.kind != AnsiKind::End {
        reader.editor.insert(name.end, " ");
    }
    let starts_with_blank = blanks > usize::from(formals.is_none());
    let has_blanks = [
        starts_with_blank,
        if tokens.is_empty() {
            starts_with_blank
        } else {
            end.spacing == Spacing::Blank
        },
    ];

    let mut definition = Definition {
        name,
        formals: formals.as_ref().map(Vec::len),
        body: Vec::new(),
        has_blanks,
        first_operator: None,
    };
    let formals = formals.unwrap_or_default();
    let numbers = FxHashMap::from_iter(
        formals
            .iter()
            .map(|&formal| reader.spelling(formal))
            .zip(0..),
    );
    definition.read_body(reader, &tokens, &numbers);
    if !formals.is_empty() {
        let names = if is_old {
            Vec::from_iter(
                formals
                    .iter()
                    .map(|&formal| reader.spelling(formal).to_vec()),
            )
        } else {
            safe_names(reader, &definition, &formals)
        };
        spell_formals(reader, &definition.body, &formals, &names);
    }
    Some(definition)
}

fn read_formals(reader: &mut Reader, name: Token) -> Option<Vec<Token>> {
    let mut formals = Vec::new();
    loop {
        let token = reader.next(Mode::Head);
        match token.kind {
            AnsiKind::Name => formals.push(token),
            AnsiKind::Mark(b'(' | b',') => {}
            AnsiKind::Mark(b')') => return Some(formals),
            AnsiKind::Mark(b'.') => {
                let name_text = quoted(reader.spelling(name));
                reader.editor.refuse(name.range(), format!("{name_text} is variadic, which has no equivalent; pass its actuals in parentheses of their own"));
                return None;
            }
            _ => return None,
        }
    }
}

impl Definition {
    fn read_body(
        &mut self,
        reader: &mut Reader,
        mut tokens: &[Token],
        formals: &FxHashMap<&[u8], u32>,
    ) {
        const HASH: AnsiKind = AnsiKind::Mark(b'#');
        let text = reader.text;
        let formal = |token: &Token, quotes: u32| {
            let name = text.get((token.start + quotes) as usize..(token.end - quotes) as usize)?;
            formals.get(name).copied()
        };
        let mut is_pasted = false;
        while let [first, rest @ ..] = tokens {
            let mut token = *first;
            tokens = rest;
            match (first.kind, rest) {
                (
                    HASH,
                    [
                        second @ Token {
                            kind: HASH,
                            spacing: Spacing::None,
                            ..
                        },
                        right,
                        ..,
                    ],
                ) if !self.body.is_empty() => {
                    reader.editor.set_blanks(first.gap(), "");
                    reader.editor.replace(first.start..second.end, "/**/");
                    reader.editor.set_blanks(right.gap(), "");
                    self.first_operator.get_or_insert(*first);
                    (is_pasted, tokens) = (true, &rest[1..]);
                    continue;
                }
                (HASH, [name, after @ ..]) => {
                    if let Some(number) = formal(name, 0) {
                        self.first_operator.get_or_insert(*first);
                        (token.kind, token.end, tokens) =
                            (AnsiKind::Stringified(number), name.end, after);
                    }
                }
                (AnsiKind::Quote, _) if text[first.end as usize..].starts_with(STRINGIFIED) => {
                    token.kind = formal(first, 1).map_or(AnsiKind::Quote, AnsiKind::Stringified);
                }
                (AnsiKind::Name, _) => {
                    token.kind = formal(first, 0).map_or(AnsiKind::Name, AnsiKind::Formal)
                }
                _ => {}
            }
            if std::mem::take(&mut is_pasted) {
                token.spacing = Spacing::Paste;
            }
            self.body.push(token);
        }
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !NameBytes::new(true).has(byte))
}

/// A name for each formal that is no word inside the body's quotes. Most keep their own.
fn safe_names(reader: &Reader, definition: &Definition, formals: &[Token]) -> Vec<Vec<u8>> {
    let quotes = definition
        .body
        .iter()
        .filter(|token| token.kind == AnsiKind::Quote);
    let in_quotes = FxHashSet::from_iter(quotes.flat_map(|&quote| words(reader.spelling(quote))));
    let mut names = Vec::from_iter(
        formals
            .iter()
            .map(|&formal| reader.spelling(formal).to_vec()),
    );
    for index in 0..names.len() {
        if in_quotes.contains(&names[index][..]) {
            let end = definition
                .body
                .last()
                .map_or(definition.name.end, |last| last.end);
            let whole = &reader.text[definition.name.start as usize..end as usize];
            let mut name = names[index].clone();
            while names.contains(&name) || words(whole).any(|word| word == name) {
                name.push(b'_');
            }
            names[index] = name;
        }
    }
    names
}

/// Gives the formals their names, and turns each `#x` into a formal in quotes.
fn spell_formals(reader: &mut Reader, body: &[Token], formals: &[Token], names: &[Vec<u8>]) {
    let declared = (0..).zip(formals).map(|(number, &formal)| Token {
        kind: AnsiKind::Formal(number),
        ..formal
    });
    for token in declared.chain(body.iter().copied()) {
        let old = reader.spelling(token);
        let new = match token.kind {
            AnsiKind::Formal(number) => names[number as usize].clone(),
            AnsiKind::Stringified(number) => [
                &b"\""[..],
                &names[number as usize],
                b"\"",
                if old[0] == b'#' { STRINGIFIED } else { b"" },
            ]
            .concat(),
            _ => continue,
        };
        if new != old {
            reader.editor.replace(token.range(), new);
        }
    }
}
