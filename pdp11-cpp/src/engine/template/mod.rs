//! Replays what a macro expands to, so that text dense with calls is scanned only once.
//!
//! The expander is run on a call whose actuals are holes, and its result is kept as a template.
//! If nothing in any step could join with a hole or depend on what is in it, then a real call gives
//! the template with each actual's own expansion in its holes. Every other call is rescanned.

mod record;
mod replay;
mod workspace;

use rustc_hash::FxHashMap;

use super::Engine;
use crate::limits;
use crate::macros::MacroId;

/// Recording pays only where the macros stay as they are for many calls.
const CALLS_BEFORE_RECORDING: usize = 250;

/// Shorter text is copied at this length, and so needs this much room after it.
const STEP: usize = 32;

struct Template {
    /// How many actuals a call has. An object-like macro has none.
    actuals: usize,
    text: Vec<u8>,
    /// Where each hole is in `text`, and which actual fills it.
    holes: Vec<(usize, usize)>,
    length: usize,
}

#[derive(Default)]
pub(super) struct Templates {
    /// The state of the macro table that all this is about.
    generation: usize,
    calls: usize,
    /// The index of each macro's template, if it is fit to have one.
    known: FxHashMap<MacroId, Option<usize>>,
    all: Vec<Template>,
    workspace: workspace::Workspace,
}

impl Engine<'_> {
    /// Tries to replay the call that the input stands at, and tells whether the input has moved.
    #[inline(always)]
    pub(super) fn replay_calls(&mut self) -> bool {
        let templates = &mut self.templates;
        if templates.generation != self.macros.generation {
            if templates.calls > CALLS_BEFORE_RECORDING {
                (templates.known, templates.all) = Default::default();
            }
            (templates.generation, templates.calls) = (self.macros.generation, 0);
        }
        templates.calls += 1;
        templates.calls > CALLS_BEFORE_RECORDING && self.may_replay_calls() && self.replay_pass()
    }

    /// Inside a replacement few calls are tried, lest one that fails be tried again at each level.
    fn may_replay_calls(&self) -> bool {
        let (window, depth) = (&self.input.window, self.input.frames.len());
        self.may_replay()
            && !self.recorder.is_on()
            && (!window.is_pushed_back(window.at)
                || (depth > CALLS_BEFORE_RECORDING && depth.is_power_of_two()))
            && self.options.max_expansion >= limits::DEFAULT_EXPANSION_SIZE
    }

    #[inline(always)]
    fn template_of(&mut self, id: MacroId) -> Option<usize> {
        if let Some(&known) = self.templates.known.get(&id) {
            return known;
        }
        let index = self.record_template(id).map(|template| {
            self.templates.all.push(template);
            self.templates.all.len() - 1
        });
        self.templates.known.insert(id, index);
        index
    }
}
