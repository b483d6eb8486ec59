//! Fast searches for the places where a rule applies. The rules themselves are in `engine`.
//!
//! Every search starts at a token's start, and relies on [`SENTINEL`] to end it.

/// Hands `$define` the signature of each search. `scalar` and `avx2` each have them all.
macro_rules! for_each_search {
    ($define:ident) => {
        $define! {
            /// Stops where `skipped` does, at `$`, and at a word that may be a macro's name.
            live(text: &[u8], from: usize, filter: &Filter) -> Stop;
            /// What is in the block at `at`.
            marks(text: &[u8], at: usize, word_goes_on: bool, filter: &Filter) -> Marks;
            /// Stops at a quote, a backslash, a comment, or the newline before a `#`.
            skipped(text: &[u8], from: usize) -> Stop;
            /// Stops at a quote, a backslash, a comment or a newline.
            in_line(text: &[u8], from: usize) -> Stop;
            /// Stops where `in_line` does, and at a `,` or `)` outside `depth` parentheses.
            actual(text: &[u8], from: usize, depth: &mut usize) -> Stop;
            /// Stops at `*/`.
            comment_end(text: &[u8], from: usize) -> Stop;
            /// Appends a word for each block, with a bit for each newline.
            newline_masks(blocks: &[[u8; BLOCK]], masks: &mut Vec<u64>);
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(crate) mod class;
mod scalar;

use crate::macros::Filter;

pub(crate) const BLOCK: usize = 64;

/// Blocks overlap, so that the first eight bytes of a name, and both bytes of a pair, are in view.
pub(crate) const MARKED: usize = BLOCK - 8;
const MARKED_BITS: u64 = (1 << MARKED) - 1;

/// Follows the text. It stops every search, and makes a last newline look like a directive's.
pub(crate) const SENTINEL: [u8; BLOCK + 16] = {
    let mut bytes = [b' '; BLOCK + 16];
    (bytes[0], bytes[1], bytes[2], bytes[3]) = (b'#', b'\\', b'*', b'/');
    bytes
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stop {
    pub at: usize,
    /// How many newlines were passed on the way.
    pub newlines: usize,
}

/// What is in the first [`MARKED`] bytes of a block, a bit for each byte.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Marks {
    /// The start of each word that may be a macro's name.
    pub names: u64,
    /// Each quote, backslash, `$`, comment, newline, parenthesis and comma.
    pub others: u64,
    /// Each byte of a word, in the whole block.
    pub words: u64,
}

#[derive(Clone, Copy)]
pub(crate) enum Scanner {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

macro_rules! dispatch {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        impl Scanner {$(
            $(#[$doc])*
            #[inline(always)]
            pub fn $name(self, $($argument: $type),*) $(-> $result)? {
                match self {
                    Self::Scalar => scalar::$name($($argument),*),
                    #[cfg(target_arch = "x86_64")]
                    Self::Avx2(avx2) => avx2.$name($($argument),*),
                }
            }
        )*}
    };
}
for_each_search!(dispatch);

impl Scanner {
    pub fn new(vectors: bool) -> Self {
        match vectors {
            #[cfg(target_arch = "x86_64")]
            true => avx2::Avx2::detect().map_or(Self::Scalar, Self::Avx2),
            _ => Self::Scalar,
        }
    }
}

#[inline(always)]
fn word_starts(words: u64, word_goes_on: bool) -> u64 {
    words & !((words << 1) | word_goes_on as u64) & MARKED_BITS
}

/// Those of the words that start at `starts`, in the block at `at`, that pass the filter.
#[inline(always)]
fn names_among(mut starts: u64, words: u64, text: &[u8], at: usize, filter: &Filter) -> u64 {
    let mut names = 0;
    while starts != 0 {
        let start = starts.trailing_zeros() as usize;
        let length = (!words >> start).trailing_zeros() as usize;
        names |= (filter.may_have_word(text, at + start, length) as u64) << start;
        starts &= starts - 1;
    }
    names
}

/// Counts a parenthesis or a comma, unless it ends an actual.
#[inline(always)]
fn passes_mark(mark: u8, depth: &mut usize) -> bool {
    let is_inside = *depth > 0 || mark == b'(';
    if is_inside {
        *depth = *depth + (mark == b'(') as usize - (mark == b')') as usize;
    }
    is_inside
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_searches_agree_with_the_scalar_ones_for_each_byte_in_each_place() {
        let (one, other, filter) = (Scanner::new(true), Scanner::Scalar, Filter::everything());
        for (byte, place) in (0..=255u8).flat_map(|byte| (0..130).map(move |place| (byte, place))) {
            for next in *b"*/#" {
                let text = [
                    &b" \n".repeat(65)[..place],
                    b" ",
                    &[byte, next, b' '],
                    &SENTINEL,
                ]
                .concat();
                let results = [one, other].map(|scanner| {
                    let mut depth = usize::from(next == b'#');
                    let stops = [
                        scanner.live(&text, 0, &filter),
                        scanner.skipped(&text, 0),
                        scanner.comment_end(&text, 0),
                        scanner.in_line(&text, place),
                        scanner.actual(&text, place, &mut depth),
                    ];
                    let mut masks = Vec::new();
                    scanner.newline_masks(text.as_chunks().0, &mut masks);
                    let marks = scanner.marks(&text, 0, false, &filter);
                    (stops, depth, masks, marks)
                });
                assert_eq!(results[0], results[1], "{byte:#x} at {place}");
            }
        }
    }
}
