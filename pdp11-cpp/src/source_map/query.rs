//! The questions that a source map answers.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use super::{ExpansionId, Record, SourceMap};
use crate::diagnostic::Span;
use crate::source::{Extent, FileId, Position};

/// Where one byte of the output came from.
#[derive(Clone, Copy, Debug)]
pub enum Provenance<'m> {
    /// It is this byte of the source.
    Exact {
        /// The file, as it was opened.
        file: &'m Path,
        /// The byte's place in it.
        position: Position,
        /// If the byte is part of an actual, the innermost expansion that it came through.
        through: Option<Expansion<'m>>,
    },
    /// A macro supplied it. This is the innermost expansion around it.
    Expanded(Expansion<'m>),
    /// It is part of a line marker, or of the cut in a long comment.
    Generated,
}

/// One call of a macro.
#[derive(Clone, Copy)]
pub struct Expansion<'m> {
    map: &'m SourceMap,
    record: &'m Record,
}

impl<'m> Expansion<'m> {
    /// The macro's name, as far as it is significant.
    pub fn name(self) -> &'m str {
        &self.map.definitions[self.record.definition as usize].name
    }

    /// The call, from its name to its `)`, which may be in another macro's definition.
    ///
    /// It is the name alone if the `)` comes from other text. There is none if the name is spelled
    /// nowhere, having been joined from pieces.
    pub fn call(self) -> Option<Span> {
        Some(self.map.span(self.record.call?))
    }

    /// The name in the macro's `#define`. Predefined macros have none.
    pub fn definition(self) -> Option<Span> {
        let site = self.map.definitions[self.record.definition as usize].site?;
        Some(self.map.span(site))
    }

    /// This expansion, then each one that it is inside.
    pub fn chain(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |inner| {
            Some(inner.map.expansion(inner.record.parent?))
        })
    }

    /// The output that came of the call.
    pub fn output(self) -> Range<usize> {
        self.record.output.clone()
    }
}

impl fmt::Debug for Expansion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {:?}", self.name(), self.call())
    }
}

/// The source of each exact run and of each call, by file and start.
#[derive(Debug)]
pub(super) struct SourceIndex {
    copies: Vec<Stretch>,
    calls: Vec<Stretch>,
}

#[derive(Debug)]
struct Stretch {
    source: Extent,
    output: Range<usize>,
    /// The furthest end of this stretch and those before it in its file.
    reach: u32,
}

fn sorted(stretches: impl Iterator<Item = (Extent, Range<usize>)>) -> Vec<Stretch> {
    let new = |(source, output): (Extent, _)| Stretch {
        source,
        output,
        reach: source.end,
    };
    let mut all: Vec<_> = stretches.map(new).collect();
    all.sort_by_key(|stretch| (stretch.source.file.index(), stretch.source.start));
    for index in 1..all.len() {
        if all[index - 1].source.file == all[index].source.file {
            all[index].reach = all[index].reach.max(all[index - 1].reach);
        }
    }
    all
}

fn covering(all: &[Stretch], file: FileId, offset: u32) -> impl Iterator<Item = &Stretch> {
    let after = all.partition_point(|stretch| {
        (stretch.source.file.index(), stretch.source.start) <= (file.index(), offset)
    });
    (all[..after].iter().rev())
        .take_while(move |stretch| stretch.source.file == file && stretch.reach > offset)
        .filter(move |stretch| stretch.source.end > offset)
}

impl SourceMap {
    /// Where the byte at this offset of the preprocessed text came from, if there is one.
    pub fn provenance(&self, offset: usize) -> Option<Provenance<'_>> {
        let (run, _) = self.runs.get(self.runs.index_at(offset)?);
        let origin = run.origin.moved((offset - run.start) as isize);
        let through = origin.within.map(|id| self.expansion(id));
        Some(match (origin.file, origin.made_by, through) {
            (Some(file), None, _) => Provenance::Exact {
                file: &self.files[&file].path,
                position: self.files[&file].lines.position(origin.offset),
                through,
            },
            (_, _, Some(expansion)) => Provenance::Expanded(expansion),
            _ => Provenance::Generated,
        })
    }

    /// Every call of a macro, in order. Each comes after the one that it is inside.
    pub fn expansions(&self) -> impl Iterator<Item = Expansion<'_>> {
        let records = self.expansions.iter();
        records.map(|record| Expansion { map: self, record })
    }

    /// The output that came from one byte of a file, which is named as it was opened.
    ///
    /// That is each copy of the byte or, if there is none, what became of the innermost call that
    /// it is part of. The ranges are in order.
    pub fn output_of(&self, file: impl AsRef<Path>, position: Position) -> Vec<Range<usize>> {
        let index = self.by_source.get_or_init(|| self.index_by_source());
        let mut ranges = Vec::new();
        let files = self.files.iter();
        for (&id, mapped) in files.filter(|(_, mapped)| *mapped.path == *file.as_ref()) {
            let Some(offset) = mapped.lines.offset(position) else {
                continue;
            };
            let before = ranges.len();
            ranges.extend(covering(&index.copies, id, offset).map(|copy| {
                let start = copy.output.start + (offset - copy.source.start) as usize;
                start..start + 1
            }));
            if ranges.len() == before {
                let mut innermost = None;
                let calls = covering(&index.calls, id, offset);
                let calls =
                    calls.take_while(|call| *innermost.get_or_insert(call.source) == call.source);
                ranges.extend(calls.map(|call| call.output.clone()));
            }
        }
        ranges.sort_by_key(|range| range.start);
        ranges
    }

    fn index_by_source(&self) -> SourceIndex {
        let copies = (0..self.runs.count()).filter_map(|index| {
            let (run, end) = self.runs.get(index);
            let source = Extent {
                file: run.origin.file.filter(|_| run.origin.made_by.is_none())?,
                start: run.origin.offset,
                end: run.origin.offset + (end - run.start) as u32,
            };
            Some((source, run.start..end))
        });
        let calls = self.expansions.iter();
        SourceIndex {
            copies: sorted(copies),
            calls: sorted(calls.filter_map(|call| Some((call.call?, call.output.clone())))),
        }
    }

    fn expansion(&self, id: ExpansionId) -> Expansion<'_> {
        let record = &self.expansions[id.index()];
        Expansion { map: self, record }
    }

    fn span(&self, extent: Extent) -> Span {
        let file = &self.files[&extent.file];
        Span::new(file.path.clone(), &file.lines, extent)
    }
}
