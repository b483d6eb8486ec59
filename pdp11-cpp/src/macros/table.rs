//! The macros of one run.
//!
//! The table is open addressing written out, because a build script runs it unoptimised, where a
//! generic map costs many times as much, and because its filter grows with it.

use super::{Filter, Macro, Name};

const FIRST_SLOTS: usize = 1024;
const FILTER_BITS_PER_SLOT: usize = 32;

/// Stands for a name for the rest of the run, through every `#undef` and `#define`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct MacroId(u32);

impl MacroId {
    /// Names are numbered from 0, with no gaps.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
struct Entry<'s> {
    /// It outlasts `#undef`, as it holds the name.
    definition: &'s Macro<'s>,
    defined: bool,
}

pub(crate) struct MacroTable<'s> {
    /// One more than an index into `entries`, or 0.
    slots: Box<[u32]>,
    entries: Vec<Entry<'s>>,
    shift: u32,
    pub filter: Filter,
    /// Goes up with every change.
    pub generation: usize,
}

impl<'s> MacroTable<'s> {
    pub fn new() -> Self {
        Self::with_slots(FIRST_SLOTS, Vec::with_capacity(FIRST_SLOTS / 2), 0)
    }

    fn with_slots(count: usize, entries: Vec<Entry<'s>>, generation: usize) -> Self {
        let mut slots = vec![0; count].into_boxed_slice();
        let mut filter = Filter::new(count * FILTER_BITS_PER_SLOT);
        let shift = 64 - count.ilog2();
        for (number, entry) in (1..).zip(&entries) {
            let mut slot = (entry.definition.key.hash() >> shift) as usize;
            while slots[slot] != 0 {
                slot = (slot + 1) & (count - 1);
            }
            slots[slot] = number;
            if entry.defined {
                filter.insert(entry.definition.key);
            }
        }
        Self {
            slots,
            entries,
            shift,
            filter,
            generation,
        }
    }

    /// The index of the name's entry, or else the free slot for it.
    #[inline(always)]
    fn probe(&self, Name { key, long }: Name) -> Result<usize, usize> {
        let (slots, entries) = (&*self.slots, self.entries.as_slice());
        let mut slot = (key.hash() >> self.shift) as usize;
        while slots[slot] != 0 {
            let index = slots[slot] as usize - 1;
            let entry = &entries[index];
            if entry.definition.key.head == key.head
                && entry.definition.key.tail == key.tail
                && (!key.is_hashed() || entry.definition.name().long == long)
            {
                return Ok(index);
            }
            slot = (slot + 1) & (slots.len() - 1);
        }
        Err(slot)
    }

    #[inline(always)]
    pub fn find(&self, name: Name) -> Option<MacroId> {
        match self.probe(name) {
            Ok(index) if self.entries.as_slice()[index].defined => Some(MacroId(index as u32)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn get(&self, id: MacroId) -> &'s Macro<'s> {
        self.entries.as_slice()[id.0 as usize].definition
    }

    #[inline]
    pub fn define(&mut self, definition: &'s Macro<'s>) -> MacroId {
        let entry = Entry {
            definition,
            defined: true,
        };
        self.filter.insert(definition.key);
        self.generation += 1;
        match self.probe(definition.name()) {
            Ok(index) => {
                self.entries[index] = entry;
                MacroId(index as u32)
            }
            Err(slot) => {
                self.entries.push(entry);
                self.slots[slot] = self.entries.len() as u32;
                if self.entries.len() * 2 > self.slots.len() {
                    let entries = std::mem::take(&mut self.entries);
                    *self = Self::with_slots(self.slots.len() * 2, entries, self.generation);
                }
                MacroId(self.entries.len() as u32 - 1)
            }
        }
    }

    pub fn undefine(&mut self, id: MacroId) {
        self.entries[id.0 as usize].defined = false;
        self.generation += 1;
    }

    pub fn defined(&self) -> impl Iterator<Item = &'s Macro<'s>> {
        let entries = self.entries.iter().filter(|entry| entry.defined);
        entries.map(|entry| entry.definition)
    }
}
