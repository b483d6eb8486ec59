//! Finds text that is valid here, but was probably written for another preprocessor.
//!
//! Nothing here changes the output. What is almost surely a mistake is always looked for, and the
//! rest only with `-Wall`.

use std::path::Path;

use crate::Problem;
use crate::bytes::quoted;
use crate::dialect::{Rules, Width};
use crate::directive::{Condition, Definition, Keyword};
use crate::expr::{Arithmetic, Precedence, UnaryOperand};
use crate::lexer::{Lexer, Spot, Token, TokenKind};
use crate::scan::class::is_blank;

pub(crate) type Findings = Vec<(Problem, Spot)>;

/// The traps in a definition that has just been read. `all` is `-Wall`.
#[inline]
pub(crate) fn in_definition(definition: &Definition, lexer: &mut Lexer, all: bool) -> Findings {
    let mut findings = Findings::new();
    let body = definition.draft.body.text();
    if memchr::memchr2(b'#', b'/', body).is_some() {
        find_ansi_operators(definition, lexer, all, &mut findings);
    }
    if all {
        let text = |start, end| (quoted(&lexer.bytes()[start..end]), lexer.spot(start, end));
        let dropped = definition.dropped.map(|token| text(token.start, token.end));
        findings.extend(dropped.map(|(token, spot)| (Problem::DroppedToken(token), spot)));
        let formals = definition
            .quoted_formals
            .iter()
            .map(|formal| text(formal.start, formal.end));
        findings.extend(formals.map(|(name, spot)| (Problem::FormalInQuotes(name), spot)));
    }
    findings
}

/// Looks for `##`, `#` and `//` in a body, and reports the first of each.
#[inline(never)]
fn find_ansi_operators(
    definition: &Definition,
    lexer: &mut Lexer,
    all: bool,
    findings: &mut Findings,
) {
    let (mut at, mut tokens) = (definition.rest.start, Vec::new());
    while at < definition.rest.end {
        let token = lexer.token_at(at);
        at = token.end;
        // `a//**/b` is a division, and `://` is part of an address.
        let text = &lexer.bytes()[token.start - 1..];
        if token.kind == TokenKind::Other
            && text[1..].starts_with(b"//")
            && text[0] != b':'
            && !text[3..].starts_with(b"**/")
        {
            findings.push((
                Problem::LineCommentInBody,
                lexer.spot(token.start, token.start + 2),
            ));
            break;
        }
        if !matches!(
            token.kind,
            TokenKind::Blank | TokenKind::Comment | TokenKind::Continuation
        ) {
            tokens.push(token);
        }
    }
    let is_hash = |token: &Token| lexer.spelling(*token) == b"#";
    let paste = tokens.windows(4).find(|four| {
        four.iter().map(is_hash).eq([false, true, true, false]) && four[1].end == four[2].start
    });
    if let Some(four) = paste {
        findings.push((Problem::PasteInBody, lexer.spot(four[1].start, four[2].end)));
    } else if let Some(hash) = tokens.iter().find(|token| all && is_hash(token)) {
        findings.push((Problem::HashInBody, lexer.spot_of(*hash)));
    }
}

/// The traps in an `#if` that `holds`, or does not, by `arithmetic`. `all` is `-Wall`.
#[inline]
pub(crate) fn in_condition(
    condition: &Condition,
    keyword: Spot,
    arithmetic: Arithmetic,
    holds: bool,
    rules: &Rules,
    all: bool,
) -> Findings {
    let long_names = condition.unfindable_names.iter();
    let mut findings = Vec::from_iter(
        long_names.map(|(name, spot)| (Problem::DefinedOfLongName(name.clone()), *spot)),
    );
    if rules.value_of_hex_a != 10 {
        for (index, &spot) in condition.spots.iter().enumerate() {
            if let Some(number @ [b'0', b'x' | b'X', digits @ ..]) = condition.spelling(index)
                && digits
                    .iter()
                    .any(|digit| matches!(digit.to_ascii_lowercase(), b'a'..=b'f'))
            {
                findings.push((Problem::HexLetter(quoted(number)), spot));
            }
        }
    }
    let mut compare = |other: Arithmetic, problem| {
        if other
            .evaluate(&condition.items)
            .map(|value| value != Some(0))
            != Ok(holds)
        {
            findings.push((problem, keyword));
        }
    };
    if arithmetic.unary_operand != UnaryOperand::Right {
        compare(
            Arithmetic {
                unary_operand: UnaryOperand::Right,
                ..arithmetic
            },
            Problem::StaleOperand,
        );
    }
    if all {
        compare(
            Arithmetic {
                width: Width::Bits16,
                ..arithmetic
            },
            Problem::DependsOnWidth,
        );
        compare(
            Arithmetic {
                precedence: Precedence::C,
                ..arithmetic
            },
            Problem::DependsOnPrecedence,
        );
    }
    findings
}

/// Whether the last line of `text` has a `//` outside quotes, so that a `/*` after it is a mistake.
#[inline]
pub(crate) fn ends_in_line_comment(text: &[u8]) -> bool {
    if matches!(text, [] | [.., b'\n']) {
        return false;
    }
    let line = &text[memchr::memrchr(b'\n', text).map_or(0, |newline| newline + 1)..];
    let (mut rest, mut quote) = (line, None);
    loop {
        rest = match (quote, rest) {
            // With the slash of the `/*`, a slash after a blank makes `//`.
            (None, [b'/', b'/', ..] | [b' ' | b'\t', b'/']) => return true,
            (_, []) => return line == b"/",
            (_, [b'\\', _, after @ ..]) => after,
            (_, [byte, after @ ..]) => {
                if quote == Some(*byte) {
                    quote = None;
                } else if matches!(byte, b'"' | b'\'') {
                    quote.get_or_insert(*byte);
                }
                after
            }
        };
    }
}

/// What would be a directive but for its indentation, in the plain text from `from` to the lexer.
pub(crate) fn indented_directives(lexer: &Lexer, from: usize, at_line_start: bool) -> Vec<Spot> {
    let text = lexer.bytes();
    let hashes = memchr::memchr_iter(b'#', &text[from..lexer.at()]).map(|distance| from + distance);
    let directives = hashes.filter_map(|hash| {
        let before = text[from..hash].iter().rfind(|&&byte| !is_blank(byte));
        if !before.map_or(at_line_start, |&byte| byte == b'\n') {
            return None;
        }
        let name = hash
            + 1
            + text[hash + 1..]
                .iter()
                .take_while(|&&byte| is_blank(byte))
                .count();
        let end = lexer.word_end(name);
        Keyword::named(&text[name..end], lexer.rules).map(|_| lexer.spot(hash, end))
    });
    directives.collect()
}

pub(crate) fn is_assembler(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("s"))
}

/// The names that a quote hides, where it is really the assembler's `'c`, which has no mate.
pub(crate) fn words_hidden_by_apostrophe(lexer: &Lexer, quote: Token, file: &Path) -> Vec<Token> {
    let spelling = lexer.spelling(quote);
    let has_mate = spelling.len() > 2 && spelling.ends_with(b"'");
    let mut words = Vec::new();
    if spelling[0] == b'\'' && (!has_mate || is_assembler(file)) {
        let mut start = quote.start + if spelling.starts_with(b"'\\") { 3 } else { 2 };
        while start < quote.end {
            let end = lexer.word_end(start);
            if end > start && !lexer.bytes()[start].is_ascii_digit() {
                words.push(Token {
                    kind: TokenKind::Name,
                    start,
                    end,
                    newlines: 0,
                });
            }
            start = end + 1;
        }
    }
    words
}

/// Whether two bytes that were separate tokens would be read as one operator or as a comment.
pub(crate) fn operators_join(left: u8, right: u8) -> bool {
    matches!(
        (left, right),
        (b'+', b'+')
            | (b'-', b'-' | b'>')
            | (b'&', b'&')
            | (b'|', b'|')
            | (b'<', b'<')
            | (b'>', b'>')
            | (b'/', b'*')
    )
}

/// Whether the first `length` bytes of `text` join with the output before them or with the rest.
pub(crate) fn replacement_joins(before: &[u8], text: &[u8], length: usize) -> bool {
    let last = text[..length].last().or(before.last());
    before
        .last()
        .is_some_and(|&left| operators_join(left, text[0]))
        || last.is_some_and(|&left| operators_join(left, text[length]))
}
