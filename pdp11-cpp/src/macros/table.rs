//! The macros of one run.
//!
//! The table is open addressing written out, because a build script runs it unoptimised, where a
//! generic map costs many times as much, and because the scanner's filter has to grow with it.

use super::{Macro, Name};
use crate::scan::Filter;

const FIRST_SLOTS: usize = 512;
const FILTER_BITS_PER_SLOT: usize = 32;

pub(crate) struct MacroTable<'s> {
    /// At most half of them are in use, and their number is a power of two.
    slots: Box<[Option<&'s Macro<'s>>]>,
    shift: u32,
    count: usize,
    filter: Filter,
    /// The filter can't forget a name, so it is made anew when this many have been removed.
    removals_left: usize,
}

impl<'s> MacroTable<'s> {
    pub fn new() -> Self {
        Self::with_slots(FIRST_SLOTS)
    }

    fn with_slots(count: usize) -> Self {
        Self {
            slots: vec![None; count].into(),
            shift: 64 - count.ilog2(),
            count: 0,
            filter: Filter::new(count * FILTER_BITS_PER_SLOT),
            removals_left: count,
        }
    }

    #[cold]
    fn rebuild(&mut self, slots: usize) {
        let old = std::mem::replace(self, Self::with_slots(slots));
        old.defined().for_each(|definition| self.define(definition));
    }

    /// The name of every macro passes it, and few other names do.
    #[inline(always)]
    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// The slot that holds the name, or else the free one where it would go.
    #[inline(always)]
    fn probe(&self, Name { key, long }: Name) -> (usize, Option<&'s Macro<'s>>) {
        let slots = &*self.slots;
        let mut slot = (key.mixed() >> self.shift) as usize;
        while let Some(found) = slots[slot] {
            if found.key.head == key.head
                && found.key.tail == key.tail
                && (!key.is_hashed() || found.name().long == long)
            {
                return (slot, Some(found));
            }
            slot = (slot + 1) & (slots.len() - 1);
        }
        (slot, None)
    }

    #[inline(always)]
    pub fn find(&self, name: Name) -> Option<&'s Macro<'s>> {
        self.probe(name).1
    }

    /// Adds a macro, in place of any other with its name.
    #[inline]
    pub fn define(&mut self, definition: &'s Macro<'s>) {
        let (slot, earlier) = self.probe(definition.name());
        self.slots[slot] = Some(definition);
        if earlier.is_none() {
            self.filter.insert(definition.key.head);
            self.count += 1;
            if self.count * 2 > self.slots.len() {
                self.rebuild(self.slots.len() * 4);
            }
        }
    }

    pub fn undefine(&mut self, name: Name) {
        let (mut gap, Some(_)) = self.probe(name) else {
            return;
        };
        // Each later macro of the run moves into the gap, unless that is before its own slot.
        let (mask, mut slot) = (self.slots.len() - 1, gap);
        while let Some(later) = self.slots[(slot + 1) & mask] {
            slot = (slot + 1) & mask;
            let own = (later.key.mixed() >> self.shift) as usize;
            if slot.wrapping_sub(own) & mask >= slot.wrapping_sub(gap) & mask {
                (self.slots[gap], gap) = (Some(later), slot);
            }
        }
        self.slots[gap] = None;
        self.count -= 1;
        self.removals_left -= 1;
        if self.removals_left == 0 {
            self.rebuild(self.slots.len());
        }
    }

    /// Every macro, in no particular order.
    pub fn defined(&self) -> impl Iterator<Item = &'s Macro<'s>> {
        self.slots.iter().flatten().copied()
    }
}
