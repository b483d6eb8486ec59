//! Rejects most words that are no macro's name, before any lookup.

use super::BLOCK;
use super::class::ByteSet;

/// The `length` bytes at `at`, or the first eight of them, as one number.
#[inline(always)]
pub(crate) fn first_eight(text: &[u8], at: usize, length: usize) -> u64 {
    let text = &text[at..];
    let bytes = match text.first_chunk() {
        Some(bytes) => *bytes,
        None => padded(text),
    };
    first_of(bytes, if length < 8 { length } else { 8 })
}

/// The first `length` of these bytes as one number. The length is at most that of a block.
#[inline(always)]
pub(super) fn first_of(bytes: [u8; 8], length: usize) -> u64 {
    const KEPT: [u64; BLOCK + 1] = {
        let (mut masks, mut length) = ([u64::MAX; BLOCK + 1], 0);
        while length < 8 {
            masks[length] = (1 << (8 * length)) - 1;
            length += 1;
        }
        masks
    };
    u64::from_le_bytes(bytes) & (&KEPT)[length]
}

#[cold]
fn padded(short: &[u8]) -> [u8; 8] {
    let mut bytes = [0; 8];
    bytes[..short.len()].copy_from_slice(short);
    bytes
}

/// Has a bit for each hash of a name's first eight bytes, which count in every dialect.
pub(crate) struct Filter {
    bits: Box<[u64]>,
    shift: u32,
    /// The first byte of each name.
    pub(super) initials: ByteSet,
}

impl Filter {
    /// A filter that nothing passes. `bits` is a power of two, and at least 64.
    pub fn new(bits: usize) -> Self {
        Self {
            bits: vec![0; bits / 64].into(),
            shift: 64 - bits.ilog2(),
            initials: ByteSet::default(),
        }
    }

    /// A filter that every name passes.
    pub fn everything() -> Self {
        let mut filter = Self::new(64);
        filter.bits.fill(u64::MAX);
        filter.initials = ByteSet::NAME_STARTS;
        filter
    }

    #[inline(always)]
    fn bit(&self, head: u64) -> usize {
        (head.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize
    }

    /// Lets the names pass whose [`first_eight`] bytes are `head`.
    #[inline(always)]
    pub fn insert(&mut self, head: u64) {
        self.initials.insert(head as u8);
        let bit = self.bit(head);
        self.bits[bit / 64] |= 1 << (bit % 64);
    }

    #[inline(always)]
    pub fn passes(&self, head: u64) -> bool {
        let bit = self.bit(head);
        self.bits[bit / 64] & (1 << (bit % 64)) != 0
    }
}
