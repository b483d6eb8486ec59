//! From a byte of the source to the output that came of it.

use std::ops::Range;

use crate::source::{Extent, FileId};

/// Stretches of source, each with its output, in the order of their files and starts.
#[derive(Debug)]
pub(super) struct ReverseIndex(Vec<Entry>);

#[derive(Debug)]
struct Entry {
    source: Extent,
    output: Range<usize>,
    /// The furthest end of this stretch and of those before it in its file.
    reach: u32,
}

impl ReverseIndex {
    pub fn new(stretches: Vec<(Extent, Range<usize>)>) -> Self {
        let entry = |(source, output): (Extent, _)| Entry {
            source,
            output,
            reach: source.end,
        };
        let mut all = Vec::from_iter(stretches.into_iter().map(entry));
        all.sort_by_key(|entry| (entry.source.file.index(), entry.source.start));
        for index in 1..all.len() {
            if all[index - 1].source.file == all[index].source.file {
                all[index].reach = all[index].reach.max(all[index - 1].reach);
            }
        }
        Self(all)
    }

    /// The stretches that hold a byte, with their output. Those that start nearest to it are first.
    pub fn covering(
        &self,
        file: FileId,
        offset: u32,
    ) -> impl Iterator<Item = (Extent, Range<usize>)> {
        let key = (file.index(), offset);
        let after = self
            .0
            .partition_point(|entry| (entry.source.file.index(), entry.source.start) <= key);
        (self.0[..after].iter().rev())
            .take_while(move |entry| entry.source.file == file && entry.reach > offset)
            .filter(move |entry| entry.source.end > offset)
            .map(|entry| (entry.source, entry.output.clone()))
    }
}
