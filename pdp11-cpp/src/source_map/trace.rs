//! Collects the steps of a run for the source map.

use std::path::PathBuf;

use super::bodies::{Bodies, Stretch};
use super::log::Log;
use super::query::SourceMap;
use super::step::{Checkpoint, PlainCall, Step};
use super::tracker::Tracker;
use crate::directive::Definition;
use crate::lexer::{Lexer, Place};
use crate::macros::Macro;
use crate::source::{Extent, SourceFiles};

/// A block of the log ends at the first checkpoint after this many bytes. A question to the map
/// costs the unpacking of one block.
const BLOCK_LENGTH: usize = 768;

pub(crate) struct Trace {
    /// Where the run is now, which is a checkpoint only while no replacement is waiting.
    now: Checkpoint,
    /// For each includer, whether it or one above it stands inside a replacement.
    includers_wait: Vec<bool>,
    bodies: Bodies,
    log: Log,
    /// It follows the log's last block, once a `#define` in that has needed it.
    tracker: Option<Tracker>,
}

impl Trace {
    pub fn new() -> Self {
        Self {
            now: Checkpoint::START,
            includers_wait: Vec::new(),
            bodies: Bodies::default(),
            log: Log::new(),
            tracker: None,
        }
    }

    /// Takes a step that is not a `Write`, a `Name` or a `Replace`.
    pub fn take(&mut self, step: Step) {
        self.log.add_any(step);
        match step {
            Step::Generate(length) => self.now.output_offset += length as usize,
            Step::Enter(header) => self.now.file = header,
            Step::Return(includer) => {
                self.includers_wait.pop();
                self.now.file = includer;
            }
            _ => {}
        }
    }

    /// Takes bytes of the window that went to the output.
    #[inline(always)]
    pub fn write(&mut self, place: Place, length: usize) {
        self.now.output_offset += length;
        self.log.add(
            #[inline(always)]
            |packer| packer.take(Step::Write(place, length as u32)),
        );
    }

    /// Starts on a call whose steps come one by one.
    pub fn begin_call(&mut self, name: Place, length: u32, is_in_replacement: bool) {
        self.end_long_block(is_in_replacement);
        self.log.add_any(Step::Name(name, length));
    }

    /// Takes a call that has been replaced. `text` is all of it, unless `begin_call` began it.
    #[inline(always)]
    pub fn call(
        &mut self,
        definition: &Macro,
        text: Option<PlainCall>,
        splits: &[u32],
        is_in_replacement: bool,
        length: usize,
    ) {
        if text.is_some() {
            self.end_long_block(is_in_replacement);
        }
        let (few, others) = splits.split_at(splits.len().min(Log::STEPS_AT_ONCE - 3));
        let replace = Step::Replace(definition.number, length as u32);
        self.log.add(
            #[inline(always)]
            |packer| {
                if let Some(text) = text {
                    packer.take(Step::Name(text.name, text.name_length));
                    if let Some((place, length)) = text.actuals {
                        packer.take(Step::Gather(place, length));
                    }
                }
                for &start in few {
                    packer.take(Step::Split(start));
                }
                if others.is_empty() {
                    packer.take(replace);
                }
            },
        );
        if !others.is_empty() {
            self.end_long_call(others, replace);
        }
        self.now.calls += 1;
    }

    #[cold]
    fn end_long_call(&mut self, splits: &[u32], replace: Step) {
        let splits = splits.iter().map(|&start| Step::Split(start));
        splits
            .chain([replace])
            .for_each(|step| self.log.add_any(step));
    }

    /// Notes that a header is about to be entered.
    pub fn put_aside(&mut self, is_in_replacement: bool) {
        self.includers_wait
            .push(is_in_replacement || self.has_waiting_includer());
    }

    fn has_waiting_includer(&self) -> bool {
        self.includers_wait.last() == Some(&true)
    }

    /// Ends the log's block, if it is long and this is a checkpoint. No call may be half read.
    #[inline(always)]
    pub fn end_long_block(&mut self, is_in_replacement: bool) {
        if self.log.block_length() >= BLOCK_LENGTH && !is_in_replacement {
            self.end_block();
        }
    }

    #[cold]
    fn end_block(&mut self) {
        if !self.has_waiting_includer() {
            self.log.begin_block(self.now);
            self.tracker = None;
        }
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
        let block = self.log.block_count() - 1;
        let tracker = self
            .tracker
            .get_or_insert_with(|| Tracker::new(&self.log, block));
        tracker.catch_up(&self.log, &self.bodies);
        let spell = |at: usize, index: Option<usize>, length: usize| {
            let (mut done, mut stretches) = (0, Vec::new());
            while done < length {
                let rest = (length - done) as u32;
                let (place, alike) = index.map_or((None, rest), |index| {
                    tracker.window_in_file(lexer.place(index + done), rest, &self.bodies)
                });
                let (file, offset) = place.unzip();
                stretches.push(Stretch {
                    at: (at + done) as u32,
                    file,
                    offset: offset.unwrap_or(0),
                });
                done += alike as usize;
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

    /// The map of an output of this length.
    pub fn into_map(
        self,
        length: usize,
        files: SourceFiles,
        working_dir: Option<PathBuf>,
    ) -> SourceMap {
        SourceMap::new(
            self.log,
            self.bodies,
            files,
            working_dir,
            length,
            self.now.calls,
        )
    }
}
