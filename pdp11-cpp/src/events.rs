//! The one way by which news of a run leaves the engine.
//!
//! The engine reports each thing that happens here, once, and this hands it to whoever listens: the
//! recorder of header digests, the trace that becomes the source map, the annotator of `-K`, and the
//! journal that becomes the report's events. With no listener, an event in a directive costs the
//! test of a flag, and one in text costs nothing.

use crate::digest::Recorder;
use crate::directive::Definition;
use crate::journal::{Happening, Journal};
use crate::lexer::{Lexer, Place, Spot, Token};
use crate::macros::Macro;
use crate::source::{Extent, FileId};
use crate::source_map::{Annotator, PlainCall, PlainOutput, Step, Trace};

#[derive(Default)]
pub(crate) struct Events<'s> {
    pub recorder: Recorder<'s>,
    pub trace: Option<Box<Trace>>,
    pub annotator: Option<Box<Annotator<'s>>>,
    pub journal: Option<Box<Journal<'s>>>,
}

/// Who may be listening. The loop over text is compiled once for each, without the other events.
pub(crate) trait Audience {
    const TRACE: bool = false;
    const ANNOTATOR: bool = false;
    /// The recorder and the journal. The engine also counts `-Wall` and a header's budget here.
    const OTHERS: bool = false;
}

pub(crate) struct Nobody;
pub(crate) struct TraceAlone;
pub(crate) struct AnnotatorAlone;
pub(crate) struct Anybody;

impl Audience for Nobody {}

impl Audience for TraceAlone {
    const TRACE: bool = true;
}

impl Audience for AnnotatorAlone {
    const ANNOTATOR: bool = true;
}

impl Audience for Anybody {
    const TRACE: bool = true;
    const ANNOTATOR: bool = true;
    const OTHERS: bool = true;
}

/// A call that has been replaced.
#[derive(Clone, Copy)]
pub(crate) struct ExpandedCall<'a, 's> {
    pub definition: &'s Macro<'s>,
    pub in_replacement_at: Option<Place>,
    /// Where it stood, unless [`Events::began_call`] and the events after it have told that.
    pub text: Option<PlainCall>,
    /// Where each actual but the first starts among the actuals.
    pub splits: &'a [u32],
    /// The length of the replacement.
    pub length: usize,
    /// Whether the replacement goes to the output, and not to a directive.
    pub is_written: bool,
}

/// What becomes of macros, conditionals and files.
impl<'s> Events<'s> {
    /// Whether a listener needs more than a digest holds.
    #[inline(always)]
    pub fn wants_every_step(&self) -> bool {
        self.follows_text() || self.journal.is_some()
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

    /// A replacement has been pushed back, after all of `output` was written.
    #[inline(always)]
    pub fn expanded<A: Audience>(
        &mut self,
        expansion: ExpandedCall<'_, 's>,
        lexer: &mut Lexer,
        output: PlainOutput,
    ) {
        let ExpandedCall {
            definition,
            in_replacement_at,
            text,
            splits,
            length,
            is_written,
        } = expansion;
        if A::OTHERS {
            self.recorder.used(definition);
        }
        if A::OTHERS
            && let Some(journal) = &mut self.journal
        {
            journal.note(
                Happening::Expand(definition),
                lexer.spot_of_call(in_replacement_at),
            );
        }
        if A::TRACE
            && let Some(trace) = &mut self.trace
        {
            trace.call(
                definition,
                text,
                splits,
                in_replacement_at.is_some(),
                length,
            );
        }
        if A::ANNOTATOR
            && let Some(annotator) = &mut self.annotator
        {
            annotator.call(definition, text, splits, is_written, output, lexer.feed());
        }
    }

    /// The arm that starts at this directive is live or is not, in a conditional that was reached.
    pub fn branched(&mut self, directive: Spot, is_taken: bool) {
        if let Some(journal) = &mut self.journal {
            journal.note(Happening::Branch(is_taken), directive);
        }
    }

    /// An arm of the conditional at this depth has ended.
    #[inline(always)]
    pub fn ended_arm(&mut self, depth: usize) {
        if self.recorder.is_on() {
            self.recorder.ended_arm(depth);
        }
    }

    /// The includer's lexer is about to be put aside, for a header that is named at `name`.
    pub fn entered(&mut self, header: FileId, name: Extent, includer: &Lexer, output: PlainOutput) {
        self.reached(includer, includer.at(), output);
        if let Some(trace) = &mut self.trace {
            trace.put_aside(includer.is_pushed_back(includer.at()));
        }
        self.step(Step::Enter(header));
        if let Some(journal) = &mut self.journal {
            journal.note(Happening::Include(header), name.into());
        }
    }

    pub fn returned_to(&mut self, includer: FileId) {
        self.step(Step::Return(includer));
    }

    /// Something has happened that no digest can hold, such as a message.
    pub fn was_unusual(&mut self) {
        self.recorder.abandon();
    }
}

/// How text moves, which only the trace and the annotator want to know.
impl Events<'_> {
    /// Whether either of them is listening.
    #[inline(always)]
    pub fn follows_text(&self) -> bool {
        self.trace.is_some() || self.annotator.is_some()
    }

    #[inline(always)]
    fn step(&mut self, step: Step) {
        if let Some(trace) = &mut self.trace {
            trace.take(step);
        }
        if let Some(annotator) = &mut self.annotator {
            annotator.take(step);
        }
    }

    /// All the text before this index of the window has been dealt with, and no call is half read.
    pub fn reached(&mut self, lexer: &Lexer, index: usize, output: PlainOutput) {
        if let Some(trace) = &mut self.trace {
            trace.end_long_block(lexer.is_pushed_back(index));
        }
        if let Some(annotator) = &mut self.annotator {
            annotator.close_before(lexer.place(index), output);
        }
    }

    /// Bytes of the lexer's window went to the output.
    #[inline(always)]
    pub fn wrote(&mut self, place: Place, length: usize) {
        if self.follows_text() {
            self.pass_on_write(place, length);
        }
    }

    #[inline(never)]
    fn pass_on_write(&mut self, place: Place, length: usize) {
        self.wrote_before_call::<Anybody>(place, length);
    }

    /// The same as [`wrote`](Self::wrote), with all its code inline.
    #[inline(always)]
    pub fn wrote_before_call<A: Audience>(&mut self, place: Place, length: usize) {
        if length == 0 {
            return;
        }
        if A::TRACE
            && let Some(trace) = &mut self.trace
        {
            trace.write(place, length);
        }
        if A::ANNOTATOR
            && let Some(annotator) = &mut self.annotator
        {
            annotator.write(place, length);
        }
    }

    /// The `count` newlines of `text`, which is at `place`, went to the output.
    #[inline(always)]
    pub fn wrote_newlines(&mut self, place: Place, text: &[u8], count: usize) {
        if self.follows_text() {
            for at in memchr::memchr_iter(b'\n', text).take(count) {
                self.pass_on_write(Place(place.0 + at as isize), 1);
            }
        }
    }

    /// Bytes that are nowhere in the source went to the output.
    #[inline]
    pub fn generated(&mut self, length: usize) {
        if length > 0 {
            self.step(Step::Generate(length as u32));
        }
    }

    /// A call starts with this text. It is not plain, so more events follow before it is expanded.
    #[inline(never)]
    pub fn began_call(&mut self, text: PlainCall, is_in_replacement: bool, output: PlainOutput) {
        if let Some(trace) = &mut self.trace {
            trace.begin_call(text.name, text.name_length, is_in_replacement);
        }
        if let Some(annotator) = &mut self.annotator {
            annotator.begin_call(text.name, text.name_length, output);
        }
        if let Some((place, length)) = text.actuals {
            self.gathered(place, length as usize);
        }
    }

    /// Bytes of the lexer's window went to the call's actuals.
    #[inline(always)]
    pub fn gathered(&mut self, place: Place, length: usize) {
        if let Some(trace) = &mut self.trace {
            trace.take(Step::Gather(place, length as u32));
        }
        if let Some(annotator) = &mut self.annotator {
            annotator.gather(place, length as u32);
        }
    }

    pub fn gathered_made_text(&mut self, length: usize) {
        self.step(Step::GatherMade(length as u32));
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
