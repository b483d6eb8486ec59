//! Which bytes can stand at the ends of a piece of text, and whether two such ends would join.
//!
//! An ANSI preprocessor keeps tokens apart. Reiser's puts bytes side by side, so `1-` and `-1` give `--`.

use std::ops::BitOr;

use super::tokens::{AnsiKind, Token};

/// The first byte of each operator of two bytes, with the bytes that can follow it there.
const OPERATORS: [(u8, &[u8]); 14] = [
    (b'+', b"+="),
    (b'-', b"-=>"),
    (b'*', b"="),
    (b'/', b"=*/"),
    (b'%', b"="),
    (b'&', b"&="),
    (b'|', b"|="),
    (b'^', b"="),
    (b'<', b"<="),
    (b'>', b">="),
    (b'=', b"="),
    (b'!', b"="),
    (b'#', b"#"),
    (b'.', b"."),
];
const NAME: u32 = 1 << OPERATORS.len();
const NUMBER: u32 = NAME << 1;
/// The end of a number in `e` or `p`, which takes a sign into the number.
const EXPONENT: u32 = NAME << 2;

/// The bit for each byte of an operator.
const BITS: [u32; 256] = {
    let (mut bits, mut index) = ([0; 256], 0);
    while index < OPERATORS.len() {
        bits[OPERATORS[index].0 as usize] = 1 << index;
        index += 1;
    }
    bits
};

/// What may stand at one end of a piece of text. It is empty where that is a blank.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    kinds: u32,
    /// The formals whose actuals may stand there, a bit for each.
    formals: u64,
}

impl BitOr for Edge {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            kinds: self.kinds | other.kinds,
            formals: self.formals | other.formals,
        }
    }
}

impl Edge {
    pub const ANY: Self = Self {
        kinds: u32::MAX,
        formals: 0,
    };

    /// Both ends of a token that stands for itself, or for an actual.
    #[inline]
    pub fn of(token: Token, text: &[u8]) -> Self {
        let kinds = match token.kind {
            AnsiKind::Name => NAME,
            AnsiKind::Number if matches!(text[token.end as usize - 1] | 0x20, b'e' | b'p') => {
                NUMBER | EXPONENT
            }
            AnsiKind::Number => NUMBER,
            AnsiKind::Mark(byte) => BITS[byte as usize],
            AnsiKind::Formal(formal @ ..64) => {
                return Self {
                    kinds: 0,
                    formals: 1 << formal,
                };
            }
            AnsiKind::Formal(_) => return Self::ANY,
            _ => 0,
        };
        Self { kinds, formals: 0 }
    }

    pub fn formals(self) -> impl Iterator<Item = usize> {
        let rest =
            std::iter::successors(Some(self.formals), |bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|&bits| bits != 0)
            .map(|bits| bits.trailing_zeros() as usize)
    }

    /// The edge with each formal replaced by what `actual` gives for it.
    pub fn with_actuals(self, actual: impl Fn(usize) -> Self) -> Self {
        self.formals()
            .map(actual)
            .fold(Self { formals: 0, ..self }, BitOr::bitor)
    }

    /// Whether this end of one text could become one token with the start of the next.
    pub fn joins(self, right: Self) -> bool {
        let bits = |bytes: &[u8]| {
            bytes
                .iter()
                .fold(0, |bits, &byte| bits | BITS[byte as usize])
        };
        let with_words = [
            (NAME | NUMBER, NAME | NUMBER),
            (NUMBER, bits(b".")),
            (bits(b"."), NUMBER),
            (EXPONENT, bits(b"+-")),
        ];
        let operators = OPERATORS
            .iter()
            .map(|&(first, seconds)| (BITS[first as usize], bits(seconds)));
        self.kinds != 0
            && right.kinds != 0
            && with_words
                .into_iter()
                .chain(operators)
                .any(|(left, next)| self.kinds & left != 0 && right.kinds & next != 0)
    }
}
