//! The operands of `#if`, as a list of items for the evaluator.

use super::{Host, expands, ignore_comment};
use crate::Problem;
use crate::buffer::Buffer;
use crate::bytes::quoted;
use crate::expr::{self, Failure, Fault, Item};
use crate::lexer::{Lexer, Spot, Token, TokenKind};
use crate::limits::{self, Halt};

/// An `#if` with its macros expanded.
#[derive(Default)]
pub(crate) struct Condition {
    pub items: Vec<Item>,
    /// Where each item is, and after those where the line ends.
    pub spots: Vec<Spot>,
    /// The token that is no item, if there was one. The items are then incomplete.
    pub malformed: Option<(Problem, Spot)>,
    /// Each operand of `defined` that is too long for the dialect to find.
    pub unfindable_names: Vec<(String, Spot)>,
    /// The first token of each item, and where each ends in that text.
    spellings: Buffer,
    spelling_ends: Vec<usize>,
}

impl Condition {
    /// Reads the rest of the line, and gives the last token that it read.
    #[inline(never)]
    pub(super) fn parse<'s>(&mut self, host: &mut impl Host<'s>) -> Result<Token, Halt> {
        self.items.clear();
        self.spots.clear();
        self.unfindable_names.clear();
        self.spellings.shorten_to(0);
        self.spelling_ends.clear();
        self.malformed = None;
        loop {
            let mut token = next_token(host);
            if expands(host, token)? {
                continue;
            }
            let mut spot = host.lexer().spot_of(token);
            if token.ends_line() {
                self.spots.push(spot);
                return Ok(token);
            }
            if self.items.len() == limits::EXPRESSION_LENGTH {
                host.refuse_condition(spot);
                return Err(Halt);
            }
            let lexer = host.lexer();
            self.spellings.append(lexer.bytes(), token.start, token.end);
            let spelling = lexer.spelling(token);
            let item = match token.kind {
                TokenKind::Name if spelling == b"defined" => {
                    self.defined(host, &mut token)?.ok_or(Problem::BadDefined)
                }
                TokenKind::Name => Ok(host.value_of(token)),
                _ => item(host.lexer(), token),
            };
            match item {
                Ok(item) => self.items.push(item),
                Err(problem) => {
                    self.malformed = Some((problem, host.lexer().spot_of(token)));
                    return Ok(token);
                }
            }
            host.lexer().extend_spot(&mut spot);
            self.spots.push(spot);
            self.spelling_ends.push(self.spellings.len());
        }
    }

    /// Reads the operand of `defined`, and leaves the last token that it read in `token`.
    fn defined<'s>(
        &mut self,
        host: &mut impl Host<'s>,
        token: &mut Token,
    ) -> Result<Option<Item>, Halt> {
        *token = token_of_defined(host);
        let has_parentheses = host.lexer().spelling(*token) == b"(";
        if has_parentheses {
            *token = token_of_defined(host);
        }
        if !matches!(token.kind, TokenKind::Name) {
            return Ok(None);
        }
        let lexer = host.lexer();
        let name = lexer.spelling(*token);
        let item = if lexer.rules.defined_finds_long_names
            || name.len() <= lexer.rules.significant_bytes
        {
            host.is_defined(*token)
        } else {
            self.unfindable_names
                .push((quoted(name), lexer.spot_of(*token)));
            Item::Number(0)
        };
        if has_parentheses {
            *token = token_of_defined(host);
            while expands(host, *token)? {
                *token = token_of_defined(host);
            }
            if host.lexer().spelling(*token) != b")" {
                return Ok(None);
            }
        }
        Ok(Some(item))
    }

    /// The first token of an item.
    pub fn spelling(&self, index: usize) -> Option<&[u8]> {
        let end = *self.spelling_ends.get(index)?;
        let start = index
            .checked_sub(1)
            .map_or(0, |before| self.spelling_ends[before]);
        Some(&self.spellings.text()[start..end])
    }

    /// What to say of a failure to evaluate the items, and where.
    pub fn explain(&self, Failure { fault, index }: Failure) -> (Problem, Spot) {
        let spelling = self.spelling(index).map(quoted);
        let problem = match fault {
            Fault::MissingValue => Problem::MissingValue(spelling),
            Fault::Unexpected => Problem::UnexpectedToken(spelling.unwrap_or_default()),
            Fault::Unclosed => Problem::UnclosedExpression,
            Fault::ChainedComparison => Problem::ChainedComparison,
            Fault::TooDeep => Problem::ExpressionDepth,
            Fault::DivisionByZero => Problem::DivisionByZero,
            Fault::NegativeShift => Problem::NegativeShift,
        };
        (problem, self.spots[index])
    }
}

/// The next token that can be part of an expression, or that ends the line.
#[inline(always)]
fn next_token<'s>(host: &mut impl Host<'s>) -> Token {
    loop {
        let lexer = host.lexer();
        lexer.skip_blanks();
        let token = lexer.next_token();
        match token.kind {
            TokenKind::Blank | TokenKind::Continuation => {}
            TokenKind::Comment if lexer.rules.if_comments_write_newlines => {
                host.write_newlines(token)
            }
            TokenKind::Comment => ignore_comment(host, token),
            _ => return token,
        }
    }
}

/// The same out of line, as `defined` reads tokens in four places.
#[inline(never)]
fn token_of_defined<'s>(host: &mut impl Host<'s>) -> Token {
    next_token(host)
}

/// The item for a token that is not a name.
#[inline(always)]
fn item(lexer: &Lexer, token: Token) -> Result<Item, Problem> {
    let spelling = lexer.spelling(token);
    let number = match (token.kind, spelling[0]) {
        (TokenKind::Other, b'$') if lexer.rules.dollar_in_names => Some(0),
        (TokenKind::Number, _) => expr::number(spelling, lexer.rules),
        (TokenKind::Quote, b'\'') => expr::character(spelling, lexer.rules),
        _ => {
            return Item::operator(spelling)
                .ok_or_else(|| Problem::IllegalCharacter(quoted(spelling)));
        }
    };
    number
        .map(Item::Number)
        .ok_or_else(|| Problem::IllegalNumber(quoted(spelling)))
}
