//! Collects the steps of a run, for the source map, for `-K`, or for both.

use std::io::{self, Write};
use std::path::PathBuf;

use super::annotate::Annotator;
use super::bodies::{Bodies, Stretch};
use super::log::Log;
use super::query::SourceMap;
use super::step::{Checkpoint, Step};
use super::tracker::Tracker;
use crate::directive::Definition;
use crate::lexer::{Lexer, Place};
use crate::macros::Macro;
use crate::source::{Extent, FileId, LineIndex, SourceFiles};

/// A block of the log ends at the first checkpoint after this many steps. A question to the map
/// costs the unpacking of one block.
const STEPS_IN_BLOCK: usize = 512;

pub(crate) struct Trace {
    /// The steps that have yet to go to the log and to the tracker.
    steps: Vec<Step>,
    /// Where the run is now, which is a checkpoint only while no replacement is waiting.
    now: Checkpoint,
    /// For each includer, whether it or one above it stands inside a replacement.
    includers_wait: Vec<bool>,
    bodies: Bodies,
    log: Option<Log>,
    /// It follows every step for `-K`. For the map alone it starts only when it is first needed.
    tracker: Option<Tracker>,
    annotator: Option<Annotator>,
}

impl Trace {
    pub fn new(makes_map: bool, annotates: bool) -> Self {
        Self {
            steps: Vec::new(),
            now: Checkpoint::START,
            includers_wait: Vec::new(),
            bodies: Bodies::default(),
            log: makes_map.then(Log::new),
            tracker: annotates.then(|| Tracker::new(false)),
            annotator: annotates.then(Annotator::default),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, step: Step) {
        self.steps.push(step);
    }

    /// Takes a step that adds `length` bytes to the output.
    #[inline(always)]
    pub fn write(&mut self, step: Step, length: usize) {
        if length > 0 {
            self.steps.push(step);
            self.now.output_offset += length;
        }
    }

    /// Each actual reaches from one of `starts` to the byte before the next.
    #[inline(always)]
    pub fn split_actuals(&mut self, starts: &[u32]) {
        for pair in starts.windows(2) {
            self.steps.push(Step::Actual(pair[1] - pair[0] - 1));
        }
    }

    #[inline(never)]
    pub fn write_newlines(&mut self, place: Place, text: &[u8]) {
        for at in memchr::memchr_iter(b'\n', text) {
            self.write(Step::Write(Place(place.0 + at as isize), 1), 1);
        }
    }

    #[inline(always)]
    pub fn begin_call(&mut self, name: Step, is_in_replacement: bool) {
        if self.steps.len() >= STEPS_IN_BLOCK {
            self.rest(is_in_replacement);
        }
        self.steps.push(name);
    }

    #[inline(always)]
    pub fn replace(&mut self, definition: u32, length: u32, is_written: bool) {
        self.steps.push(Step::Replace {
            definition,
            is_written,
            length,
        });
        self.now.calls += 1;
    }

    pub fn enter(&mut self, header: FileId, is_in_replacement: bool) {
        self.includers_wait
            .push(!self.is_settled(is_in_replacement));
        self.steps.push(Step::Enter(header));
        self.now.file = header;
    }

    pub fn return_to(&mut self, includer: FileId) {
        self.includers_wait.pop();
        self.steps.push(Step::Return(includer));
        self.now.file = includer;
    }

    fn is_settled(&self, is_in_replacement: bool) -> bool {
        !is_in_replacement && self.includers_wait.last() != Some(&true)
    }

    fn flush(&mut self) {
        if let Some(log) = &mut self.log {
            log.pack(&self.steps);
        }
        if let Some(tracker) = &mut self.tracker {
            tracker.follow(self.steps.iter().copied(), &self.bodies);
        }
        self.steps.clear();
    }

    /// Hands the steps on, and ends the block if it can. No call may be half read.
    #[cold]
    fn rest(&mut self, is_in_replacement: bool) {
        if !self.is_settled(is_in_replacement) {
            // It waits for a checkpoint, unless one call has gone on for very long.
            if self.steps.len() >= 16 * STEPS_IN_BLOCK {
                self.flush();
            }
            return;
        }
        self.flush();
        if let Some(log) = &mut self.log {
            log.begin_block(self.now);
        }
        if let (Some(tracker), None) = (&mut self.tracker, &self.annotator) {
            tracker.restart(self.now);
        }
    }

    /// Whether all the output but its last byte can be passed on now. No call may be half read.
    pub fn lets_output_go(&mut self, is_in_replacement: bool) -> bool {
        let is_settled = self.is_settled(is_in_replacement);
        if is_settled && !self.steps.is_empty() {
            self.rest(is_in_replacement);
        }
        match (&self.annotator, &self.tracker) {
            (Some(_), Some(tracker)) => {
                is_settled && tracker.last_call_end < self.now.output_offset
            }
            _ => true,
        }
    }

    /// Writes the next stretch of the output, with the comments of `-K` if those are wanted.
    pub fn pass_on<'l>(
        &mut self,
        text: &[u8],
        lines: &dyn Fn(FileId) -> &'l LineIndex,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.flush();
        let (Some(annotator), Some(tracker)) = (&mut self.annotator, &mut self.tracker) else {
            return out.write_all(text);
        };
        tracker.finish();
        annotator.write(text, &tracker.calls, &self.bodies, lines, out)?;
        tracker.restart(self.now);
        Ok(())
    }

    /// `source` is what the macro was read from, unless it is predefined.
    #[inline(never)]
    pub fn define(&mut self, definition: &Macro, source: Option<(&Definition, &Lexer)>) {
        let Some((source, lexer)) = source else {
            return self.bodies.add(definition, None, std::iter::empty());
        };
        if lexer.is_pushed_back(source.name.start) {
            return self.define_in_replacement(definition, source, lexer);
        }
        let stretches = source.stretches.iter().map(|&(at, index)| Stretch {
            at: at as u32,
            file: index.and(Some(lexer.file())),
            offset: index.map_or(0, |index| lexer.place(index).offset()),
        });
        self.bodies.add(definition, definition.site, stretches);
    }

    /// A `#define` among the actuals of a call is spelled elsewhere than the lexer says.
    #[cold]
    fn define_in_replacement(&mut self, definition: &Macro, source: &Definition, lexer: &Lexer) {
        self.flush();
        let tracker = self.tracker.get_or_insert_with(|| {
            let log = self
                .log
                .as_ref()
                .expect("a trace without a tracker has a log");
            let (mut tracker, block) = (Tracker::new(false), log.block_count() - 1);
            tracker.restart(log.checkpoint(block));
            tracker.follow(log.unpack(block), &self.bodies);
            tracker
        });
        let mut spell = |at: usize, index: Option<usize>, length: usize| {
            let (mut at, mut stretches) = (at as u32, Vec::new());
            let mut add = |place: Option<(FileId, u32)>, length| {
                let (file, offset) = place.unzip();
                stretches.push(Stretch {
                    at,
                    file,
                    offset: offset.unwrap_or(0),
                });
                at += length;
            };
            match index {
                Some(index) => {
                    tracker.each_in_window(lexer.place(index), length as u32, |tracker, slice| {
                        tracker.spell(slice, &self.bodies, &mut add);
                    })
                }
                None => add(None, length as u32),
            }
            stretches
        };
        let site = match spell(0, Some(source.name.start), source.name.len())[..] {
            [
                Stretch {
                    file: Some(file),
                    offset,
                    ..
                },
            ] => Some(Extent {
                file,
                start: offset,
                end: offset + source.name.len() as u32,
            }),
            _ => None,
        };
        let ends = source
            .stretches
            .iter()
            .skip(1)
            .map(|&(at, _)| at)
            .chain([definition.body().len()]);
        let stretches = source
            .stretches
            .iter()
            .zip(ends)
            .flat_map(|(&(at, index), end)| spell(at, index, end - at));
        let stretches = Vec::from_iter(stretches);
        self.bodies.add(definition, site, stretches.into_iter());
    }

    /// The map of an output of this length, if one was wanted.
    pub fn into_map(
        mut self,
        length: usize,
        files: SourceFiles,
        working_dir: Option<PathBuf>,
    ) -> Option<SourceMap> {
        self.flush();
        Some(SourceMap::new(
            self.log?,
            self.bodies,
            files,
            working_dir,
            length,
            self.now.calls,
        ))
    }
}
