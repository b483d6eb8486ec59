//! Names as keys, and the filter that rejects most of them before any lookup.

use std::hash::{BuildHasher, Hash, Hasher};

use crate::scan::class::{Rows, WORD};

/// What identifies a macro: the significant bytes of its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Name<'a> {
    pub key: NameKey,
    /// The bytes, if the key can't hold them all.
    pub long: Option<&'a [u8]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct NameKey {
    /// The first eight bytes, padded with NUL.
    pub head: u64,
    /// The next eight or, where there are more, a hash with `HASHED` set.
    pub tail: u64,
}

/// No byte of a name has its high bit set.
const HASHED: u64 = 1 << 63;
const MIX: u64 = 0x9e37_79b9_7f4a_7c15;

/// The `length` bytes at `at`, or the first eight of them, as one number.
#[inline(always)]
fn head(text: &[u8], at: usize, length: usize) -> u64 {
    const MASKS: &[u64; 9] = &{
        let mut masks = [u64::MAX; 9];
        let mut length = 0;
        while length < 8 {
            masks[length] = (1 << (8 * length)) - 1;
            length += 1;
        }
        masks
    };
    let bytes = match text[at..] {
        [a, b, c, d, e, f, g, h, ..] => [a, b, c, d, e, f, g, h],
        ref short => std::array::from_fn(|index| short.get(index).copied().unwrap_or(0)),
    };
    u64::from_le_bytes(bytes) & MASKS[if length < 8 { length } else { 8 }]
}

impl<'a> Name<'a> {
    /// The name that is the `length` bytes at `at`.
    #[inline(always)]
    pub fn within(text: &'a [u8], at: usize, length: usize) -> Self {
        let long = if length > 16 {
            Some(&text[at..at + length])
        } else {
            None
        };
        let tail = match long {
            None if length <= 8 => 0,
            None => head(text, at + 8, length - 8),
            Some(bytes) => rustc_hash::FxBuildHasher.hash_one(bytes) | HASHED,
        };
        let head = head(text, at, length);
        let key = NameKey { head, tail };
        Self { key, long }
    }

    pub fn new(bytes: &'a [u8]) -> Self {
        Self::within(bytes, 0, bytes.len())
    }
}

impl Hash for Name<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.key.hash());
    }
}

impl NameKey {
    #[inline(always)]
    pub fn is_hashed(self) -> bool {
        self.tail & HASHED != 0
    }

    /// Its high bits are the best mixed.
    #[inline(always)]
    pub fn hash(self) -> u64 {
        let head = self.head.wrapping_mul(MIX);
        (head ^ (head >> 32) ^ self.tail).wrapping_mul(MIX)
    }
}

/// A bit for each hash of a name's first eight bytes, which are significant in every dialect.
pub(crate) struct Filter {
    words: Box<[u64]>,
    shift: u32,
    /// The first byte of each name.
    pub initials: Rows,
}

impl Filter {
    pub fn new(bits: usize) -> Self {
        Self {
            words: vec![0; bits / 64].into(),
            shift: 64 - bits.ilog2(),
            initials: Rows::default(),
        }
    }

    pub fn everything() -> Self {
        let mut filter = Self::new(64);
        filter.words.fill(u64::MAX);
        filter.initials = Rows::of_class(WORD);
        filter
    }

    #[inline(always)]
    fn bit(&self, head: u64) -> usize {
        (head.wrapping_mul(MIX) >> self.shift) as usize
    }

    #[inline(always)]
    pub fn insert(&mut self, key: NameKey) {
        self.initials.insert(key.head as u8);
        let bit = self.bit(key.head);
        self.words[bit / 64] |= 1 << (bit % 64);
    }

    #[inline(always)]
    pub fn may_have(&self, head: u64) -> bool {
        let bit = self.bit(head);
        self.words[bit / 64] & (1 << (bit % 64)) != 0
    }

    #[inline(always)]
    pub fn may_have_word(&self, text: &[u8], at: usize, length: usize) -> bool {
        self.may_have(head(text, at, length))
    }
}
