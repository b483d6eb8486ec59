//! `#if`: reads the line into items, and has them evaluated.

use super::expand::Context;
use super::report::Blame;
use super::token::{Kind, Token};
use super::{Engine, Flow};
use crate::Problem;
use crate::bytes::quoted;
use crate::dialect::{Rules, Width};
use crate::expr::{self, Arithmetic, Fault, Item};
use crate::source::Extent;

pub(super) struct Condition {
    items: Vec<Item>,
    /// For each item, where it is and where its spelling ends.
    sources: Vec<(Blame, usize)>,
    spellings: Vec<u8>,
    /// The last value read by any `#if`, in the dialects whose unary operators use it.
    pub stale_operand: Option<i32>,
    /// How many have been evaluated.
    pub count: usize,
}

impl Condition {
    pub fn new(rules: &Rules) -> Self {
        Self {
            items: Vec::new(),
            sources: Vec::new(),
            spellings: Vec::new(),
            stale_operand: rules.stale_unary_operand.then_some(0),
            count: 0,
        }
    }

    fn spelling(&self, index: usize) -> Option<String> {
        let start = index
            .checked_sub(1)
            .map_or(0, |before| self.sources[before].1);
        Some(quoted(&self.spellings[start..self.sources.get(index)?.1]))
    }
}

impl Engine<'_> {
    pub(super) fn if_expression(&mut self, directive: Token) -> Flow<Token> {
        let directive = self.input.extent(directive.start, directive.end);
        let (last, is_whole) = self.read_items()?;
        let holds = is_whole && self.decide(directive, last);
        self.conditionals.open(directive, holds);
        Ok(last)
    }

    /// Gives the last token read, and whether all before it were items.
    fn read_items(&mut self) -> Flow<(Token, bool)> {
        self.condition.items.clear();
        self.condition.sources.clear();
        self.condition.spellings.clear();
        loop {
            let mut token = self.expression_token();
            if token.ends_line() {
                return Ok((token, true));
            }
            if self.expand(token, Context::Operands)? {
                continue;
            }
            let blame = self.blame_token(token);
            let spelling = &self.input.window.bytes()[token.start..token.end];
            self.condition.spellings.extend_from_slice(spelling);
            let item = if spelling == b"defined" {
                self.defined(&mut token)?.ok_or(Problem::BadDefined)
            } else {
                self.item(token)
            };
            match item {
                Ok(item) => self.condition.items.push(item),
                Err(problem) => return Ok((self.reject(problem, token), false)),
            }
            self.condition
                .sources
                .push((blame, self.condition.spellings.len()));
        }
    }

    fn expression_token(&mut self) -> Token {
        loop {
            let token = self.next_token();
            match token.kind {
                Kind::Blank | Kind::Continuation => {}
                Kind::Comment if self.rules.if_comments_write_newlines => {
                    self.remove_comment(token)
                }
                Kind::Comment => self.ignore_comment(token),
                _ => return token,
            }
        }
    }

    fn item(&self, token: Token) -> Result<Item, Problem> {
        let spelling = self.spelling(token);
        let value = match (token.kind, spelling[0]) {
            (Kind::Name, _) => Some(0),
            (Kind::Other, b'$') if self.rules.dollar_in_names => Some(0),
            (Kind::Number, _) => expr::number(spelling, self.rules),
            (Kind::Quote, b'\'') => expr::character(spelling, self.rules),
            _ => {
                let operator = Item::operator(spelling);
                return operator.ok_or_else(|| Problem::IllegalCharacter(quoted(spelling)));
            }
        };
        value
            .map(Item::Value)
            .ok_or_else(|| Problem::IllegalNumber(quoted(spelling)))
    }

    /// Reads the operand of `defined`, and leaves the last token that it read in `token`.
    fn defined(&mut self, token: &mut Token) -> Flow<Option<Item>> {
        *token = self.expression_token();
        let has_parentheses = self.spelling(*token) == b"(";
        if has_parentheses {
            *token = self.expression_token();
        }
        if !matches!(token.kind, Kind::Name) {
            return Ok(None);
        }
        let is_findable = self.rules.defined_finds_long_names
            || token.end - token.start <= self.rules.significant_bytes;
        let is_defined = is_findable && self.look_up(*token).is_some();
        if has_parentheses {
            *token = self.expression_token();
            while self.expand(*token, Context::Operands)? {
                *token = self.expression_token();
            }
            if self.spelling(*token) != b")" {
                return Ok(None);
            }
        }
        Ok(Some(Item::Value(is_defined.into())))
    }

    fn decide(&mut self, directive: Extent, end: Token) -> bool {
        let arithmetic = Arithmetic {
            width: self.rules.if_width,
            stale_operand: self.condition.stale_operand,
            xor_has_own_level: false,
        };
        let condition = &mut self.condition;
        condition.count += 1;
        if let Some(stale) = &mut condition.stale_operand {
            *stale = expr::last_value(&condition.items, arithmetic).unwrap_or(*stale);
        }
        match expr::evaluate(&condition.items, arithmetic) {
            Ok(value) => {
                if self.options.extra_warnings {
                    self.warn_of_other_readings(directive, arithmetic, value != 0);
                }
                value != 0
            }
            Err((fault, index)) => {
                let problem = match fault {
                    Fault::MissingValue => Problem::MissingValue(condition.spelling(index)),
                    Fault::Unexpected => {
                        Problem::UnexpectedToken(condition.spelling(index).unwrap_or_default())
                    }
                    Fault::Unclosed => Problem::UnclosedExpression,
                    Fault::ChainedComparison => Problem::ChainedComparison,
                    Fault::TooDeep => Problem::ExpressionDepth,
                    Fault::DivisionByZero => Problem::DivisionByZero,
                    Fault::NegativeShift => Problem::NegativeShift,
                };
                let blame = match condition.sources.get(index) {
                    Some(&(blame, _)) => blame,
                    None => self.blame_token(end),
                };
                self.error(problem, blame);
                false
            }
        }
    }

    fn warn_of_other_readings(&mut self, directive: Extent, arithmetic: Arithmetic, holds: bool) {
        let (mut narrow, mut as_in_c) = (arithmetic, arithmetic);
        narrow.width = Width::Bits16;
        as_in_c.xor_has_own_level = true;
        for (other, problem) in [
            (narrow, Problem::DependsOnWidth),
            (as_in_c, Problem::DependsOnPrecedence),
        ] {
            if expr::evaluate(&self.condition.items, other).map(|value| value != 0) != Ok(holds) {
                self.lint(problem, Blame::from(directive));
            }
        }
    }
}
