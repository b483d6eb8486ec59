//! Counts the work that a run does over and over, so that every refusal comes quickly.
//!
//! The main file's own text is read once, and needs no limit but its size. But a header can be
//! included any number of times, and an actual can repeat a directive. That work is counted here, in
//! units of about what it takes to scan one plain byte. No fast path changes the count.

use crate::{Options, limits};

pub(super) struct Budget {
    spent: u64,
    /// What was allowed when that was last worked out. It never falls.
    allowed: u64,
    base: u64,
    is_in_header: bool,
    /// The size of the expansions that ended in `macro recursion`.
    spent_on_recursion: usize,
}

impl Budget {
    pub fn new(options: &Options) -> Self {
        // Whoever allows larger expansions means to allow them in headers too.
        let extra = options
            .max_expansion
            .saturating_sub(limits::DEFAULT_EXPANSION_SIZE) as u64;
        let base = limits::WORK.saturating_add(extra.saturating_mul(limits::work::EXPANDED_BYTE));
        Self {
            spent: 0,
            allowed: base,
            base,
            is_in_header: false,
            spent_on_recursion: 0,
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn set_in_header(&mut self, is_in_header: bool) {
        self.is_in_header = is_in_header;
    }

    #[inline(always)]
    pub fn is_in_header(&self) -> bool {
        self.is_in_header
    }

    pub fn spend(&mut self, work: u64) {
        self.spent += work;
    }

    /// Counts work only if it is done in a header.
    #[inline(always)]
    pub fn spend_in_header(&mut self, work: u64) {
        if self.is_in_header {
            self.spent += work;
        }
    }

    /// Whether so much more work is sure to be within the limit.
    pub fn has_room_for(&self, work: u64) -> bool {
        self.spent + work <= self.allowed
    }

    #[inline(always)]
    pub fn may_be_spent(&self) -> bool {
        self.spent > self.allowed
    }

    /// Each header has an allowance for being read once, so `header_size` counts each of them once.
    #[cold]
    pub fn is_spent(&mut self, header_size: usize) -> bool {
        self.allowed = self
            .base
            .saturating_add(header_size as u64 * limits::work::ALLOWED_FOR_EACH_BYTE);
        self.may_be_spent()
    }

    /// Adds an expansion that ended in `macro recursion`, and gives the size of all those so far.
    pub fn spend_on_recursion(&mut self, size: usize) -> usize {
        self.spent_on_recursion = self.spent_on_recursion.saturating_add(size);
        self.spent_on_recursion
    }
}
