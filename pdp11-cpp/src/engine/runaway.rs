//! What to say and do when an expansion passes a limit.

use rustc_hash::FxHashMap;

use super::report::Blame;
use super::{Engine, Flow, Halt};
use crate::Problem;
use crate::bytes::quoted;
use crate::input::{Frame, Place};

impl Engine<'_> {
    /// The run goes on after recursion that the depth guard caught, until all of it together has cost
    /// as much as one call may.
    #[cold]
    pub(super) fn stop_runaway(&mut self) -> Flow {
        let is_too_large = self.input.expanded > self.options.max_expansion;
        let mut frames = std::mem::take(&mut self.input.frames);
        let cycle = first_cycle(&frames);
        let problem = match cycle.clone() {
            Some(cycle) => {
                frames.truncate(cycle.end);
                let name = |frame: &Frame| quoted(self.macros.get(frame.id).spelled_name());
                Problem::Recursion(frames[cycle].iter().map(name).collect())
            }
            None if is_too_large => Problem::ExpansionSize(self.options.max_expansion),
            None => Problem::ExpansionDepth,
        };
        self.input.frames = frames;
        let blame = Blame {
            in_replacement_at: Some(Place(isize::MIN)),
            ..self.input.root_call.into()
        };
        self.error(problem, blame);
        self.spent_on_recursion += self.input.expanded;
        let Some(cycle) = cycle.filter(|_| self.spent_on_recursion <= self.options.max_expansion)
        else {
            return Err(Halt::Limit);
        };
        // The run has failed, and each later use would only repeat the error.
        for frame in &self.input.frames[cycle] {
            self.macros.undefine(frame.id);
        }
        self.input.window.drop_pushed_back();
        Ok(())
    }
}

/// The first turn of a cycle that the frames end in.
///
/// A macro is also inside itself in `f(f(f(x)))`, but there each replacement is shorter than the
/// last, so it comes to an end.
fn first_cycle(frames: &[Frame]) -> Option<std::ops::Range<usize>> {
    let mut last_seen = FxHashMap::default();
    let mut turns = frames.iter().enumerate().filter_map(|(index, frame)| {
        let before = last_seen.insert(frame.id, index)?;
        (frame.length >= frames[before].length).then_some(before..index)
    });
    let first = turns.next()?;
    let last = turns.last().unwrap_or(first.clone());
    (last.end >= frames.len() / 2).then_some(first)
}
