//! Acts out a run's steps, and so learns where each byte came from.
//!
//! It moves no text. It describes each replacement as a row of slices of other texts: of the
//! macro's body, of a file, or of an earlier replacement. To find where a byte is spelled, it
//! narrows the slice that holds the byte until that is a slice of a file or of a body.

use std::ops::Range;

use super::bodies::Bodies;
use super::step::{Checkpoint, Step};
use crate::lexer::Place;
use crate::macros::{Segment, substitute};
use crate::source::FileId;

/// A text that bytes can come from. A number is the index of a call since the checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Text {
    File(FileId),
    /// The body of the call's macro.
    Body(u32),
    Replacement(u32),
    /// Actuals that were gathered from several slices. The number is an index into `rows`.
    Gathered(u32),
    /// Bytes that are nowhere in the source.
    Made,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Slice {
    pub text: Text,
    pub start: u32,
    pub length: u32,
}

impl Slice {
    #[inline(always)]
    fn new(text: Text, start: u32, length: u32) -> Self {
        Self {
            text,
            start,
            length,
        }
    }

    #[inline(always)]
    pub fn part(self, start: u32, length: u32) -> Self {
        Self::new(self.text, self.start + start, length)
    }

    /// Whether it can't be narrowed any further.
    #[inline(always)]
    fn is_leaf(self) -> bool {
        !matches!(self.text, Text::Replacement(_) | Text::Gathered(_))
    }
}

/// A slice, and the offset at which it stands in the text that it is part of.
#[derive(Clone, Copy, Debug)]
struct Part {
    at: u32,
    slice: Slice,
}

#[derive(Clone, Debug)]
pub(super) struct Call {
    pub definition: u32,
    /// The call whose replacement holds this one's name.
    pub parent: Option<u32>,
    pub output: Range<usize>,
    /// Where it is spelled, from its name to its `)`. The text is `Made` if that is nowhere.
    pub spelling: Slice,
    pub name_length: u32,
    pub is_written: bool,
    /// The length of its replacement.
    length: u32,
    /// Its range of `Tracker::actuals`.
    actuals: Range<u32>,
    /// Its range of `Tracker::parts`. Few are ever needed, so it is empty until it is.
    parts: Range<u32>,
}

/// A replacement that is in the window.
#[derive(Clone, Copy, Debug)]
struct Frame {
    start: isize,
    end: isize,
    call: u32,
}

/// The call that is being read.
#[derive(Debug)]
struct Pending {
    name: Slice,
    parent: Option<u32>,
    /// The place after the last of it that has been read.
    end: isize,
    gathered: Vec<Part>,
    gathered_length: u32,
    /// All that was gathered as one slice, once it is complete.
    all: Option<Slice>,
    /// Where the next actual starts in that.
    next_actual: u32,
    first_actual: u32,
    /// The parts of a replacement that is not plain substitution, the last first.
    prepended: Vec<Slice>,
}

#[derive(Debug)]
pub(super) struct Tracker {
    pub calls: Vec<Call>,
    /// Where each stretch of the output starts and what it is, if those are wanted.
    pub runs: Option<Vec<(usize, Slice)>>,
    /// No call's output reaches past this offset.
    pub last_call_end: usize,
    file: FileId,
    output_offset: usize,
    /// The innermost is last, and each ends before the one under it.
    frames: Vec<Frame>,
    /// Those of the includers.
    waiting: Vec<Vec<Frame>>,
    actuals: Vec<Slice>,
    /// The parts of each text, the last first. None is empty.
    parts: Vec<Part>,
    rows: Vec<Range<u32>>,
    pending: Pending,
}

const NOTHING: Slice = Slice {
    text: Text::Made,
    start: 0,
    length: 0,
};

impl Tracker {
    pub fn new(keeps_runs: bool) -> Self {
        Self {
            calls: Vec::new(),
            runs: keeps_runs.then(Vec::new),
            last_call_end: 0,
            file: FileId::MAIN,
            output_offset: 0,
            frames: Vec::new(),
            waiting: Vec::new(),
            actuals: Vec::new(),
            parts: Vec::new(),
            rows: Vec::new(),
            pending: Pending {
                name: NOTHING,
                parent: None,
                end: 0,
                gathered: Vec::new(),
                gathered_length: 0,
                all: None,
                next_actual: 0,
                first_actual: 0,
                prepended: Vec::new(),
            },
        }
    }

    /// Forgets everything, and gets ready for the steps after a checkpoint.
    pub fn restart(&mut self, checkpoint: Checkpoint) {
        (self.file, self.output_offset) = (checkpoint.file, checkpoint.output_offset);
        self.calls.clear();
        self.runs.iter_mut().for_each(Vec::clear);
        self.frames.clear();
        self.waiting.clear();
        self.actuals.clear();
        self.parts.clear();
        self.rows.clear();
    }

    pub fn follow(&mut self, steps: impl Iterator<Item = Step>, bodies: &Bodies) {
        for step in steps {
            match step {
                Step::Write(place, length) => self.each_in_window(place, length, Self::write),
                Step::Generate(length) => self.write(Slice::new(Text::Made, 0, length)),
                Step::Name(place, length) => self.begin_call(place, length, bodies),
                Step::Gather(place, length) => {
                    self.each_in_window(place, length, |tracker, slice| {
                        tracker.gather(slice, bodies)
                    });
                    self.pending.end = place.0 + length as isize;
                }
                Step::GatherMade(length) => self.gather(Slice::new(Text::Made, 0, length), bodies),
                Step::Actual(length) => {
                    let actual = self.all_gathered().part(self.pending.next_actual, length);
                    self.actuals.push(actual);
                    self.pending.next_actual += length + 1;
                }
                Step::PrependBody(start, length) => {
                    let body = Text::Body(self.calls.len() as u32);
                    self.pending.prepended.push(Slice::new(body, start, length));
                }
                Step::PrependGathered(start, length) => {
                    let slice = self.all_gathered().part(start, length);
                    self.pending.prepended.push(slice);
                }
                Step::PrependMade(length) => {
                    self.pending
                        .prepended
                        .push(Slice::new(Text::Made, 0, length))
                }
                Step::Replace {
                    definition,
                    is_written,
                    length,
                } => self.replace(definition, is_written, length, bodies),
                Step::Enter(file) => {
                    self.waiting.push(std::mem::take(&mut self.frames));
                    self.file = file;
                }
                Step::Return(file) => {
                    self.frames = self.waiting.pop().unwrap_or_default();
                    self.file = file;
                }
            }
        }
    }

    /// Makes each call's output take in that of the calls inside it.
    pub fn finish(&mut self) {
        for index in (0..self.calls.len()).rev() {
            if let Call {
                parent: Some(parent),
                output: Range { end, .. },
                ..
            } = self.calls[index]
            {
                let parent = &mut self.calls[parent as usize].output;
                parent.end = parent.end.max(end);
            }
        }
    }

    /// As much of a range of the window as lies in one replacement, or in the file.
    #[inline(always)]
    fn in_window(&self, Place(place): Place, length: u32) -> Slice {
        let frame = match self.frames.as_slice() {
            [.., innermost] if innermost.end > place => innermost,
            frames @ [outermost, ..] if outermost.end > place => {
                &frames[frames.partition_point(|frame| frame.end > place) - 1]
            }
            _ => return Slice::new(Text::File(self.file), place as u32, length),
        };
        let length = length.min((frame.end - place) as u32);
        Slice::new(
            Text::Replacement(frame.call),
            (place - frame.start) as u32,
            length,
        )
    }

    /// Shows `visit` the slices that a range of the window is made of.
    #[inline(always)]
    pub fn each_in_window(
        &mut self,
        mut place: Place,
        mut length: u32,
        mut visit: impl FnMut(&mut Self, Slice),
    ) {
        while length > 0 {
            let slice = self.in_window(place, length);
            visit(self, slice);
            place.0 += slice.length as isize;
            length -= slice.length;
        }
    }

    #[inline(always)]
    fn write(&mut self, slice: Slice) {
        if let Some(runs) = &mut self.runs
            && slice.length > 0
        {
            runs.push((self.output_offset, slice));
        }
        self.output_offset += slice.length as usize;
        if let Text::Replacement(call) = slice.text {
            self.calls[call as usize].output.end = self.output_offset;
            self.last_call_end = self.output_offset;
        }
    }

    #[inline(always)]
    fn begin_call(&mut self, place: Place, length: u32, bodies: &Bodies) {
        let first = self.in_window(place, length);
        let name = self.narrow(first, bodies);
        let pending = &mut self.pending;
        // A name that was joined from pieces is spelled nowhere.
        pending.name = if name.is_leaf() && name.length == length {
            name
        } else {
            NOTHING
        };
        pending.parent = match first.text {
            Text::Replacement(call) => Some(call),
            _ => None,
        };
        pending.end = place.0 + length as isize;
        pending.gathered.clear();
        (pending.gathered_length, pending.all, pending.next_actual) = (0, None, 0);
        pending.first_actual = self.actuals.len() as u32;
    }

    #[inline(always)]
    fn gather(&mut self, slice: Slice, bodies: &Bodies) {
        let slice = self.narrow(slice, bodies);
        let pending = &mut self.pending;
        match pending.gathered.last_mut() {
            Some(Part { slice: last, .. })
                if last.text == slice.text && last.start + last.length == slice.start =>
            {
                last.length += slice.length
            }
            _ => pending.gathered.push(Part {
                at: pending.gathered_length,
                slice,
            }),
        }
        pending.gathered_length += slice.length;
    }

    #[inline(always)]
    fn all_gathered(&mut self) -> Slice {
        let pending = &mut self.pending;
        *pending
            .all
            .get_or_insert_with(|| match pending.gathered[..] {
                [only] => only.slice,
                _ => {
                    let first = self.parts.len() as u32;
                    self.parts.extend(pending.gathered.iter().rev());
                    self.rows.push(first..self.parts.len() as u32);
                    Slice::new(
                        Text::Gathered(self.rows.len() as u32 - 1),
                        0,
                        pending.gathered_length,
                    )
                }
            })
    }

    #[inline(always)]
    fn replace(&mut self, definition: u32, is_written: bool, length: u32, bodies: &Bodies) {
        let Pending {
            name,
            parent,
            end,
            first_actual,
            ..
        } = self.pending;
        let mut spelling = name;
        // The call takes in its `)` only if that belongs to the same text as the name.
        if let Some(&Part { slice: last, .. }) = self.pending.gathered.last() {
            let close = self.narrow(last.part(last.length - 1, 1), bodies);
            if close.text == name.text && close.start > name.start {
                spelling.length = close.start + 1 - name.start;
            }
        }
        let first_part = self.parts.len() as u32;
        if !self.pending.prepended.is_empty() {
            self.list_prepended_parts(length);
        }
        while self.frames.pop_if(|frame| frame.end <= end).is_some() {}
        self.frames.push(Frame {
            start: end - length as isize,
            end,
            call: self.calls.len() as u32,
        });
        self.last_call_end = self.output_offset;
        self.calls.push(Call {
            definition,
            parent,
            output: self.output_offset..self.output_offset,
            spelling,
            name_length: name.length,
            is_written,
            length,
            actuals: first_actual..self.actuals.len() as u32,
            parts: first_part..self.parts.len() as u32,
        });
    }

    /// Lists the parts of a replacement of this length that is not plain substitution.
    #[cold]
    fn list_prepended_parts(&mut self, mut at: u32) {
        for slice in self
            .pending
            .prepended
            .drain(..)
            .filter(|slice| slice.length > 0)
        {
            at -= slice.length;
            self.parts.push(Part { at, slice });
        }
    }

    /// Lists the parts of a replacement that is plain substitution.
    #[inline(never)]
    fn list_parts(&mut self, index: u32, bodies: &Bodies) {
        let Range { start, end } = self.calls[index as usize].actuals;
        let actuals = start as usize..end as usize;
        // Narrowing them now keeps every later way down short, however deep the calls are nested.
        for index in actuals.clone() {
            if self.actuals[index].length > 0 {
                self.actuals[index] = self.narrow(self.actuals[index], bodies);
            }
        }
        let (call, actuals) = (&mut self.calls[index as usize], &self.actuals[actuals]);
        let (body_length, uses) = bodies.shape(call.definition);
        let (first, mut at) = (self.parts.len(), call.length);
        substitute(
            body_length,
            uses,
            #[inline(always)]
            |segment| {
                let slice = match segment {
                    Segment::Body(start, end) => Slice::new(Text::Body(index), start, end - start),
                    Segment::Actual(formal) => actuals.get(formal).copied().unwrap_or(NOTHING),
                };
                if slice.length > 0 {
                    at -= slice.length;
                    self.parts.push(Part { at, slice });
                }
            },
        );
        call.parts = first as u32..self.parts.len() as u32;
    }

    /// As much of a slice as lies in one part of its text, as a slice of that part's text.
    #[inline(always)]
    fn step_down(&mut self, slice: Slice, bodies: &Bodies) -> Option<Slice> {
        let range = match slice.text {
            Text::Replacement(call) => {
                if self.calls[call as usize].parts.is_empty() {
                    self.list_parts(call, bodies);
                }
                &self.calls[call as usize].parts
            }
            Text::Gathered(row) => &self.rows[row as usize],
            _ => return None,
        };
        let parts = &self.parts[range.start as usize..range.end as usize];
        let is_later = |part: &Part| part.at > slice.start;
        let part = match parts.len() {
            ..=8 => *parts.iter().find(|part| !is_later(part))?,
            _ => parts[parts.partition_point(is_later)],
        };
        let start = slice.start - part.at;
        Some(
            part.slice
                .part(start, slice.length.min(part.slice.length - start)),
        )
    }

    /// The same bytes as a slice of the innermost text that holds them all. The slice is not empty.
    #[inline(always)]
    pub fn narrow(&mut self, mut slice: Slice, bodies: &Bodies) -> Slice {
        while let Some(inner) = self.step_down(slice, bodies)
            && inner.length == slice.length
        {
            slice = inner;
        }
        slice
    }

    /// Shows `visit` where each stretch of a slice is spelled, in order, with its length.
    pub fn spell(
        &mut self,
        slice: Slice,
        bodies: &Bodies,
        mut visit: impl FnMut(Option<(FileId, u32)>, u32),
    ) {
        let mut done = 0;
        while done < slice.length {
            let mut leaf = slice.part(done, slice.length - done);
            while let Some(inner) = self.step_down(leaf, bodies) {
                leaf = inner;
            }
            let (place, length) = match leaf.text {
                Text::File(file) => (Some((file, leaf.start)), leaf.length),
                Text::Body(call) => {
                    bodies.spelling(self.calls[call as usize].definition, leaf.start)
                }
                _ => (None, leaf.length),
            };
            visit(place, length.min(leaf.length));
            done += length.min(leaf.length);
        }
    }
}
