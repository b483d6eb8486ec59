//! Listens to a run while it scans headers, and makes their digests.

use super::usage::Access;
use super::{Digest, Digests, Usage};
use crate::expr::UnaryOperand;
use crate::limits;
use crate::macros::{Macro, Name};
use crate::scan::Filter;
use crate::source::Included;

/// Past these, a digest would cost more to keep than it saves.
const MOST_ACCESSES: usize = 1 << 16;
const MOST_OUTPUT: usize = 1 << 20;
const MOST_INCLUDES: usize = limits::INCLUDE_DEPTH / 2;
/// Each header that is being recorded digests the accesses of those inside it again.
const MOST_NESTED: usize = 8;

/// How far a run has come, at the start or at the end of a header.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub include_depth: usize,
    pub conditional_depth: usize,
    pub output_offset: usize,
    /// How many headers have been included, and how many `#if`s evaluated.
    pub includes: usize,
    pub conditions: usize,
    pub work: u64,
    pub unary_operand: UnaryOperand,
}

/// A header that is being recorded.
struct Recording<'s> {
    digests: &'s Digests,
    start: Progress,
    first_access: usize,
}

#[derive(Default)]
pub(crate) struct Recorder<'s> {
    /// The outermost is first.
    recordings: Vec<Recording<'s>>,
    accesses: Vec<Access<'s>>,
    /// A digest also depends on each name that is not a macro, so the scanner must show them all.
    every_name: Option<Filter>,
}

impl<'s> Recorder<'s> {
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.every_name.is_some()
    }

    /// The filter for the scanner to use in place of `usual`.
    #[inline(always)]
    pub fn filter_or<'f>(&'f self, usual: &'f Filter) -> &'f Filter {
        match &self.every_name {
            Some(filter) => filter,
            None => usual,
        }
    }

    /// Starts on a header that has just been entered, if it wants another digest.
    pub fn begin(&mut self, digests: &'s Digests, start: Progress) {
        if self.recordings.len() < MOST_NESTED && digests.want_another() {
            self.every_name.get_or_insert_with(Filter::everything);
            self.recordings.push(Recording {
                digests,
                start,
                first_access: self.accesses.len(),
            });
        }
    }

    /// Keeps the digest of the file that has just ended, if it was recorded.
    ///
    /// `includes` are all the run's, and `output_since` gives its output from an offset on.
    pub fn end<'o>(
        &mut self,
        end: Progress,
        includes: &[Included],
        output_since: impl FnOnce(usize) -> Option<&'o [u8]>,
    ) {
        let Some(Recording {
            digests,
            start,
            first_access,
        }) = self
            .recordings
            .pop_if(|open| open.start.include_depth == end.include_depth)
        else {
            return;
        };
        let includes = &includes[start.includes..];
        if start.conditional_depth == end.conditional_depth
            && includes.len() <= MOST_INCLUDES
            && let Some(output) = output_since(start.output_offset)
        {
            let from_header = |one: &Included| Included {
                depth: one.depth - start.include_depth as u32,
                ..*one
            };
            digests.add(Digest {
                usage: Usage::of(&self.accesses[first_access..]),
                output: output.into(),
                includes: includes.iter().map(from_header).collect(),
                work: end.work - start.work,
                unary_operands: (end.conditions > start.conditions)
                    .then_some((start.unary_operand, end.unary_operand)),
            });
        }
        self.stop_if_idle();
    }

    /// Whether the output up to this offset must stay in its buffer for now.
    pub fn needs_output(&mut self, offset: usize) -> bool {
        if self
            .recordings
            .first()
            .is_some_and(|outermost| offset - outermost.start.output_offset > MOST_OUTPUT)
        {
            self.abandon();
        }
        self.is_on()
    }

    /// Gives up on every header that is open.
    pub fn abandon(&mut self) {
        self.recordings.clear();
        self.stop_if_idle();
    }

    /// A header that ends an arm of its includer's conditional depends on more than macros.
    pub fn ended_arm(&mut self, depth: usize) {
        while self
            .recordings
            .pop_if(|open| open.start.conditional_depth >= depth)
            .is_some()
        {
            self.stop_if_idle();
        }
    }

    fn stop_if_idle(&mut self) {
        if self.recordings.is_empty() {
            self.accesses.clear();
            self.every_name = None;
        }
    }

    #[inline(never)]
    pub fn looked_up(&mut self, name: Name, found: Option<&'s Macro<'s>>) {
        self.note(found.map_or_else(|| Access::Absent(name.into_owned()), Access::Found));
    }

    #[inline(always)]
    pub fn used(&mut self, definition: &'s Macro<'s>) {
        self.note(Access::Used(definition));
    }

    #[inline(always)]
    pub fn defined(&mut self, definition: &'s Macro<'s>) {
        self.note(Access::Defined(definition));
    }

    pub fn undefined(&mut self, definition: &'s Macro<'s>) {
        self.note(Access::Undefined(definition));
    }

    pub fn replayed(&mut self, digest: &'s Digest) {
        self.note(Access::Replayed(&digest.usage));
    }

    #[inline(always)]
    fn note(&mut self, access: Access<'s>) {
        if self.is_on() {
            self.record(access);
        }
    }

    #[inline(never)]
    fn record(&mut self, access: Access<'s>) {
        self.accesses.push(access);
        if self.accesses.len() > MOST_ACCESSES {
            self.abandon();
        }
    }
}
