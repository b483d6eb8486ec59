//! A block as two AVX2 vectors.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{BLOCK, Simd};

/// Proof that the processor has AVX2, and the bit instructions that came with it.
#[derive(Clone, Copy)]
pub(crate) struct Native(());

impl Native {
    pub fn detect() -> Option<Self> {
        let is_present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        is_present.then_some(Self(()))
    }

    /// Runs `task`, which is compiled with these instructions if it is inlined.
    #[inline(always)]
    pub fn enable<R>(self, task: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(task: impl FnOnce() -> R) -> R {
            task()
        }
        // SAFETY: `self` exists only where `detect` found the features.
        unsafe { enabled(task) }
    }
}

// SAFETY: in each method, `self` exists only where `detect` found AVX2, and any bytes are a vector.
impl Simd for Native {
    type Block = [__m256i; 2];

    #[inline(always)]
    fn load(self, bytes: &[u8; BLOCK]) -> Self::Block {
        unsafe { transmute(*bytes) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Block {
        unsafe { [_mm256_set1_epi8(byte.cast_signed()); 2] }
    }

    #[inline(always)]
    fn equal(self, [a, b]: Self::Block, [c, d]: Self::Block) -> Self::Block {
        unsafe { [_mm256_cmpeq_epi8(a, c), _mm256_cmpeq_epi8(b, d)] }
    }

    #[inline(always)]
    fn and(self, [a, b]: Self::Block, [c, d]: Self::Block) -> Self::Block {
        unsafe { [_mm256_and_si256(a, c), _mm256_and_si256(b, d)] }
    }

    #[inline(always)]
    fn or(self, [a, b]: Self::Block, [c, d]: Self::Block) -> Self::Block {
        unsafe { [_mm256_or_si256(a, c), _mm256_or_si256(b, d)] }
    }

    #[inline(always)]
    fn by_low_nibble(self, table: [u8; 16], [a, b]: Self::Block) -> Self::Block {
        unsafe {
            let table = _mm256_broadcastsi128_si256(transmute::<[u8; 16], __m128i>(table));
            [_mm256_shuffle_epi8(table, a), _mm256_shuffle_epi8(table, b)]
        }
    }

    #[inline(always)]
    fn by_high_nibble(self, table: [u8; 16], [a, b]: Self::Block) -> Self::Block {
        let shifted = unsafe { [_mm256_srli_epi16::<4>(a), _mm256_srli_epi16::<4>(b)] };
        self.by_low_nibble(table, self.and(shifted, self.splat(0x0f)))
    }

    #[inline(always)]
    fn mask(self, [a, b]: Self::Block) -> u64 {
        self.mask_of_half([a, b]) | (self.mask_of_half([b, a]) << 32)
    }

    #[inline(always)]
    fn mask_of_half(self, [a, _]: Self::Block) -> u64 {
        unsafe { _mm256_movemask_epi8(a).cast_unsigned().into() }
    }
}
