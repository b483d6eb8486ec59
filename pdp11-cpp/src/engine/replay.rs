//! Records what headers do, and replays it where it would come out the same.

use super::Engine;
use super::token::Token;
use crate::headers::{Digest, Event, Header, Usage};
use crate::limits;
use crate::macros::{Filter, Macro, MacroId, Name};

/// Past these, a digest would cost more to keep than it saves.
const MOST_EVENTS: usize = 1 << 16;
const MOST_OUTPUT: usize = 1 << 20;
const MOST_INCLUDES: usize = limits::INCLUDE_DEPTH / 2;
/// Each header that is being recorded digests the events of those inside it again.
const MOST_NESTED: usize = 8;

#[derive(Default)]
pub(super) struct Recorder<'s> {
    /// Outermost first.
    recordings: Vec<Recording<'s>>,
    events: Vec<Event<'s>>,
    /// A digest depends on each name that is not a macro too, so the scanner must show them all.
    every_name: Option<Filter>,
}

/// A header that is being recorded, and the state of the run at its start.
struct Recording<'s> {
    header: &'s Header,
    include_depth: usize,
    conditional_depth: usize,
    events: usize,
    output_offset: usize,
    includes: usize,
    included_size: usize,
    conditions: usize,
    stale_operand: Option<i32>,
}

impl<'s> Recorder<'s> {
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.every_name.is_some()
    }

    #[inline(always)]
    pub fn filter(&self) -> Option<&Filter> {
        self.every_name.as_ref()
    }

    /// Gives up on every header that is open, as something has happened that no digest holds.
    pub fn abandon(&mut self) {
        self.recordings.clear();
        self.stop_if_idle();
    }

    /// A header that ends a branch of its includer's conditional depends on more than macros.
    pub fn touch_conditional(&mut self, depth: usize) {
        while self
            .recordings
            .pop_if(|open| open.conditional_depth >= depth)
            .is_some()
        {
            self.stop_if_idle();
        }
    }

    fn stop_if_idle(&mut self) {
        if self.recordings.is_empty() {
            self.events.clear();
            self.every_name = None;
        }
    }

    pub fn defined(&mut self, definition: &'s Macro<'s>) {
        self.note(Event::Defined(definition));
    }

    pub fn undefined(&mut self, definition: &'s Macro<'s>) {
        self.note(Event::Undefined(definition));
    }

    #[inline(always)]
    fn note(&mut self, event: Event<'s>) {
        if self.is_on() {
            self.events.push(event);
            if self.events.len() > MOST_EVENTS {
                self.abandon();
            }
        }
    }
}

impl<'s> Engine<'s> {
    /// A source map needs each byte's history, which recorded results lack.
    pub(super) fn may_replay(&self) -> bool {
        self.options.replay && self.trace.is_none()
    }

    /// Does what scanning the header would, if one of its digests applies.
    pub(super) fn replay(&mut self, header: &'s Header) -> bool {
        let Some(digest) = header.digests.iter().find(|digest| self.applies(digest)) else {
            return false;
        };
        digest.usage.apply_to(&mut self.macros);
        self.output.text.generate(&digest.output);
        self.includes.extend_from_slice(&digest.includes);
        self.included_size += digest.included_size;
        if let Some((_, after)) = digest.stale_operand {
            self.condition.stale_operand = Some(after);
            self.condition.count += 1;
        }
        self.recorder.note(Event::Replayed(digest));
        true
    }

    /// Near a limit the header is scanned, so that the error is in the right place.
    fn applies(&self, digest: &Digest) -> bool {
        let stale_operand = self.condition.stale_operand;
        digest
            .stale_operand
            .is_none_or(|(before, _)| Some(before) == stale_operand)
            && self.includers.len() + digest.includes.len() < limits::INCLUDE_DEPTH
            && self.included_size + digest.included_size <= limits::INCLUDED_SIZE
            && digest.usage.holds_in(&self.macros)
    }

    pub(super) fn begin_recording(&mut self, header: &'s Header) {
        let has_room = self.recorder.recordings.len() < MOST_NESTED;
        if !(self.may_replay() && has_room && header.digests.want_another()) {
            return;
        }
        self.recorder
            .every_name
            .get_or_insert_with(Filter::everything);
        self.recorder.recordings.push(Recording {
            header,
            include_depth: self.includers.len(),
            conditional_depth: self.conditionals.depth(),
            events: self.recorder.events.len(),
            output_offset: self.output.offset(),
            includes: self.includes.len(),
            included_size: self.included_size,
            conditions: self.condition.count,
            stale_operand: self.condition.stale_operand,
        });
    }

    /// Keeps the digest of the file that has just ended, if it was recorded.
    pub(super) fn end_recording(&mut self) {
        let (recordings, depth) = (&mut self.recorder.recordings, self.includers.len());
        let Some(start) = recordings.pop_if(|open| open.include_depth == depth) else {
            return;
        };
        let includes = &self.includes[start.includes..];
        if start.conditional_depth == self.conditionals.depth()
            && includes.len() <= MOST_INCLUDES
            && let Some(output) = self.output.since(start.output_offset)
        {
            let stale_operand = start.stale_operand.zip(self.condition.stale_operand);
            start.header.digests.add(Digest {
                usage: Usage::of(&self.recorder.events[start.events..]),
                output: output.into(),
                includes: includes.into(),
                included_size: self.included_size - start.included_size,
                stale_operand: stale_operand.filter(|_| self.condition.count > start.conditions),
            });
        }
        self.recorder.stop_if_idle();
    }

    #[inline(never)]
    pub(super) fn record_lookup(&mut self, name: Token, found: Option<MacroId>) {
        let event = match found {
            Some(id) => Event::Found(self.macros.get(id)),
            None => {
                let Name { key, long } = self.name(name);
                let long = long.map(|bytes| &*self.arena.alloc_slice_copy(bytes));
                Event::Absent(Name { key, long })
            }
        };
        self.recorder.note(event);
    }

    /// Whether the output must stay in its buffer for now.
    pub(super) fn recording_needs_output(&mut self) -> bool {
        if self.output.text.len() > MOST_OUTPUT {
            self.recorder.abandon();
        }
        self.recorder.is_on()
    }
}
