//! Which replacements the lexer is inside, for the limits and for messages.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::Problem;
use crate::bytes::quoted;
use crate::lexer::Place;
use crate::macros::Macro;

/// A replacement that is still being rescanned.
struct Frame<'s> {
    definition: &'s Macro<'s>,
    end: Place,
    length: usize,
}

/// All that has come of one call in a file.
#[derive(Default)]
pub(crate) struct Nesting<'s> {
    /// The outermost is first. Those that have ended are dropped at the next call.
    frames: Vec<Frame<'s>>,
    size: usize,
}

impl<'s> Nesting<'s> {
    #[inline(always)]
    pub(super) fn depth(&self) -> usize {
        self.frames.len()
    }

    /// The size of the expansion so far, as the limit counts it.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Drops the replacements that end before a call. A call in the file's own text starts afresh.
    #[inline(always)]
    pub(super) fn leave_ended(&mut self, in_replacement_at: Option<Place>) {
        let Some(place) = in_replacement_at else {
            self.frames.clear();
            self.size = 0;
            return;
        };
        while matches!(self.frames.as_slice(), [.., last] if last.end.0 <= place.0) {
            self.frames.pop();
        }
    }

    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        definition: &'s Macro<'s>,
        end: Place,
        length: usize,
        size: usize,
    ) {
        self.frames.push(Frame {
            definition,
            end,
            length,
        });
        self.size += size;
    }

    /// The macros whose replacements hold the byte at `place`, the innermost first.
    pub fn around(&self, place: Place) -> impl ExactSizeIterator<Item = &'s Macro<'s>> {
        let count = self.frames.partition_point(|frame| frame.end > place);
        self.frames[..count]
            .iter()
            .rev()
            .map(|frame| frame.definition)
    }

    /// If the expansion has gone round a cycle, gives that as a problem, with the cycle's macros.
    ///
    /// It then forgets all but the first turn, which is what a message should show.
    #[cold]
    pub fn diagnose(&mut self) -> Option<(Problem, Vec<&'s Macro<'s>>)> {
        let turn = self.first_turn()?;
        self.frames.truncate(turn.end);
        let cycle = Vec::from_iter(self.frames[turn].iter().map(|frame| frame.definition));
        let names = cycle
            .iter()
            .map(|definition| quoted(definition.spelled_name()));
        Some((Problem::Recursion(names.collect()), cycle))
    }

    /// A macro is also inside itself in `f(f(f(x)))`. But there each replacement is shorter than
    /// the last, so it comes to an end, and that is no cycle.
    fn first_turn(&self) -> Option<Range<usize>> {
        let mut last_seen = FxHashMap::default();
        let mut turns = self.frames.iter().enumerate().filter_map(|(index, frame)| {
            let before = last_seen.insert(frame.definition.name(), index)?;
            (frame.length >= self.frames[before].length).then_some(before..index)
        });
        let first = turns.next()?;
        let last = turns.last().unwrap_or(first.clone());
        (last.end >= self.frames.len() / 2).then_some(first)
    }
}
