//! Operator precedence parsing on a stack of its own, so that no nesting overflows the real one.

use super::{Binary, Item};
use crate::dialect::Width;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    MissingValue,
    /// Where an operator, or the end, could stand.
    Unexpected,
    Unclosed,
    ChainedComparison,
    TooDeep,
    DivisionByZero,
    NegativeShift,
}

/// A fault, and the index of the item at which it is.
type Blame = (Fault, usize);

/// An arithmetic fault is a value, so that `&&`, `||` and `?:` can discard it.
type Value = Result<i32, Blame>;

#[derive(Clone, Copy)]
pub(crate) struct Arithmetic {
    pub width: Width,
    /// What unary operators apply to before any value is read, where they ignore their operand.
    pub stale_operand: Option<i32>,
    /// Whether `^` binds tighter than `|`, as in C.
    pub xor_has_own_level: bool,
}

/// An operator that waits for its last operand.
enum Waiting {
    Open,
    Unary(Item, Option<i32>),
    Binary(Value, Binary, usize),
    Then(Value),
    Else(Value, Value),
}

const CONDITIONAL_LEVEL: u8 = 2;
const COMPARISON_LEVELS: [u8; 2] = [8, 9];

pub(crate) fn evaluate(items: &[Item], arithmetic: Arithmetic) -> Value {
    let mut stack = Vec::new();
    let mut stale = arithmetic.stale_operand;
    let mut operand = None;
    for (index, &item) in items.iter().enumerate() {
        match (operand.take(), item) {
            (None, Item::Value(value)) => {
                let value = arithmetic.wrap(value);
                stale = stale.and(Some(value));
                operand = Some(Ok(value));
            }
            (None, Item::Open) => stack.push(Waiting::Open),
            (None, Item::Not | Item::Complement | Item::Binary(Binary::Subtract)) => {
                stack.push(Waiting::Unary(item, stale));
            }
            (Some(value), Item::Binary(operator)) => {
                let level = arithmetic.level(operator);
                let value = arithmetic.reduce(&mut stack, value, level + 1);
                if let Some(Waiting::Binary(_, before, _)) = stack.last()
                    && arithmetic.level(*before) == level
                    && COMPARISON_LEVELS.contains(&level)
                {
                    return Err((Fault::ChainedComparison, index));
                }
                let value = arithmetic.reduce(&mut stack, value, level);
                stack.push(Waiting::Binary(value, operator, index));
            }
            (Some(value), Item::Question) => {
                let value = arithmetic.reduce(&mut stack, value, CONDITIONAL_LEVEL + 1);
                stack.push(Waiting::Then(value));
            }
            (Some(value), Item::Colon | Item::Close) => {
                let value = arithmetic.reduce(&mut stack, value, 0);
                match (stack.pop(), item) {
                    (Some(Waiting::Then(test)), Item::Colon) => {
                        stack.push(Waiting::Else(test, value));
                    }
                    (Some(Waiting::Open), Item::Close) => operand = Some(value),
                    _ => return Err((Fault::Unexpected, index)),
                }
            }
            (None, _) => return Err((Fault::MissingValue, index)),
            (Some(_), _) => return Err((Fault::Unexpected, index)),
        }
        if stack.len() > limits::EXPRESSION_DEPTH {
            return Err((Fault::TooDeep, index));
        }
    }
    match operand.map(|value| arithmetic.reduce(&mut stack, value, 0)) {
        Some(value) if stack.is_empty() => value,
        Some(_) => Err((Fault::Unclosed, items.len())),
        None => Err((Fault::MissingValue, items.len())),
    }
}

/// The stale operand that these items leave for the next `#if`.
pub(crate) fn last_value(items: &[Item], arithmetic: Arithmetic) -> Option<i32> {
    items.iter().rev().find_map(|item| match item {
        Item::Value(value) => Some(arithmetic.wrap(*value)),
        _ => None,
    })
}

impl Arithmetic {
    fn wrap(self, value: i32) -> i32 {
        match self.width {
            Width::Bits16 => (value as i16).into(),
            Width::Bits32 => value,
        }
    }

    fn level(self, operator: Binary) -> u8 {
        use Binary::*;
        match operator {
            Comma => 1,
            Or => 3,
            And => 4,
            BitXor if self.xor_has_own_level => 6,
            BitOr | BitXor => 5,
            BitAnd => 7,
            Equal | NotEqual => 8,
            Less | Greater | LessOrEqual | GreaterOrEqual => 9,
            ShiftLeft | ShiftRight => 10,
            Add | Subtract => 11,
            Multiply | Divide | Remainder => 12,
        }
    }

    /// Applies the waiting operators that bind at `level` or tighter.
    fn reduce(self, stack: &mut Vec<Waiting>, mut value: Value, level: u8) -> Value {
        loop {
            value = match stack.last() {
                Some(&Waiting::Unary(operator, stale)) => {
                    value.map(|value| unary(operator, stale.unwrap_or(value)))
                }
                Some(&Waiting::Binary(left, operator, index)) if self.level(operator) >= level => {
                    binary(left, operator, value, index)
                }
                Some(&Waiting::Else(test, then)) if CONDITIONAL_LEVEL >= level => {
                    test.and_then(|test| if test != 0 { then } else { value })
                }
                _ => return value,
            }
            .map(|value| self.wrap(value));
            stack.pop();
        }
    }
}

fn unary(operator: Item, value: i32) -> i32 {
    match operator {
        Item::Not => (value == 0).into(),
        Item::Complement => !value,
        _ => value.wrapping_neg(),
    }
}

fn binary(left: Value, operator: Binary, right: Value, index: usize) -> Value {
    use Binary::*;
    let left = left?;
    let right = match operator {
        Or if left != 0 => return Ok(1),
        And if left == 0 => return Ok(0),
        _ => right?,
    };
    Ok(match operator {
        Divide | Remainder if right == 0 => return Err((Fault::DivisionByZero, index)),
        ShiftLeft | ShiftRight if right < 0 => return Err((Fault::NegativeShift, index)),
        Comma => right,
        Or | And => (right != 0).into(),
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
