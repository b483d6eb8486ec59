//! Fast searches for the places where a rule of the language may apply.
//!
//! The searches hold no rules: the lexer decides what each place means. Every search starts at the
//! start of a token, and relies on [`SENTINEL`] to end it.

pub(crate) mod class;
mod filter;
mod lead;
mod scalar;
mod simd;
mod vector;

pub(crate) use filter::{Filter, first_eight};
pub(crate) use lead::Lead;
pub(crate) use scalar::Scalar;
pub(crate) use simd::Native;
pub(crate) use vector::Vectors;

/// How many bytes a vector search looks at in one step.
pub(crate) const BLOCK: usize = 64;

/// Follows the text. It stops every search, and makes a last newline look like a directive's.
pub(crate) const SENTINEL: [u8; BLOCK + 16] = {
    let mut bytes = [b' '; BLOCK + 16];
    (bytes[0], bytes[1], bytes[2], bytes[3]) = (b'#', b'\\', b'*', b'/');
    bytes
};

/// Where a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stop {
    pub at: usize,
    /// How many newlines were passed on the way.
    pub newlines: usize,
}

/// A word at which a search has stopped.
#[derive(Clone, Copy)]
pub(crate) struct Word {
    /// It is at least this long.
    pub length: usize,
    /// Its [`first_eight`] bytes.
    pub head: u64,
}

/// The searches. They exist once a byte at a time, and once for any kind of vector.
pub(crate) trait Scan: Copy {
    /// Stops where `skipped` does, at `$`, and at a word that passes the filter.
    fn live(self, text: &[u8], from: usize, filter: &Filter) -> (Stop, Option<Word>);

    /// Stops at a quote, a backslash, a comment, or the newline before a `#`.
    fn skipped(self, text: &[u8], from: usize) -> Stop;

    /// Stops at a quote, a backslash, `$`, a comment or a newline.
    fn in_line(self, text: &[u8], from: usize) -> usize;

    /// Shows each parenthesis and comma to `goes_on`, with its index. It finds the one for which
    /// that gives `false`, or else fails where `in_line` stops.
    fn in_call(
        self,
        text: &[u8],
        from: usize,
        goes_on: impl FnMut(u8, usize) -> bool,
    ) -> Result<usize, usize>;

    /// Stops at `*/`.
    fn comment_end(self, text: &[u8], from: usize) -> Stop;

    /// Appends a word for each block, with a bit for each newline.
    fn newline_masks(self, blocks: &[[u8; BLOCK]], masks: &mut Vec<u64>);
}

/// The searches that this processor runs best, chosen at run time.
#[derive(Clone, Copy)]
pub(crate) enum Scanner {
    Scalar,
    Vector(Native),
}

impl Scanner {
    pub fn new(wants_vectors: bool) -> Self {
        match Native::detect() {
            Some(native) if wants_vectors => Self::Vector(native),
            _ => Self::Scalar,
        }
    }
}

/// Compiles `$body` once for each kind of scanner, with `$scan` as that kind.
///
/// A hot loop uses this so that the searches are inlined into it. What it calls must be
/// `#[inline(always)]`, or it is compiled without the processor's vector instructions.
macro_rules! with_scan {
    ($scanner:expr, |$scan:ident| $body:expr) => {
        match $scanner {
            $crate::scan::Scanner::Scalar => {
                let $scan = $crate::scan::Scalar;
                $body
            }
            $crate::scan::Scanner::Vector(native) => native.enable(
                #[inline(always)]
                || {
                    let $scan = $crate::scan::Vectors(native);
                    $body
                },
            ),
        }
    };
}
pub(crate) use with_scan;

/// These choose their kind at each search, for code that searches seldom.
impl Scan for Scanner {
    fn live(self, text: &[u8], from: usize, filter: &Filter) -> (Stop, Option<Word>) {
        with_scan!(self, |scan| scan.live(text, from, filter))
    }

    fn skipped(self, text: &[u8], from: usize) -> Stop {
        with_scan!(self, |scan| scan.skipped(text, from))
    }

    fn in_line(self, text: &[u8], from: usize) -> usize {
        with_scan!(self, |scan| scan.in_line(text, from))
    }

    fn in_call(
        self,
        text: &[u8],
        from: usize,
        goes_on: impl FnMut(u8, usize) -> bool,
    ) -> Result<usize, usize> {
        with_scan!(self, |scan| scan.in_call(text, from, goes_on))
    }

    fn comment_end(self, text: &[u8], from: usize) -> Stop {
        with_scan!(self, |scan| scan.comment_end(text, from))
    }

    fn newline_masks(self, blocks: &[[u8; BLOCK]], masks: &mut Vec<u64>) {
        with_scan!(self, |scan| scan.newline_masks(blocks, masks))
    }
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use super::*;

    fn filters() -> [Filter; 3] {
        let mut some = Filter::new(4096);
        for name in ["a", "Z9", "_", "abcdefgh", "b_1"] {
            some.insert(first_eight(name.as_bytes(), 0, name.len()));
        }
        [Filter::everything(), some, Filter::new(64)]
    }

    /// What every search gives for `text`, from each of `starts`.
    fn results(scanner: Scanner, text: &[u8], starts: &[usize], filter: &Filter) -> Vec<String> {
        let text = [text, &SENTINEL].concat();
        let mut results = Vec::new();
        with_scan!(scanner, |scan| {
            for &from in starts {
                // A vector may see only the first eight bytes of a word.
                let (Stop { at, newlines }, word) = scan.live(&text, from, filter);
                let word = word.map(|word| (word.length.min(8), word.head));
                results.push(format!("live {at} {newlines} {word:?}"));
                let mut marks = Vec::new();
                let end = scan.in_call(&text, at, |mark, at| {
                    marks.push((mark, at));
                    marks.len() < 3
                });
                let (Ok(stop) | Err(stop)) = end;
                results.push(format!(
                    "call {marks:?} {end:?} {}",
                    scan.in_line(&text, stop)
                ));
                results.push(format!(
                    "{:?} {:?}",
                    scan.skipped(&text, from),
                    scan.comment_end(&text, from)
                ));
            }
            let mut masks = Vec::new();
            scan.newline_masks(text.as_chunks().0, &mut masks);
            results.push(format!("{masks:?}"));
        });
        results
    }

    fn assert_twins_agree(text: &[u8], starts: &[usize], filters: &[Filter]) {
        let native = Native::detect().expect("this test needs AVX2 or NEON");
        for filter in filters {
            let [vector, scalar] = [Scanner::Vector(native), Scanner::Scalar]
                .map(|one| results(one, text, starts, filter));
            assert_eq!(vector, scalar, "{}", text.escape_ascii());
        }
    }

    #[test]
    fn the_vector_searches_agree_with_the_scalar_ones_for_each_byte_in_each_place() {
        let filters = filters();
        for byte in 0..=255u8 {
            for place in (0..3).chain(28..34).chain(52..66).chain(108..114) {
                for next in *b"*/#" {
                    let text = [&b" \n".repeat(65)[..place], b" ", &[byte, next, b' ']].concat();
                    assert_twins_agree(&text, &[0, place], &filters[..2]);
                }
            }
        }
    }

    #[test]
    fn the_twins_agree_on_which_words_pass_a_filter_wherever_a_block_ends() {
        let filters = filters();
        let words = "a aa Z9 Z 9Z9 _ abcdefg abcdefgh abcdefghijk b_1 b_12 xa a\u{e9} ((,a)";
        for word in words.split(' ') {
            for place in 0..130 {
                for filler in [" ", "xy ", "abcdefg\n", "x"] {
                    let text = [&filler.repeat(place)[..place], word, " q a"].concat();
                    assert_twins_agree(text.as_bytes(), &[0], &filters);
                }
            }
        }
        let stop_with = |filter| {
            Scalar
                .live(&[b"x Z Z9 ", &SENTINEL[..]].concat(), 0, filter)
                .0
                .at
        };
        assert_eq!(filters.each_ref().map(stop_with), [0, 4, 8]);
    }
}
