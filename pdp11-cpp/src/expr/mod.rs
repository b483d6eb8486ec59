//! The expressions of `#if`, once their macros are expanded.

mod evaluate;
mod literal;
mod parse;

pub(crate) use evaluate::{Arithmetic, UnaryOperand};
pub(crate) use literal::{character, number};
pub(crate) use parse::Precedence;
#[cfg(feature = "rewrite")]
pub(crate) use {
    evaluate::{Evaluator, Value},
    parse::{Algebra, parse},
};

/// What is wrong with an expression. It is as wide as an index, so that a value has no padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(usize)]
pub(crate) enum Fault {
    MissingValue,
    /// The item stands where only an operator or the end could.
    Unexpected,
    Unclosed,
    ChainedComparison,
    TooDeep,
    DivisionByZero,
    NegativeShift,
}

/// A fault, and the index of the item at which it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Failure {
    pub fault: Fault,
    pub index: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binary {
    Comma,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// An operand or an operator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Item {
    Number(i32),
    /// An operand that depends on a macro whose definition is not known.
    Unknown,
    Binary(Binary),
    Not,
    Complement,
    Question,
    Colon,
    Open,
    Close,
}

impl Item {
    pub fn operator(spelling: &[u8]) -> Option<Self> {
        Some(Self::Binary(match spelling {
            b"!" => return Some(Self::Not),
            b"~" => return Some(Self::Complement),
            b"?" => return Some(Self::Question),
            b":" => return Some(Self::Colon),
            b"(" => return Some(Self::Open),
            b")" => return Some(Self::Close),
            b"," => Binary::Comma,
            b"||" => Binary::Or,
            b"&&" => Binary::And,
            b"|" => Binary::BitOr,
            b"^" => Binary::BitXor,
            b"&" => Binary::BitAnd,
            b"==" => Binary::Equal,
            b"!=" => Binary::NotEqual,
            b"<" => Binary::Less,
            b">" => Binary::Greater,
            b"<=" => Binary::LessOrEqual,
            b">=" => Binary::GreaterOrEqual,
            b"<<" => Binary::ShiftLeft,
            b">>" => Binary::ShiftRight,
            b"+" => Binary::Add,
            b"-" => Binary::Subtract,
            b"*" => Binary::Multiply,
            b"/" => Binary::Divide,
            b"%" => Binary::Remainder,
            _ => return None,
        }))
    }
}
