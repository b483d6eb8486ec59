//! What the map keeps of each definition: its name, its shape, and where its body is spelled.
//!
//! A run may make a great many definitions, so their parts lie end to end in a few lists.

use std::ops::Range;

use crate::macros::{Macro, Use};
use crate::source::{Extent, FileId};

#[derive(Debug, Default)]
pub(super) struct Bodies {
    /// By the number of the definition.
    entries: Vec<Entry>,
    names: String,
    uses: Vec<Use>,
    stretches: Vec<Stretch>,
}

/// Each of its parts starts where that of the entry before it ends.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    site: Option<Extent>,
    body_length: u32,
    name_end: u32,
    uses_end: u32,
    stretches_end: u32,
}

/// From the offset `at` on, a body is spelled at `offset` in `file`, or nowhere.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub at: u32,
    pub file: Option<FileId>,
    pub offset: u32,
}

impl Bodies {
    /// Adds the run's next definition, whose name is spelled at `site`.
    pub fn add(
        &mut self,
        definition: &Macro,
        site: Option<Extent>,
        stretches: impl Iterator<Item = Stretch>,
    ) {
        debug_assert_eq!(definition.number as usize, self.entries.len());
        self.names += &String::from_utf8_lossy(definition.significant_name());
        self.uses.extend_from_slice(definition.uses());
        self.stretches.extend(stretches);
        self.entries.push(Entry {
            site,
            body_length: definition.body().len() as u32,
            name_end: self.names.len() as u32,
            uses_end: self.uses.len() as u32,
            stretches_end: self.stretches.len() as u32,
        });
    }

    #[inline(always)]
    fn range(&self, definition: u32, end: impl Fn(&Entry) -> u32) -> Range<usize> {
        let index = definition as usize;
        let start = index
            .checked_sub(1)
            .map_or(0, |before| end(&self.entries[before]));
        start as usize..end(&self.entries[index]) as usize
    }

    pub fn name(&self, definition: u32) -> &str {
        &self.names[self.range(definition, |entry| entry.name_end)]
    }

    pub fn site(&self, definition: u32) -> Option<Extent> {
        self.entries[definition as usize].site
    }

    /// The length of the body, and the formals in it.
    #[inline(always)]
    pub fn shape(&self, definition: u32) -> (u32, &[Use]) {
        let uses = &self.uses[self.range(definition, |entry| entry.uses_end)];
        (self.entries[definition as usize].body_length, uses)
    }

    /// Where the byte at `at` in a body is spelled, and for how many bytes that goes on.
    pub fn spelling(&self, definition: u32, at: u32) -> (Option<(FileId, u32)>, u32) {
        let stretches = &self.stretches[self.range(definition, |entry| entry.stretches_end)];
        let after = stretches.partition_point(|stretch| stretch.at <= at);
        let end = stretches
            .get(after)
            .map_or(self.entries[definition as usize].body_length, |next| {
                next.at
            });
        let place = stretches[..after]
            .last()
            .and_then(|stretch| Some((stretch.file?, stretch.offset + at - stretch.at)));
        (place, end - at)
    }
}
