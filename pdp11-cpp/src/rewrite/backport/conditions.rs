//! What an ANSI `#if` means to Reiser's preprocessor.

use super::tokens::{AnsiKind, Spacing, Token};
use crate::Dialect;
use crate::directive::{Command, Condition, Host, Parser};
use crate::expr::{Arithmetic, Binary, Fault, Item};
use crate::lexer::{self, Lexer};
use crate::scan::Scanner;
use crate::source::{Feed, FileId};

/// The macro that an ANSI preprocessor defines, and Reiser's does not.
pub(super) const ANSI_MARK: &[u8] = b"__STDC__";

/// When a condition holds under an ANSI preprocessor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Truth {
    /// It is a constant, as in `#if 0`.
    Constant(bool),
    /// `__STDC__` alone decides it.
    ByAnsiMark(bool),
    Open,
}

/// Knows that `__STDC__` is 1, and no other macro.
struct AnsiHost<'s>(Lexer<'s>);

impl<'s> Host<'s> for AnsiHost<'s> {
    fn lexer(&mut self) -> &mut Lexer<'s> {
        &mut self.0
    }

    fn value_of(&mut self, name: lexer::Token) -> Item {
        self.is_defined(name)
    }

    fn is_defined(&mut self, name: lexer::Token) -> Item {
        if self.0.spelling(name) == ANSI_MARK {
            Item::Number(1)
        } else {
            Item::Unknown
        }
    }
}

/// When an `#if` with these operands holds, or else why Reiser's preprocessor would misread it.
pub(super) fn judge(text: &[u8], operands: &[Token]) -> Result<Truth, String> {
    let spelling = |token: &Token| &text[token.start as usize..token.end as usize];
    let mut line = b"#if ".to_vec();
    for token in operands {
        if token.kind == AnsiKind::Number && !fits_condition(spelling(token)) {
            return Err(format!(
                "{} is unsigned or wider than 32 bits",
                String::from_utf8_lossy(spelling(token))
            ));
        }
        line.extend((token.spacing != Spacing::None).then_some(b' '));
        line.extend_from_slice(spelling(token));
    }
    line.push(b'\n');
    let rules = Dialect::default().rules();
    let mut host = AnsiHost(Lexer::new(
        FileId::MAIN,
        Feed::Held(&line),
        rules,
        Scanner::Scalar,
    ));
    host.0.refill();
    let mut parser = Parser::default();
    let Ok(Command::If(condition)) = parser.parse(&mut host).map(|directive| directive.command)
    else {
        return Err("it is too long".into());
    };
    if let Some((problem, _)) = &condition.malformed {
        return Err(problem.to_string());
    }
    let value =
        Arithmetic::of(rules)
            .evaluate(&condition.items)
            .map_err(|failure| match failure.fault {
                Fault::Unexpected if condition.spelling(failure.index) == Some(b"(") => {
                    "it calls a macro".into()
                }
                _ => condition.explain(failure).0.to_string(),
            })?;
    check_operators(condition)?;
    Ok(match value {
        Some(value) if operands.iter().any(|token| spelling(token) == ANSI_MARK) => {
            Truth::ByAnsiMark(value != 0)
        }
        Some(value) => Truth::Constant(value != 0),
        None => Truth::Open,
    })
}

/// Whether Reiser's preprocessor gives a number the value that an ANSI one does.
pub(super) fn fits_condition(number: &[u8]) -> bool {
    let (radix, digits) = match number {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', ..] => (8, number),
        _ => (10, number),
    };
    let ([digits @ .., b'l' | b'L'] | digits) = digits;
    i32::from_str_radix(&String::from_utf8_lossy(digits), radix).is_ok()
}

fn check_operators(condition: &Condition) -> Result<(), String> {
    use Binary::*;
    // For each open parenthesis, whether a `|` is waiting for its right operand to end.
    let mut after_or = vec![false];
    let mut may_be_unevaluated = false;
    for (index, &item) in condition.items.iter().enumerate() {
        let depth = after_or.len() - 1;
        match item {
            Item::Open => after_or.push(false),
            Item::Close => _ = after_or.pop(),
            Item::Binary(BitOr) => after_or[depth] = true,
            Item::Binary(BitXor) if after_or[depth] => {
                return Err("`^` binds no tighter than `|` there; add parentheses".into());
            }
            Item::Binary(And | Or | Comma) | Item::Question | Item::Colon => {
                (after_or[depth], may_be_unevaluated) = (false, true)
            }
            Item::Binary(Divide | Remainder)
                if may_be_unevaluated
                    && matches!(condition.items[index + 1], Item::Number(0) | Item::Unknown) =>
            {
                return Err(
                    "it divides even where `&&`, `||` or `?:` skips the division; nest two #ifs"
                        .into(),
                );
            }
            _ => {}
        }
    }
    Ok(())
}
