//! A block as four NEON vectors.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{BLOCK, Simd};

/// This file is compiled only for targets that always have NEON, so there is nothing to detect.
#[derive(Clone, Copy)]
pub(crate) struct Native(());

impl Native {
    pub fn detect() -> Option<Self> {
        Some(Self(()))
    }

    #[inline(always)]
    pub fn enable<R>(self, task: impl FnOnce() -> R) -> R {
        task()
    }
}

/// Applies an instruction to each of the four vectors of two blocks.
macro_rules! pairwise {
    ($instruction:ident, $left:expr, $right:expr) => {{
        let ([a, b, c, d], [e, f, g, h]) = ($left, $right);
        [
            $instruction(a, e),
            $instruction(b, f),
            $instruction(c, g),
            $instruction(d, h),
        ]
    }};
}

// SAFETY: in each method, the target has NEON, and any bytes are a vector.
impl Simd for Native {
    type Block = [uint8x16_t; 4];

    #[inline(always)]
    fn load(self, bytes: &[u8; BLOCK]) -> Self::Block {
        unsafe { transmute(*bytes) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Block {
        unsafe { [vdupq_n_u8(byte); 4] }
    }

    #[inline(always)]
    fn equal(self, left: Self::Block, right: Self::Block) -> Self::Block {
        unsafe { pairwise!(vceqq_u8, left, right) }
    }

    #[inline(always)]
    fn and(self, left: Self::Block, right: Self::Block) -> Self::Block {
        unsafe { pairwise!(vandq_u8, left, right) }
    }

    #[inline(always)]
    fn or(self, left: Self::Block, right: Self::Block) -> Self::Block {
        unsafe { pairwise!(vorrq_u8, left, right) }
    }

    #[inline(always)]
    fn by_low_nibble(self, table: [u8; 16], bytes: Self::Block) -> Self::Block {
        // An index above 15 gives 0, so the high bit is kept.
        let indices = self.and(bytes, self.splat(0x8f));
        unsafe { pairwise!(vqtbl1q_u8, [vld1q_u8(table.as_ptr()); 4], indices) }
    }

    #[inline(always)]
    fn by_high_nibble(self, table: [u8; 16], bytes: Self::Block) -> Self::Block {
        unsafe {
            let indices = pairwise!(vshlq_u8, bytes, [vdupq_n_s8(-4); 4]);
            pairwise!(vqtbl1q_u8, [vld1q_u8(table.as_ptr()); 4], indices)
        }
    }

    #[inline(always)]
    fn mask(self, block: Self::Block) -> u64 {
        // Each byte keeps the bit of its place among eight, and then neighbours are added up.
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        unsafe {
            let [a, b, c, d] = self.and(block, [vld1q_u8(BITS.as_ptr()); 4]);
            let sums = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)))
        }
    }

    #[inline(always)]
    fn mask_of_half(self, [a, b, ..]: Self::Block) -> u64 {
        self.mask([a, b, a, b]) & u64::from(u32::MAX)
    }
}
