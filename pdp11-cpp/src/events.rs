//! The one way by which news of a run leaves the engine.
//!
//! The engine reports each thing that happens here, once, and this hands it to whoever listens: the
//! recorder of header digests, the trace that becomes the source map or `-K`, and the journal that
//! becomes the report's events. With no listener, an event costs the test of a flag.

use crate::digest::Recorder;
use crate::directive::Definition;
use crate::journal::{Happening, Journal};
use crate::lexer::{Lexer, Place, Spot, Token};
use crate::macros::Macro;
use crate::source::{Extent, FileId};
use crate::source_map::{Step, Trace};

#[derive(Default)]
pub(crate) struct Events<'s> {
    pub recorder: Recorder<'s>,
    pub trace: Option<Box<Trace>>,
    pub journal: Option<Box<Journal<'s>>>,
}

/// What becomes of macros, conditionals and files.
impl<'s> Events<'s> {
    #[inline(always)]
    pub fn has_listener(&self) -> bool {
        self.recorder.is_on() || self.trace.is_some() || self.journal.is_some()
    }

    /// A name was looked up, so the result depends on whether it is a macro, and of what kind.
    #[inline(always)]
    pub fn looked_up(&mut self, lexer: &Lexer, name: Token, found: Option<&'s Macro<'s>>) {
        if self.recorder.is_on() {
            self.recorder.looked_up(lexer.name(name), found);
        }
    }

    /// A conditional asked about a name, which had this definition.
    #[inline(always)]
    pub fn tested(&mut self, lexer: &Lexer, name: Token, found: Option<&'s Macro<'s>>) {
        if let Some(journal) = &mut self.journal {
            journal.note_test(lexer, name, found.is_some());
        }
    }

    /// A definition was compared with an earlier one, so the result depends on that one's body.
    pub fn compared(&mut self, earlier: &'s Macro<'s>) {
        self.recorder.used(earlier);
    }

    /// `source` is what the macro was read from, unless it is predefined.
    #[inline]
    pub fn defined(&mut self, definition: &'s Macro<'s>, source: Option<(&Definition, &Lexer)>) {
        self.recorder.defined(definition);
        if let Some(trace) = &mut self.trace {
            trace.define(definition, source);
        }
        if let (Some(journal), Some((source, lexer))) = (&mut self.journal, source) {
            journal.note(
                Happening::Define(definition),
                lexer.spot(source.name.start, source.name.end),
            );
        }
    }

    /// `#undef` named a macro, which had this definition.
    pub fn undefined(&mut self, lexer: &Lexer, name: Token, found: Option<&'s Macro<'s>>) {
        if let Some(definition) = found {
            self.recorder.undefined(definition);
        }
        if let Some(journal) = &mut self.journal {
            journal.note(
                Happening::Undefine(lexer.spelling(name).to_vec()),
                lexer.spot_of(name),
            );
        }
    }

    /// A replacement of this length has been pushed back for the call that the lexer has read.
    #[inline(always)]
    pub fn expanded(
        &mut self,
        lexer: &Lexer,
        definition: &'s Macro<'s>,
        in_replacement_at: Option<Place>,
        length: usize,
        is_written: bool,
    ) {
        self.recorder.used(definition);
        if let Some(trace) = &mut self.trace {
            trace.replace(definition.number, length as u32, is_written);
        }
        if let Some(journal) = &mut self.journal {
            journal.note(
                Happening::Expand(definition),
                lexer.spot_of_call(in_replacement_at),
            );
        }
    }

    /// The arm that starts at this directive is live or is not, in a conditional that was reached.
    pub fn branched(&mut self, directive: Spot, is_taken: bool) {
        if let Some(journal) = &mut self.journal {
            journal.note(Happening::Branch(is_taken), directive);
        }
    }

    /// An arm of the conditional at this depth has ended.
    pub fn ended_arm(&mut self, depth: usize) {
        self.recorder.ended_arm(depth);
    }

    /// The includer's lexer has been put aside, for a header that is named at `name`.
    pub fn entered(&mut self, header: FileId, name: Extent, includer: &Lexer) {
        if let Some(trace) = &mut self.trace {
            trace.enter(header, includer.is_pushed_back(includer.at()));
        }
        if let Some(journal) = &mut self.journal {
            journal.note(Happening::Include(header), name.into());
        }
    }

    pub fn returned_to(&mut self, includer: FileId) {
        if let Some(trace) = &mut self.trace {
            trace.return_to(includer);
        }
    }

    /// Something has happened that no digest can hold, such as a message.
    pub fn was_unusual(&mut self) {
        self.recorder.abandon();
    }
}

/// How text moves, which only the trace wants to know.
impl Events<'_> {
    #[inline(always)]
    fn step(&mut self, step: Step) {
        if let Some(trace) = &mut self.trace {
            trace.push(step);
        }
    }

    /// Bytes of the lexer's window went to the output.
    #[inline(always)]
    pub fn wrote(&mut self, place: Place, length: usize) {
        if let Some(trace) = &mut self.trace {
            trace.write(Step::Write(place, length as u32), length);
        }
    }

    /// The newlines of `text`, which is at `place`, went to the output.
    #[inline(always)]
    pub fn wrote_newlines(&mut self, place: Place, text: &[u8]) {
        if let Some(trace) = &mut self.trace {
            trace.write_newlines(place, text);
        }
    }

    /// Bytes that are nowhere in the source went to the output.
    pub fn generated(&mut self, length: usize) {
        if let Some(trace) = &mut self.trace {
            trace.write(Step::Generate(length as u32), length);
        }
    }

    /// A call starts with this name.
    #[inline(always)]
    pub fn began_call(&mut self, lexer: &Lexer, name: Token) {
        if let Some(trace) = &mut self.trace {
            let step = Step::Name(lexer.place(name.start), (name.end - name.start) as u32);
            trace.begin_call(step, lexer.is_pushed_back(name.start));
        }
    }

    /// Bytes of the lexer's window went to the call's actuals.
    #[inline(always)]
    pub fn gathered(&mut self, place: Place, length: usize) {
        self.step(Step::Gather(place, length as u32));
    }

    pub fn gathered_made_text(&mut self, length: usize) {
        self.step(Step::GatherMade(length as u32));
    }

    /// The actuals are complete. Each reaches from one of `starts` to the byte before the next.
    #[inline(always)]
    pub fn actuals_read(&mut self, starts: &[u32]) {
        if let Some(trace) = &mut self.trace {
            trace.split_actuals(starts);
        }
    }

    /// A range of the body went in front of a replacement that is more than plain substitution.
    pub fn replacement_has_body(&mut self, start: u32, end: u32) {
        self.step(Step::PrependBody(start, end - start));
    }

    /// A range of all that was gathered went in front of such a replacement.
    pub fn replacement_has_actuals(&mut self, start: usize, end: usize) {
        self.step(Step::PrependGathered(start as u32, (end - start) as u32));
    }

    /// Bytes that are nowhere in the source went in front of such a replacement.
    pub fn replacement_has_made_text(&mut self, length: usize) {
        self.step(Step::PrependMade(length as u32));
    }
}
