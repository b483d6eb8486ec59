//! Blocks on any processor: a table lookup for each byte, then eight classes to a word.

use super::class::CLASS;
use super::find::{BLOCK, Block};

/// For each class, the mask of the bytes that are in it.
pub struct Portable([u64; 8]);

/// Swaps the bits under `mask` with those `distance` places above them.
#[inline(always)]
fn swap_bits(word: u64, mask: u64, distance: u32) -> u64 {
    let change = (word ^ (word >> distance)) & mask;
    word ^ change ^ (change << distance)
}

impl Block for Portable {
    #[inline(always)]
    fn load(bytes: &[u8; BLOCK]) -> Self {
        let mut masks = [[0; 8]; 8];
        for (group, bytes) in bytes.as_chunks::<8>().0.iter().enumerate() {
            // Transposed, eight bytes of class bits become eight classes of byte bits.
            let mut word = u64::from_le_bytes(bytes.map(|byte| CLASS[byte as usize]));
            word = swap_bits(word, 0x00aa_00aa_00aa_00aa, 7);
            word = swap_bits(word, 0x0000_cccc_0000_cccc, 14);
            word = swap_bits(word, 0x0000_0000_f0f0_f0f0, 28);
            for (mask, bits) in masks.iter_mut().zip(word.to_le_bytes()) {
                mask[group] = bits;
            }
        }
        Self(masks.map(u64::from_le_bytes))
    }

    #[inline(always)]
    fn mask<const CLASSES: u8>(&self) -> u64 {
        let (mut mask, mut classes) = (0, CLASSES);
        while classes != 0 {
            mask |= self.0[classes.trailing_zeros() as usize];
            classes &= classes - 1;
        }
        mask
    }
}
