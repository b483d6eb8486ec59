//! The grammar of `#if`.
//!
//! It is operator precedence parsing on a stack of its own, so that no nesting overflows the real one.

use super::{Binary, Failure, Fault, Item};
use crate::limits;

/// What to make of each form in an expression. Each method is told the index of the form's item.
pub(crate) trait Algebra {
    type Value;

    fn operand(&mut self, index: usize) -> Self::Value;
    fn unary(&mut self, index: usize, operand: Self::Value) -> Self::Value;
    fn binary(
        &mut self,
        left: Self::Value,
        operator: Binary,
        index: usize,
        right: Self::Value,
    ) -> Self::Value;
    /// `test ? then : otherwise`.
    fn choice(
        &mut self,
        test: Self::Value,
        then: Self::Value,
        otherwise: Self::Value,
    ) -> Self::Value;
    /// A value in parentheses.
    fn group(&mut self, inner: Self::Value) -> Self::Value {
        inner
    }
}

/// How tightly `^` binds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precedence {
    /// `^` and `|` share a level, as in every dialect.
    Reiser,
    /// `^` binds tighter than `|`.
    C,
}

/// An operator that waits for its last operand.
enum Waiting<V> {
    Open,
    Unary(usize),
    Binary(V, Binary, usize),
    Then(V),
    Else(V, V),
}

/// That of `(` and `?`, which wait for their mates.
const UNBOUND_LEVEL: u8 = 0;
const LOOSEST_LEVEL: u8 = 1;
const UNARY_LEVEL: u8 = u8::MAX;
const CHOICE_LEVEL: u8 = 2;
const COMPARISON_LEVELS: [u8; 2] = [8, 9];

impl Precedence {
    fn level(self, operator: Binary) -> u8 {
        use Binary::*;
        match operator {
            Comma => LOOSEST_LEVEL,
            Or => 3,
            And => 4,
            BitXor if self == Self::C => 6,
            BitOr | BitXor => 5,
            BitAnd => 7,
            Equal | NotEqual => 8,
            Less | Greater | LessOrEqual | GreaterOrEqual => 9,
            ShiftLeft | ShiftRight => 10,
            Add | Subtract => 11,
            Multiply | Divide | Remainder => 12,
        }
    }
}

struct Stack<'a, A: Algebra> {
    /// Each with the level at which it binds.
    waiting: Vec<(u8, Waiting<A::Value>)>,
    algebra: &'a mut A,
    precedence: Precedence,
}

impl<A: Algebra> Stack<'_, A> {
    /// Applies the waiting operators that bind at `level` or tighter.
    #[inline(always)]
    fn reduce(&mut self, mut value: A::Value, level: u8) -> A::Value {
        while let Some((_, waiting)) = self.waiting.pop_if(|(binds, _)| *binds >= level) {
            value = apply(self.algebra, waiting, value);
        }
        value
    }

    /// Takes in the item at `index`, and gives the operand that is complete after it, if one is.
    fn take(
        &mut self,
        operand: Option<A::Value>,
        item: Item,
        index: usize,
    ) -> Result<Option<A::Value>, Fault> {
        let waiting = match (operand, item) {
            (None, Item::Number(_) | Item::Unknown) => {
                return Ok(Some(self.algebra.operand(index)));
            }
            (None, Item::Open) => (UNBOUND_LEVEL, Waiting::Open),
            (None, Item::Not | Item::Complement | Item::Binary(Binary::Subtract)) => {
                (UNARY_LEVEL, Waiting::Unary(index))
            }
            (None, _) => return Err(Fault::MissingValue),
            (Some(value), Item::Binary(operator)) => {
                let level = self.precedence.level(operator);
                let value = self.reduce(value, level + 1);
                if matches!(self.waiting.last(), Some(&(before, _)) if before == level)
                    && COMPARISON_LEVELS.contains(&level)
                {
                    return Err(Fault::ChainedComparison);
                }
                (
                    level,
                    Waiting::Binary(self.reduce(value, level), operator, index),
                )
            }
            (Some(value), Item::Question) => (
                UNBOUND_LEVEL,
                Waiting::Then(self.reduce(value, CHOICE_LEVEL + 1)),
            ),
            (Some(value), Item::Colon | Item::Close) => {
                let value = self.reduce(value, LOOSEST_LEVEL);
                match (self.waiting.pop(), item) {
                    (Some((_, Waiting::Then(test))), Item::Colon) => {
                        (CHOICE_LEVEL, Waiting::Else(test, value))
                    }
                    (Some((_, Waiting::Open)), Item::Close) => {
                        return Ok(Some(self.algebra.group(value)));
                    }
                    _ => return Err(Fault::Unexpected),
                }
            }
            (Some(_), _) => return Err(Fault::Unexpected),
        };
        self.waiting.push(waiting);
        if self.waiting.len() > limits::EXPRESSION_DEPTH {
            return Err(Fault::TooDeep);
        }
        Ok(None)
    }
}

/// Applies an operator that has waited to its last operand.
#[inline(always)]
fn apply<A: Algebra>(algebra: &mut A, waiting: Waiting<A::Value>, last: A::Value) -> A::Value {
    match waiting {
        Waiting::Unary(index) => algebra.unary(index, last),
        Waiting::Binary(left, operator, index) => algebra.binary(left, operator, index, last),
        Waiting::Else(test, then) => algebra.choice(test, then, last),
        Waiting::Open | Waiting::Then(_) => unreachable!("these bind at no level"),
    }
}

/// Parses the items, and gives what `algebra` makes of them.
pub(crate) fn parse<A: Algebra>(
    items: &[Item],
    precedence: Precedence,
    algebra: &mut A,
) -> Result<A::Value, Failure> {
    let mut stack = Stack {
        waiting: Vec::with_capacity((items.len() / 2).min(16)),
        algebra,
        precedence,
    };
    let mut operand = None;
    for (index, &item) in items.iter().enumerate() {
        operand = stack
            .take(operand, item, index)
            .map_err(|fault| Failure { fault, index })?;
    }
    let at_end = |fault| {
        Err(Failure {
            fault,
            index: items.len(),
        })
    };
    match operand.map(|value| stack.reduce(value, LOOSEST_LEVEL)) {
        Some(value) if stack.waiting.is_empty() => Ok(value),
        Some(_) => at_end(Fault::Unclosed),
        None => at_end(Fault::MissingValue),
    }
}
