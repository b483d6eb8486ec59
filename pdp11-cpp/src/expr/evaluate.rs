//! The value of an expression, which may be unknown.

use super::parse::{Algebra, Precedence, parse};
use super::{Binary, Failure, Fault, Item};
use crate::dialect::{Rules, Width};

/// A number, or `None` where it depends on something unknown.
///
/// A fault of arithmetic is a value too, so that `&&`, `||` and `?:` can discard it.
pub(crate) type Value = Result<Option<i32>, Failure>;

/// What a unary operator applies to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnaryOperand {
    /// The operand that follows it.
    Right,
    /// The last value read before it. This is the one that earlier `#if`s have left, if it is known.
    Stale(Option<i32>),
}

/// How a dialect computes.
#[derive(Clone, Copy)]
pub(crate) struct Arithmetic {
    pub width: Width,
    pub unary_operand: UnaryOperand,
    pub precedence: Precedence,
}

impl Arithmetic {
    /// The arithmetic of a run's first `#if`.
    pub fn of(rules: &Rules) -> Self {
        let unary_operand = match rules.stale_unary_operand {
            true => UnaryOperand::Stale(Some(0)),
            false => UnaryOperand::Right,
        };
        Self {
            width: rules.if_width,
            unary_operand,
            precedence: Precedence::Reiser,
        }
    }

    pub fn evaluate(self, items: &[Item]) -> Value {
        parse(items, self.precedence, &mut Evaluator::new(self, items))?
    }

    /// The arithmetic of the next `#if` after one with these items.
    pub fn after(mut self, items: &[Item]) -> Self {
        if let UnaryOperand::Stale(stale) = &mut self.unary_operand {
            let last = items.iter().rev().find_map(|item| match *item {
                Item::Number(number) => Some(Some(self.width.wrap(number))),
                Item::Unknown => Some(None),
                _ => None,
            });
            *stale = last.unwrap_or(*stale);
        }
        self
    }
}

pub(crate) struct Evaluator<'i> {
    arithmetic: Arithmetic,
    items: &'i [Item],
}

impl<'i> Evaluator<'i> {
    pub fn new(arithmetic: Arithmetic, items: &'i [Item]) -> Self {
        Self { arithmetic, items }
    }
}

impl Algebra for Evaluator<'_> {
    type Value = Value;

    fn operand(&mut self, index: usize) -> Value {
        Ok(match self.items[index] {
            Item::Number(number) => Some(self.arithmetic.width.wrap(number)),
            _ => None,
        })
    }

    fn unary(&mut self, index: usize, operand: Value) -> Value {
        let operand = match (
            operand?,
            self.arithmetic.after(&self.items[..index]).unary_operand,
        ) {
            (operand, UnaryOperand::Right) | (_, UnaryOperand::Stale(operand)) => operand,
        };
        Ok(operand.map(|number| {
            self.arithmetic.width.wrap(match self.items[index] {
                Item::Not => (number == 0).into(),
                Item::Complement => !number,
                _ => number.wrapping_neg(),
            })
        }))
    }

    fn binary(&mut self, left: Value, operator: Binary, index: usize, right: Value) -> Value {
        let decided = |operand: Option<i32>| match (operator, operand?) {
            (Binary::Or, number) if number != 0 => Some(1),
            (Binary::And, 0) => Some(0),
            _ => None,
        };
        let left = left?;
        if let Some(result) = decided(left) {
            return Ok(Some(result));
        }
        match (left, right?) {
            (Some(left), Some(right)) => match apply(left, operator, right) {
                Ok(number) => Ok(Some(self.arithmetic.width.wrap(number))),
                Err(fault) => Err(Failure { fault, index }),
            },
            (_, right) => Ok(decided(right)),
        }
    }

    fn choice(&mut self, test: Value, then: Value, otherwise: Value) -> Value {
        match test? {
            Some(0) => otherwise,
            Some(_) => then,
            None => Ok(then?.filter(|&number| otherwise == Ok(Some(number)))),
        }
    }
}

fn apply(left: i32, operator: Binary, right: i32) -> Result<i32, Fault> {
    use Binary::*;
    Ok(match operator {
        Divide | Remainder if right == 0 => return Err(Fault::DivisionByZero),
        ShiftLeft | ShiftRight if right < 0 => return Err(Fault::NegativeShift),
        Comma => right,
        Or => (left != 0 || right != 0).into(),
        And => (left != 0 && right != 0).into(),
        BitOr => left | right,
        BitXor => left ^ right,
        BitAnd => left & right,
        Equal => (left == right).into(),
        NotEqual => (left != right).into(),
        Less => (left < right).into(),
        Greater => (left > right).into(),
        LessOrEqual => (left <= right).into(),
        GreaterOrEqual => (left >= right).into(),
        ShiftLeft => left.unbounded_shl(right.cast_unsigned()),
        ShiftRight => left.unbounded_shr(right.cast_unsigned()),
        Add => left.wrapping_add(right),
        Subtract => left.wrapping_sub(right),
        Multiply => left.wrapping_mul(right),
        Divide => left.wrapping_div(right),
        Remainder => left.wrapping_rem(right),
    })
}
