//! Where bytes came from, kept in runs as they move between buffers.

use std::num::NonZeroU32;

use crate::input::{Input, Place};
use crate::source::FileId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ExpansionId(NonZeroU32);

impl ExpansionId {
    /// In a macro's body: whichever expansion uses it.
    const NEXT: Self = Self(NonZeroU32::MAX);

    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// The origin of a run's first byte. The other bytes follow it in the same file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    /// Where the byte is spelled, be it in a macro's body.
    pub file: Option<FileId>,
    pub offset: u32,
    /// The expansion that took the byte from a body, or made it up.
    pub made_by: Option<ExpansionId>,
    /// The innermost expansion whose replacement holds the byte.
    pub within: Option<ExpansionId>,
}

impl Origin {
    pub const GENERATED: Self = Self {
        file: None,
        offset: 0,
        made_by: None,
        within: None,
    };

    pub fn moved(mut self, distance: isize) -> Self {
        if self.file.is_some() {
            self.offset = self.offset.wrapping_add(distance as u32);
        }
        self
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub start: usize,
    pub origin: Origin,
}

/// The origins of a text's bytes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Runs {
    runs: Vec<Run>,
    length: usize,
}

impl Runs {
    pub fn clear(&mut self) {
        self.runs.clear();
        self.length = 0;
    }

    pub fn count(&self) -> usize {
        self.runs.len()
    }

    /// A run, and the offset at which it ends.
    pub fn get(&self, index: usize) -> (Run, usize) {
        let next = self.runs.get(index + 1);
        (
            self.runs[index],
            next.map_or(self.length, |next| next.start),
        )
    }

    pub fn index_at(&self, offset: usize) -> Option<usize> {
        (offset < self.length).then(|| self.runs.partition_point(|run| run.start <= offset) - 1)
    }

    #[inline]
    pub fn push(&mut self, length: usize, origin: Origin) {
        let start = self.length;
        let goes_on = |last: &Run| last.origin.moved((start - last.start) as isize) == origin;
        if length > 0 && !self.runs.last().is_some_and(goes_on) {
            self.runs.push(Run { start, origin });
        }
        self.length += length;
    }

    pub fn drop_last_byte(&mut self) {
        self.length -= 1;
        self.runs.pop_if(|run| run.start == self.length);
    }

    pub fn generated(length: usize) -> Self {
        let mut runs = Self::default();
        runs.push(length, Origin::GENERATED);
        runs
    }

    /// The runs from `start` on, as the spelling of a macro's body.
    pub fn body(&self, start: usize) -> Self {
        let mut body = Self::default();
        body.copy(self, start, self.length);
        for run in &mut body.runs {
            run.origin.made_by = Some(ExpansionId::NEXT);
        }
        body
    }

    #[inline(never)]
    pub fn copy(&mut self, other: &Self, mut start: usize, end: usize) {
        let mut index = other.index_at(start).unwrap_or(0);
        while start < end {
            let (run, run_end) = other.get(index);
            let origin = run.origin.moved((start - run.start) as isize);
            self.push(run_end.min(end) - start, origin);
            (start, index) = (run_end, index + 1);
        }
    }

    #[inline(never)]
    pub fn copy_input(&mut self, input: &Input, mut start: usize, end: usize) {
        while start < end {
            let (origin, length) = input.origin(start);
            let length = length.min(end - start);
            self.push(length, origin);
            start += length;
        }
    }
}

/// The origins of pushed-back text: where each run ends and its origin there, the nearest last.
#[derive(Default)]
pub(crate) struct PushedOrigins(Vec<(Place, Origin)>);

impl PushedOrigins {
    /// Notes a replacement that ends at `end`.
    pub fn push(&mut self, end: Place, replacement: &Runs, expansion: ExpansionId) {
        while self.0.pop_if(|(run_end, _)| *run_end <= end).is_some() {}
        for index in (0..replacement.count()).rev() {
            let (run, run_end) = replacement.get(index);
            let mut origin = run.origin.moved((run_end - run.start) as isize);
            origin.within = Some(expansion);
            if origin.made_by == Some(ExpansionId::NEXT) || origin.file.is_none() {
                origin.made_by = Some(expansion);
            }
            let place = Place(end.0 - (replacement.length - run_end) as isize);
            self.0.push((place, origin));
        }
    }
}

impl Input<'_> {
    /// The origin of a byte in the window, and how many bytes share its run.
    pub(crate) fn origin(&self, index: usize) -> (Origin, usize) {
        let place = self.window.place(index);
        if !self.window.is_pushed_back(index) {
            let origin = Origin {
                file: Some(self.file),
                offset: place.offset(),
                ..Origin::GENERATED
            };
            return (origin, usize::MAX);
        }
        let runs = &self.origins.0;
        let (end, origin) = runs[runs.partition_point(|(end, _)| *end > place) - 1];
        (origin.moved(place.0 - end.0), (end.0 - place.0) as usize)
    }
}
