//! Blocks as two AVX2 vectors. This is the crate's only `unsafe` code.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::class::{CLASS, WORD};
use super::find::{self, BLOCK, Block, Marks, Stop};
use crate::macros::Filter;

/// Proof that the processor has the instructions that this module uses.
#[derive(Clone, Copy)]
pub struct Avx2(());

macro_rules! searches {
    ($($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        impl Avx2 {$(
            #[inline(always)]
            pub fn $name(self, $($argument: $type),*) $(-> $result)? {
                #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
                fn with_features($($argument: $type),*) $(-> $result)? {
                    find::$name::<Vectors>($($argument),*)
                }
                // SAFETY: `self` exists only where `detect` found these features.
                unsafe { with_features($($argument),*) }
            }
        )*}
    };
}
for_each_search!(searches);

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

/// Private, so that it is used only under `with_features`.
struct Vectors(__m256i, __m256i);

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
        if CLASS[byte] & classes & !WORD != 0 {
            assert!(table[byte % 16] == NOBODY, "two members share a nibble");
            table[byte % 16] = byte as u8;
        }
        byte += 1;
    }
    in_both_lanes(table)
}

/// At each low nibble, a bit for each high nibble that makes a word byte with it.
const WORD_ROWS: __m256i = {
    let mut table = [0; 16];
    let mut byte = 0;
    while byte < 128 {
        if CLASS[byte] == WORD {
            table[byte % 16] |= 1 << (byte / 16);
        }
        byte += 1;
    }
    in_both_lanes(table)
};
const ROW_BITS: __m256i = in_both_lanes([1, 2, 4, 8, 16, 32, 64, 128, 1, 1, 1, 1, 1, 1, 1, 1]);
const LOW_NIBBLE: __m256i = in_both_lanes([0x0f; 16]);

/// A shuffle gives 0 for bytes above 127, so those are in no class.
#[inline(always)]
unsafe fn half_mask<const CLASSES: u8>(bytes: __m256i) -> u64 {
    // SAFETY: the caller has AVX2.
    unsafe {
        let found = if CLASSES == WORD {
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), LOW_NIBBLE);
            let row = _mm256_shuffle_epi8(ROW_BITS, high);
            let rows = _mm256_shuffle_epi8(WORD_ROWS, bytes);
            _mm256_cmpeq_epi8(_mm256_and_si256(rows, row), row)
        } else {
            let candidates = _mm256_shuffle_epi8(const { members(CLASSES) }, bytes);
            _mm256_cmpeq_epi8(candidates, bytes)
        };
        _mm256_movemask_epi8(found) as u32 as u64
    }
}

impl Block for Vectors {
    #[inline(always)]
    fn load(bytes: &[u8; BLOCK]) -> Self {
        // SAFETY: any 64 bytes are two vectors.
        let [low, high] = unsafe { transmute::<[u8; BLOCK], [__m256i; 2]>(*bytes) };
        Self(low, high)
    }

    #[inline(always)]
    fn mask<const CLASSES: u8>(&self) -> u64 {
        // SAFETY: a `Vectors` exists only under `with_features`.
        unsafe { half_mask::<CLASSES>(self.0) | (half_mask::<CLASSES>(self.1) << 32) }
    }
}
