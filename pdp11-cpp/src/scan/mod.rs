//! Fast searches for the places where a rule applies. The rules themselves are in `engine`.

/// Hands `$define` the signature of each search in `find`.
macro_rules! for_each_search {
    ($define:ident) => {
        $define! {
            live(text: &[u8], from: usize, filter: &Filter) -> Stop;
            marks(text: &[u8], at: usize, word_goes_on: bool, filter: &Filter) -> Marks;
            skipped(text: &[u8], from: usize) -> Stop;
            in_line(text: &[u8], from: usize) -> Stop;
            actual(text: &[u8], from: usize, depth: &mut usize) -> Stop;
            comment_end(text: &[u8], from: usize) -> Stop;
            newline_masks(text: &[u8], masks: &mut Vec<u64>);
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(crate) mod class;
mod find;
mod portable;

pub(crate) use find::{Marks, SENTINEL, STEP as MARKED, Stop};

use crate::macros::Filter;

#[derive(Clone, Copy)]
pub(crate) enum Scanner {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

macro_rules! dispatch {
    ($($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        impl Scanner {$(
            #[inline(always)]
            pub fn $name(self, $($argument: $type),*) $(-> $result)? {
                #[inline(never)]
                fn portable($($argument: $type),*) $(-> $result)? {
                    find::$name::<portable::Portable>($($argument),*)
                }
                match self {
                    Self::Portable => portable($($argument),*),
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
            true => avx2::Avx2::detect().map_or(Self::Portable, Self::Avx2),
            _ => Self::Portable,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::class::{CLASS, QUOTING};
    use super::*;

    fn naive(text: &[u8], from: usize, stops: impl Fn(u8, u8) -> bool) -> Stop {
        let at = (from..).find(|&at| stops(text[at], text[at + 1])).unwrap();
        let newlines = text[from..at].iter().filter(|&&byte| byte == b'\n').count();
        Stop { at, newlines }
    }

    #[test]
    fn every_scanner_agrees_with_a_naive_search_for_each_byte_in_each_place() {
        let opens = |a: u8, b: u8| CLASS[a as usize] == QUOTING || [a, b] == *b"/*";
        let directive = |a: u8, b: u8| opens(a, b) || [a, b] == *b"\n#";
        let word = |a: u8| a.is_ascii_alphanumeric() || b"_$".contains(&a);
        for scanner in [Scanner::new(false), Scanner::new(true)] {
            for (byte, place, next) in (0..=255u8)
                .flat_map(|byte| (0..130).map(move |place| (byte, place)))
                .flat_map(|(byte, place)| b"*/#".map(|next| (byte, place, next)))
            {
                let text = [
                    &b" \n".repeat(65)[..place],
                    b" ",
                    &[byte, next, b' '],
                    &SENTINEL,
                ]
                .concat();
                assert_eq!(scanner.skipped(&text, 0), naive(&text, 0, directive));
                assert_eq!(
                    scanner.live(&text, 0, &Filter::everything()),
                    naive(&text, 0, |a, b| directive(a, b) || word(a))
                );
                assert_eq!(
                    scanner.comment_end(&text, 0),
                    naive(&text, 0, |a, b| [a, b] == *b"*/")
                );
                assert_eq!(
                    scanner.actual(&text, place, &mut 0),
                    naive(&text, place, |a, b| opens(a, b) || b"\n,)".contains(&a))
                );
            }
        }
    }
}
