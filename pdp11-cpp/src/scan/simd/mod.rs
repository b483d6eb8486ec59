//! The few vector operations that the searches need, for each processor that has them.
//!
//! This is the library's only `unsafe` code.
#![allow(unsafe_code)]

use super::BLOCK;

/// Operations on a block of bytes. A value of the type is proof that the processor has them.
pub(crate) trait Simd: Copy {
    type Block: Copy;

    fn load(self, bytes: &[u8; BLOCK]) -> Self::Block;
    fn splat(self, byte: u8) -> Self::Block;
    /// Gives 0xff where the bytes are equal, and 0 elsewhere.
    fn equal(self, left: Self::Block, right: Self::Block) -> Self::Block;
    fn and(self, left: Self::Block, right: Self::Block) -> Self::Block;
    fn or(self, left: Self::Block, right: Self::Block) -> Self::Block;
    /// Looks each byte's low four bits up in `table`. A byte above 127 gives 0.
    fn by_low_nibble(self, table: [u8; 16], bytes: Self::Block) -> Self::Block;
    /// Looks each byte's high four bits up in `table`.
    fn by_high_nibble(self, table: [u8; 16], bytes: Self::Block) -> Self::Block;
    /// Gives a bit for each byte, which must be 0xff or 0. The first byte has the lowest bit.
    fn mask(self, block: Self::Block) -> u64;
    /// The same for the first half alone. The compiler then drops all work on the second half.
    fn mask_of_half(self, block: Self::Block) -> u64;
}

#[cfg(target_arch = "x86_64")]
#[path = "avx2.rs"]
mod native;
#[cfg(all(
    target_arch = "aarch64",
    target_endian = "little",
    target_feature = "neon"
))]
#[path = "neon.rs"]
mod native;
#[cfg(not(any(
    target_arch = "x86_64",
    all(
        target_arch = "aarch64",
        target_endian = "little",
        target_feature = "neon"
    )
)))]
#[path = "absent.rs"]
mod native;

pub(crate) use native::Native;
