//! Digests: what including a header did, and what that depended on.
//!
//! Scanning a header is a function of its text, the session's options and the macros that it looks
//! up. So where those macros are as they were, the engine replays the digest and scans nothing.

mod recorder;
mod usage;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(crate) use recorder::{Progress, Recorder};
pub(crate) use usage::Usage;

use crate::expr::UnaryOperand;
use crate::source::Included;

/// A header's first scan is not recorded, since most headers are never included again.
const SCANS_BEFORE_RECORDING: usize = 1;
const DIGESTS_PER_HEADER: usize = 32;

pub(crate) struct Digest {
    pub usage: Usage,
    pub output: Box<[u8]>,
    /// The header's own includes, and theirs, in order. Their depths count from the header.
    pub includes: Box<[Included]>,
    /// What scanning it adds to the run's work.
    pub work: u64,
    /// What unary operators applied to before and after, if the header has an `#if`.
    pub unary_operands: Option<(UnaryOperand, UnaryOperand)>,
}

/// The digests of one header, which any thread may add to.
#[derive(Default)]
pub(crate) struct Digests {
    slots: OnceLock<Box<[OnceLock<Box<Digest>>; DIGESTS_PER_HEADER]>>,
    scans: AtomicUsize,
}

impl Digests {
    pub fn iter(&self) -> impl Iterator<Item = &Digest> {
        let slots = self.slots.get().map_or(&[][..], |slots| &slots[..]);
        slots.iter().map_while(|slot| Some(&**slot.get()?))
    }

    /// Counts a scan, and tells whether to record it.
    fn want_another(&self) -> bool {
        let scans = self.scans.fetch_add(1, Relaxed);
        (SCANS_BEFORE_RECORDING..SCANS_BEFORE_RECORDING + DIGESTS_PER_HEADER).contains(&scans)
    }

    fn add(&self, digest: Digest) {
        let mut digest = Box::new(digest);
        for slot in self.slots.get_or_init(Box::default).iter() {
            match slot.set(digest) {
                Ok(()) => return,
                Err(refused) => digest = refused,
            }
        }
    }
}
