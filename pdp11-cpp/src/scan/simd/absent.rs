//! Stands in on processors for which there is no vector code.

use super::{BLOCK, Simd};

/// It has no values, so none of its methods can run.
#[derive(Clone, Copy)]
pub(crate) enum Native {}

impl Native {
    pub fn detect() -> Option<Self> {
        None
    }

    pub fn enable<R>(self, _: impl FnOnce() -> R) -> R {
        match self {}
    }
}

impl Simd for Native {
    type Block = ();

    fn load(self, _: &[u8; BLOCK]) {}
    fn splat(self, _: u8) {}
    fn equal(self, (): (), (): ()) {}
    fn and(self, (): (), (): ()) {}
    fn or(self, (): (), (): ()) {}
    fn by_low_nibble(self, _: [u8; 16], (): ()) {}
    fn by_high_nibble(self, _: [u8; 16], (): ()) {}
    fn mask(self, (): ()) -> u64 {
        match self {}
    }
    fn mask_of_half(self, (): ()) -> u64 {
        match self {}
    }
}
