//! Names as keys of the macro table.

use std::hash::{BuildHasher, Hash, Hasher};

use crate::scan::first_eight;

/// What identifies a macro: the significant bytes of its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Name<'a> {
    pub key: NameKey,
    /// The bytes, if the key can't hold them all.
    pub long: Option<&'a [u8]>,
}

/// A [`Name`] that outlives the text that it was read from.
pub(crate) struct OwnedName {
    pub key: NameKey,
    long: Option<Box<[u8]>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct NameKey {
    /// The first eight bytes, padded with NUL.
    pub head: u64,
    /// The next eight bytes or, where there are more, a hash with `HASHED` set.
    pub tail: u64,
}

/// No byte of a name has its high bit set, so this bit is free to mark a hash.
const HASHED: u64 = 1 << 63;

impl<'a> Name<'a> {
    /// The name that is the `length` bytes at `at`.
    #[inline(always)]
    pub fn within(text: &'a [u8], at: usize, length: usize) -> Self {
        Self::with_head(first_eight(text, at, length), text, at, length)
    }

    /// The same, where its first eight bytes have been read already.
    #[inline(always)]
    pub fn with_head(head: u64, text: &'a [u8], at: usize, length: usize) -> Self {
        let (tail, long) = match length {
            0..=8 => (0, None),
            9..=16 => (first_eight(text, at + 8, length - 8), None),
            _ => {
                let bytes = &text[at..at + length];
                (
                    rustc_hash::FxBuildHasher.hash_one(bytes) | HASHED,
                    Some(bytes),
                )
            }
        };
        Self {
            key: NameKey { head, tail },
            long,
        }
    }

    /// The name of at most eight bytes that has them as `head`.
    #[inline(always)]
    pub fn short(head: u64) -> Self {
        Self {
            key: NameKey { head, tail: 0 },
            long: None,
        }
    }

    /// The name that `spelling` has where only so many bytes are significant.
    pub fn new(spelling: &'a [u8], significant_bytes: usize) -> Self {
        Self::within(spelling, 0, spelling.len().min(significant_bytes))
    }

    pub fn into_owned(self) -> OwnedName {
        OwnedName {
            key: self.key,
            long: self.long.map(Box::from),
        }
    }
}

impl OwnedName {
    #[inline(always)]
    pub fn borrow(&self) -> Name<'_> {
        Name {
            key: self.key,
            long: self.long.as_deref(),
        }
    }
}

impl Hash for Name<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.key.mixed());
    }
}

impl NameKey {
    #[inline(always)]
    pub fn is_hashed(self) -> bool {
        self.tail & HASHED != 0
    }

    /// The name with NULs after it, unless it is too long for the key to hold.
    #[inline(always)]
    pub fn bytes(self) -> Option<[u8; 16]> {
        (!self.is_hashed())
            .then(|| (u128::from(self.tail) << 64 | u128::from(self.head)).to_le_bytes())
    }

    /// A hash whose high bits are the best mixed.
    #[inline(always)]
    pub fn mixed(self) -> u64 {
        const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
        (self.head ^ self.tail.wrapping_mul(MIX).rotate_left(32)).wrapping_mul(MIX)
    }
}
