//! The searches a block at a time, with AVX2. This is the crate's only `unsafe` code.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::class::{CALL, CLASS, DOLLAR, HASH, NEWLINE, QUOTING, Rows, SLASH, STAR, WORD};
use super::{BLOCK, MARKED, MARKED_BITS, Marks, Stop};
use crate::macros::Filter;

/// Proof that the processor has the instructions that this module uses.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

macro_rules! checked_searches {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        impl Avx2 {$(
            #[inline(always)]
            pub fn $name(self, $($argument: $type),*) $(-> $result)? {
                // SAFETY: `self` exists only where `detect` found the features.
                unsafe { $name($($argument),*) }
            }
        )*}
    };
}
for_each_search!(checked_searches);

const fn in_both_lanes(table: [u8; 16]) -> __m256i {
    // SAFETY: any 32 bytes are a vector.
    unsafe { transmute([table, table]) }
}

/// At each low nibble, the one byte of `classes` that has it.
const fn members(classes: u8) -> __m256i {
    const NOBODY: u8 = 0x80;
    let mut table = [NOBODY; 16];
    let mut byte = 0;
    while byte < 128 {
        if CLASS[byte] & classes != 0 {
            assert!(table[byte % 16] == NOBODY, "two members share a nibble");
            table[byte % 16] = byte as u8;
        }
        byte += 1;
    }
    in_both_lanes(table)
}

const WORDS: Rows = Rows::of_class(WORD);
const ROW_BITS: __m256i = in_both_lanes([1, 2, 4, 8, 16, 32, 64, 128, 1, 1, 1, 1, 1, 1, 1, 1]);

/// Its masks have a bit for each byte. A shuffle gives 0 for bytes above 127, so they are in none.
#[derive(Clone, Copy)]
struct Block([__m256i; 2]);

impl Block {
    #[inline(always)]
    fn new(bytes: &[u8; BLOCK]) -> Self {
        // SAFETY: any 64 bytes are two vectors.
        Self(unsafe { transmute::<[u8; BLOCK], [__m256i; 2]>(*bytes) })
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn mask(self, test: impl Fn(__m256i) -> __m256i) -> u64 {
        let half = |bytes| u64::from(_mm256_movemask_epi8(test(bytes)).cast_unsigned());
        half(self.0[0]) | (half(self.0[1]) << 32)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn of<const CLASSES: u8>(self) -> u64 {
        self.mask(|bytes| {
            _mm256_cmpeq_epi8(
                _mm256_shuffle_epi8(const { members(CLASSES) }, bytes),
                bytes,
            )
        })
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn in_set(self, set: Rows) -> u64 {
        self.mask(|bytes| {
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), _mm256_set1_epi8(0x0f));
            let row = _mm256_shuffle_epi8(ROW_BITS, high);
            let rows = _mm256_shuffle_epi8(in_both_lanes(set.0), bytes);
            _mm256_cmpeq_epi8(_mm256_and_si256(rows, row), row)
        })
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn pairs<const FIRST: u8, const SECOND: u8>(self) -> u64 {
        self.of::<FIRST>() & (self.of::<SECOND>() >> 1)
    }
}

/// A block, and the eight bytes after it.
type View = [u8; BLOCK + 8];

#[inline(always)]
fn view(text: &[u8], at: usize) -> (&View, Block) {
    let bytes: &View = text[at..]
        .first_chunk()
        .expect("the sentinel ends every search");
    (
        bytes,
        Block::new(bytes.first_chunk().expect("a view holds a block")),
    )
}

#[inline(always)]
fn below_first(stops: u64) -> u64 {
    !stops & stops.wrapping_sub(1) & MARKED_BITS
}

/// Stops at the first bit that `stops` gives for any block.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn search(text: &[u8], mut at: usize, mut stops: impl FnMut(&View, Block) -> u64) -> Stop {
    let mut newlines = 0;
    loop {
        let (bytes, block) = view(text, at);
        let stops = stops(bytes, block) & MARKED_BITS;
        newlines += (block.of::<NEWLINE>() & below_first(stops)).count_ones() as usize;
        if stops != 0 {
            at += stops.trailing_zeros() as usize;
            return Stop { at, newlines };
        }
        at += MARKED;
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn live(text: &[u8], from: usize, filter: &Filter) -> Stop {
    let mut word_goes_on = false;
    search(text, from, |bytes, block| {
        let stops = block.of::<{ QUOTING | DOLLAR }>()
            | block.pairs::<SLASH, STAR>()
            | block.pairs::<NEWLINE, HASH>();
        let words = block.in_set(WORDS);
        let starts = super::word_starts(words, word_goes_on) & block.in_set(filter.initials);
        word_goes_on = words >> (MARKED - 1) & 1 != 0;
        stops | super::names_among(starts & below_first(stops), words, bytes, 0, filter)
    })
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn marks(text: &[u8], at: usize, word_goes_on: bool, filter: &Filter) -> Marks {
    let (bytes, block) = view(text, at);
    let words = block.in_set(WORDS);
    let starts = super::word_starts(words, word_goes_on) & block.in_set(filter.initials);
    let others = block.of::<{ QUOTING | DOLLAR | NEWLINE }>()
        | block.of::<CALL>()
        | block.pairs::<SLASH, STAR>();
    Marks {
        names: super::names_among(starts, words, bytes, 0, filter),
        others: others & MARKED_BITS,
        words,
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn skipped(text: &[u8], from: usize) -> Stop {
    search(text, from, |_, block| {
        block.of::<QUOTING>() | block.pairs::<SLASH, STAR>() | block.pairs::<NEWLINE, HASH>()
    })
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn in_line(text: &[u8], from: usize) -> Stop {
    let stop = search(text, from, |_, block| {
        block.of::<{ QUOTING | NEWLINE }>() | block.pairs::<SLASH, STAR>()
    });
    Stop {
        newlines: 0,
        ..stop
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn actual(text: &[u8], from: usize, depth: &mut usize) -> Stop {
    let stop = search(text, from, |bytes, block| {
        let stops = block.of::<{ QUOTING | NEWLINE }>() | block.pairs::<SLASH, STAR>();
        let mut marks = block.of::<CALL>() & below_first(stops);
        while marks != 0 && super::passes_mark(bytes[marks.trailing_zeros() as usize], depth) {
            marks &= marks - 1;
        }
        stops | marks
    });
    Stop {
        newlines: 0,
        ..stop
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn comment_end(text: &[u8], from: usize) -> Stop {
    search(text, from, |_, block| block.pairs::<STAR, SLASH>())
}

#[target_feature(enable = "avx2")]
fn newline_masks(blocks: &[[u8; BLOCK]], masks: &mut Vec<u64>) {
    let start = masks.len();
    masks.resize(start + blocks.len(), 0);
    for (mask, bytes) in masks[start..].iter_mut().zip(blocks) {
        *mask = Block::new(bytes).of::<NEWLINE>();
    }
}
