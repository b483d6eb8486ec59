//! Finds the next place where a rule may apply, a block of bytes at a time.
//!
//! Every search starts at a token's start, and relies on [`SENTINEL`] to end it.

use super::class::{CALL, DOLLAR, HASH, NEWLINE, QUOTING, SLASH, STAR, WORD};
use crate::macros::Filter;

pub const BLOCK: usize = 64;

/// Blocks overlap, so that the first eight bytes of a name, and both bytes of a pair, are in view.
pub const STEP: usize = BLOCK - 8;
const IN_STEP: u64 = (1 << STEP) - 1;

/// Follows the text. It stops every search, and makes a last newline look like a directive's.
pub const SENTINEL: [u8; BLOCK + 8] = {
    let mut bytes = [b' '; BLOCK + 8];
    (bytes[0], bytes[1], bytes[2], bytes[3]) = (b'#', b'\\', b'*', b'/');
    bytes
};

/// A block of bytes, loaded so that their classes can be asked for.
pub trait Block {
    fn load(bytes: &[u8; BLOCK]) -> Self;

    /// Bit `i` is set if byte `i` is in any of `CLASSES`.
    fn mask<const CLASSES: u8>(&self) -> u64;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop {
    pub at: usize,
    /// How many newlines were passed on the way.
    pub newlines: usize,
}

#[inline(always)]
fn bytes_at(text: &[u8], at: usize) -> &[u8; BLOCK] {
    match text.split_at(at).1.first_chunk() {
        Some(bytes) => bytes,
        None => unreachable!("the sentinel ends every search"),
    }
}

/// Runs `$stops` on each block until it gives a mask with a bit set, and stops at that bit.
// A macro rather than a function of a closure, which would lose the caller's target features.
macro_rules! search {
    ($text:ident, $from:ident, |$bytes:pat_param, $block:ident, $newline:pat_param| $stops:expr) => {{
        let (mut at, mut newlines) = ($from, 0);
        loop {
            let bytes = bytes_at($text, at);
            let $block = B::load(bytes);
            let newline = $block.mask::<NEWLINE>();
            let ($bytes, $newline) = (bytes, newline);
            let stops = $stops & IN_STEP;
            newlines += (newline & below_first(stops)).count_ones() as usize;
            if stops != 0 {
                at += stops.trailing_zeros() as usize;
                break Stop { at, newlines };
            }
            at += STEP;
        }
    }};
}

#[inline(always)]
fn below_first(stops: u64) -> u64 {
    !stops & stops.wrapping_sub(1) & IN_STEP
}

#[inline(always)]
fn comment_starts(block: &impl Block) -> u64 {
    block.mask::<SLASH>() & (block.mask::<STAR>() >> 1)
}

#[inline(always)]
fn newlines_before_hash(block: &impl Block, newline: u64) -> u64 {
    newline & (block.mask::<HASH>() >> 1)
}

/// Stops where [`skipped`] does, at `$`, and at a word that may be a macro's name.
#[inline(always)]
pub fn live<B: Block>(text: &[u8], from: usize, filter: &Filter) -> Stop {
    let mut word_goes_on = 0;
    search!(text, from, |bytes, block, newline| {
        let mut stops = block.mask::<{ QUOTING | DOLLAR }>()
            | comment_starts(&block)
            | newlines_before_hash(&block, newline);
        let word = block.mask::<WORD>();
        let mut starts = word & !((word << 1) | word_goes_on) & below_first(stops);
        word_goes_on = (word >> (STEP - 1)) & 1;
        while starts != 0 {
            let start = starts.trailing_zeros() as usize;
            if may_be_macro(bytes, word, start, filter) {
                stops |= 1 << start;
                break;
            }
            starts &= starts - 1;
        }
        stops
    })
}

/// What is in the first [`STEP`] bytes of a block, a bit for each byte.
pub struct Marks {
    /// The start of each word that may be a macro's name.
    pub names: u64,
    /// Each quote, backslash, `$`, comment, newline, parenthesis and comma.
    pub others: u64,
    /// Each byte of a word, in the whole block.
    pub words: u64,
}

#[inline(always)]
pub fn marks<B: Block>(text: &[u8], at: usize, word_goes_on: bool, filter: &Filter) -> Marks {
    let bytes = bytes_at(text, at);
    let block = B::load(bytes);
    let words = block.mask::<WORD>();
    let (mut starts, mut names) = (words & !((words << 1) | word_goes_on as u64) & IN_STEP, 0);
    while starts != 0 {
        let start = starts.trailing_zeros() as usize;
        names |= (may_be_macro(bytes, words, start, filter) as u64) << start;
        starts &= starts - 1;
    }
    let others = block.mask::<{ QUOTING | DOLLAR | NEWLINE }>() | block.mask::<CALL>();
    let others = (others | comment_starts(&block)) & IN_STEP;
    Marks {
        names,
        others,
        words,
    }
}

#[inline(always)]
fn may_be_macro(bytes: &[u8; BLOCK], words: u64, start: usize, filter: &Filter) -> bool {
    let length = (!(words >> start)).trailing_zeros() as usize;
    filter.may_have_word(bytes.split_at(start).1, length)
}

/// Stops at a quote, a backslash, a comment, or the newline before a `#`.
#[inline(always)]
pub fn skipped<B: Block>(text: &[u8], from: usize) -> Stop {
    search!(text, from, |_, block, newline| {
        block.mask::<QUOTING>() | comment_starts(&block) | newlines_before_hash(&block, newline)
    })
}

/// Stops at a quote, a backslash, a comment or a newline.
#[inline(always)]
pub fn in_line<B: Block>(text: &[u8], from: usize) -> Stop {
    search!(text, from, |_, block, newline| {
        block.mask::<QUOTING>() | comment_starts(&block) | newline
    })
}

/// Stops where [`in_line`] does, and at a `,` or `)` outside the `depth` inner parentheses.
#[inline(always)]
pub fn actual<B: Block>(text: &[u8], from: usize, depth: &mut usize) -> Stop {
    search!(text, from, |bytes, block, newline| {
        let mut stops = block.mask::<QUOTING>() | comment_starts(&block) | newline;
        let mut marks = block.mask::<CALL>() & below_first(stops);
        while marks != 0 {
            let mark = marks.trailing_zeros() as usize;
            let byte = bytes[mark];
            if *depth == 0 && byte != b'(' {
                stops |= 1 << mark;
                break;
            }
            *depth = *depth + (byte == b'(') as usize - (byte == b')') as usize;
            marks &= marks - 1;
        }
        stops
    })
}

/// Stops at `*/`.
#[inline(always)]
pub fn comment_end<B: Block>(text: &[u8], from: usize) -> Stop {
    search!(text, from, |_, block, _| {
        block.mask::<STAR>() & (block.mask::<SLASH>() >> 1)
    })
}

/// Appends the newline mask of each block of `text`, which needs no sentinel.
#[inline(always)]
pub fn newline_masks<B: Block>(text: &[u8], masks: &mut Vec<u64>) {
    let (blocks, rest) = text.as_chunks();
    for bytes in blocks {
        masks.push(B::load(bytes).mask::<NEWLINE>());
    }
    let mut last = [0; BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    masks.push(B::load(&last).mask::<NEWLINE>());
}
