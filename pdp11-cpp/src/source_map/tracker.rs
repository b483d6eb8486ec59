//! Acts out the steps of one block of the log, and so learns its calls and where its output came from.

use std::mem::take;
use std::ops::Range;

use super::bodies::Bodies;
use super::excerpt::{Slice, Text};
use super::log::{Log, Reading};
use super::spellings::Spellings;
use super::step::Step;
use crate::lexer::Place;
use crate::source::FileId;

#[derive(Clone, Debug, Default)]
pub(super) struct Call {
    pub definition: u32,
    /// The call whose replacement holds this one's name.
    pub parent: Option<u32>,
    pub output: Range<usize>,
    /// Where it is spelled, from its name to its `)`.
    pub spelling: Option<Slice>,
    pub name_length: u32,
}

/// A stretch of the output that is all spelled in one place, or nowhere.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub offset: usize,
    pub spelling: Option<Slice>,
    /// The innermost call whose replacement held it.
    pub through: Option<u32>,
}

/// A replacement that is in the window.
#[derive(Clone, Copy, Debug)]
struct Frame {
    end: isize,
    call: u32,
}

#[derive(Debug)]
pub(super) struct Tracker {
    pub calls: Vec<Call>,
    pub runs: Vec<Run>,
    reading: Reading,
    spellings: Spellings,
    output_offset: usize,
    /// The innermost is last, and each ends before the one under it.
    frames: Vec<Frame>,
    /// Those of the includers.
    waiting: Vec<Vec<Frame>>,
    /// The call that is being read, and where its actuals start.
    pending: Call,
    splits: Vec<u32>,
}

impl Tracker {
    /// A tracker that stands at the start of a block.
    pub fn new(log: &Log, block: usize) -> Self {
        let checkpoint = log.checkpoint(block);
        Self {
            reading: log.start_of(block),
            calls: Vec::new(),
            runs: Vec::new(),
            spellings: Spellings::new(checkpoint.file, true),
            output_offset: checkpoint.output_offset,
            frames: Vec::new(),
            waiting: Vec::new(),
            pending: Call::default(),
            splits: Vec::new(),
        }
    }

    pub fn block(&self) -> usize {
        self.reading.block
    }

    /// Acts out all the steps that the block has by now.
    pub fn catch_up(&mut self, log: &Log, bodies: &Bodies) {
        while let Some(step) = log.next_step(&mut self.reading) {
            self.take(step, bodies);
        }
    }

    fn take(&mut self, step: Step, bodies: &Bodies) {
        self.spellings.take(step);
        match step {
            Step::Write(place, length) => self.write(place, length),
            Step::Generate(length) => self.add_run(None, None, length),
            Step::Name(place, length) => {
                self.pending.spelling = self.spellings.begin_call(place, length);
                self.pending.parent = self.frame_at(place).map(|frame| frame.call);
                self.pending.name_length = length;
                self.splits.clear();
            }
            Step::Split(start) => self.splits.push(start),
            Step::Replace(definition, _) => self.replace(definition, bodies),
            Step::Enter(_) => self.waiting.push(take(&mut self.frames)),
            Step::Return(_) => self.frames = self.waiting.pop().unwrap_or_default(),
            _ => {}
        }
    }

    /// Makes each call's output take in that of the calls inside it.
    pub fn finish(&mut self) {
        let mut calls = self.calls.as_mut_slice();
        while let [earlier @ .., last] = calls {
            if let Some(parent) = last.parent {
                let parent = &mut earlier[parent as usize].output;
                parent.end = parent.end.max(last.output.end);
            }
            calls = earlier;
        }
    }

    /// The innermost replacement that holds a place.
    fn frame_at(&self, Place(place): Place) -> Option<Frame> {
        let count = self.frames.partition_point(|frame| frame.end > place);
        self.frames[..count].last().copied()
    }

    fn write(&mut self, mut place: Place, mut length: u32) {
        while length > 0 {
            let frame = self.frame_at(place);
            let in_frame = frame.map_or(length, |frame| {
                (frame.end - place.0).min(length as isize) as u32
            });
            let (spelling, done) = self.spellings.find(place, in_frame);
            self.add_run(spelling, frame.map(|frame| frame.call), done);
            place.0 += done as isize;
            length -= done;
        }
    }

    fn add_run(&mut self, spelling: Option<Slice>, through: Option<u32>, length: u32) {
        let offset = self.output_offset;
        self.runs.push(Run {
            offset,
            spelling,
            through,
        });
        self.output_offset += length as usize;
        if let Some(call) = through {
            self.calls[call as usize].output.end = self.output_offset;
        }
    }

    fn replace(&mut self, definition: u32, bodies: &Bodies) {
        let (end, call) = (self.spellings.call_end(), self.calls.len() as u32);
        self.calls.push(Call {
            definition,
            output: self.output_offset..self.output_offset,
            spelling: self
                .pending
                .spelling
                .map(|name| self.spellings.whole_call(name)),
            ..self.pending
        });
        let (body_length, uses) = bodies.shape(definition);
        self.spellings.replace(body_length, uses, &self.splits);
        while self.frames.pop_if(|frame| frame.end <= end).is_some() {}
        self.frames.push(Frame { end, call });
    }

    /// Where the byte at an offset of a slice is in a file, and for how many bytes that goes on.
    pub fn in_file(
        &self,
        slice: Slice,
        offset: u32,
        bodies: &Bodies,
    ) -> (Option<(FileId, u32)>, u32) {
        let (start, rest) = (slice.start + offset, slice.length - offset);
        match slice.text {
            Text::File(file) => (Some((file, start)), rest),
            Text::Body(call) => {
                let (place, length) = bodies.spelling(self.calls[call as usize].definition, start);
                (place, length.min(rest))
            }
        }
    }

    /// The same for the byte at a place of the window, and for up to `length` bytes.
    pub fn window_in_file(
        &self,
        place: Place,
        length: u32,
        bodies: &Bodies,
    ) -> (Option<(FileId, u32)>, u32) {
        match self.spellings.find(place, length) {
            (Some(slice), _) => self.in_file(slice, 0, bodies),
            (None, length) => (None, length),
        }
    }

    /// Shows `visit` each stretch of the output in order, with where it is in a file.
    pub fn each_stretch(
        &self,
        bodies: &Bodies,
        mut visit: impl FnMut(Range<usize>, Option<(FileId, u32)>),
    ) {
        let ends = self
            .runs
            .iter()
            .skip(1)
            .map(|run| run.offset)
            .chain([self.output_offset]);
        for (run, end) in self.runs.iter().zip(ends) {
            let mut at = run.offset;
            while at < end {
                let (place, length) = match run.spelling {
                    Some(slice) => self.in_file(slice, (at - run.offset) as u32, bodies),
                    None => (None, (end - at) as u32),
                };
                visit(at..at + length as usize, place);
                at += length as usize;
            }
        }
    }
}
