//! Replaces one call of a macro.
//!
//! There are no token lists and no recursion here. A call is replaced in three steps:
//!
//! 1. The actuals are read from the lexer, and copied aside just as they are spelled.
//! 2. The replacement is pushed back into the lexer as bytes, in front of the remaining input. It is
//!    the body, with the text of an actual in place of each formal.
//! 3. The caller goes on reading from the lexer, and so meets any calls in the replacement.
//!
//! Take `#define twice(x)x+x` and `#define N 2`. The bar is where the lexer stands:
//!
//! ```text
//! a = |twice(N);     The text before the name has been written.
//! a = twice(N)|;     The actual `N` has been read, and is not expanded.
//!          |N+N;     The replacement has overwritten bytes that were spent.
//!          |2+N;     `N` was met like any other name, and replaced.
//!          2+|2;     So was the second `N`.
//! ```
//!
//! The language's oddities follow from this. The end of a replacement joins with the text after it,
//! `a/**/b` makes one name of two actuals, and nothing stops a macro from expanding inside itself.
//! Only the limits do, for which [`Nesting`] keeps count.

mod actuals;
mod balance;
mod nesting;

pub(crate) use actuals::{Actuals, Pause};
pub(crate) use nesting::Nesting;

use crate::events::Events;
use crate::lexer::{Front, Lexer, Place};
use crate::macros::{Macro, Segment, Use, substitute};
use crate::{Options, limits};

/// A call that has been read.
#[derive(Clone, Copy)]
pub(crate) struct Call<'s> {
    pub definition: &'s Macro<'s>,
    /// The place of its name, if a macro supplied that.
    pub in_replacement_at: Option<Place>,
}

/// What a replacement is made from.
#[derive(Clone, Copy)]
pub(crate) enum Recipe<'t> {
    /// The body of an object-like macro.
    Body,
    /// The body, and the actuals that have just been read.
    Substitution,
    /// The same, in the dialect that owes the replacement so many of the call's newlines.
    Balanced(usize),
    /// This text, for `__LINE__` or `__FILE__`.
    Computed(&'t [u8]),
}

/// A replacement has been pushed back.
pub(crate) struct Replaced {
    pub length: usize,
    /// How many bytes' worth of copying the call took.
    pub work: usize,
}

/// A call would pass a limit, so nothing was pushed back. [`Nesting::diagnose`] says more.
pub(crate) struct Runaway;

pub(crate) struct Expander {
    /// Those of the call that is being read, or was read last.
    pub actuals: Actuals,
    most_size: usize,
    most_gathered: usize,
    most_depth: usize,
    /// An expansion up to this size is within every limit, as each level of depth adds to the size.
    safe_size: u64,
}

impl Expander {
    pub fn new(options: &Options) -> Self {
        Self {
            actuals: Actuals::new(),
            safe_size: options
                .max_expansion
                .min(limits::EXPANSION_DEPTH * limits::overhead_of_call(0))
                as u64,
            most_size: options.max_expansion,
            most_gathered: options.max_expansion.min(limits::REPLACEMENT_SIZE),
            most_depth: if options.allow_recursion {
                usize::MAX
            } else {
                limits::EXPANSION_DEPTH
            },
        }
    }

    /// Whether the actuals read so far are past the limit by themselves.
    #[inline(always)]
    pub fn has_too_much(&self) -> bool {
        self.actuals.length() > self.most_gathered
    }

    /// Pushes back the replacement of a call.
    #[inline(always)]
    pub fn replace<'s>(
        &self,
        call: Call<'s>,
        recipe: Recipe,
        lexer: &mut Lexer,
        nesting: &mut Nesting<'s>,
        events: &mut Events<'s>,
    ) -> Result<Replaced, Runaway> {
        let (definition, actuals) = (call.definition, &self.actuals);
        let body = definition.body_length() as usize;
        let (fixed, uses, gathered) = match recipe {
            Recipe::Body => (body, &[][..], 0),
            Recipe::Substitution => (body, definition.uses(), actuals.length()),
            Recipe::Balanced(newlines) => (body + newlines, definition.uses(), actuals.length()),
            Recipe::Computed(text) => (text.len(), &[][..], 0),
        };
        let overhead = limits::overhead_of_call(uses.len());
        nesting.leave_ended(call.in_replacement_at);

        // The exact length takes a pass over the formals, and nearly always a bound will do.
        let most = fixed as u64 + uses.len() as u64 * gathered as u64;
        let size = (nesting.size() + overhead) as u64 + most;
        if most > lexer.room() as u64 || size > self.safe_size {
            self.make_room(definition, fixed, uses, lexer, nesting)?;
        }

        let end = lexer.place(lexer.at());
        let length = lexer.push_back(
            #[inline(always)]
            |front| match recipe {
                Recipe::Body => front.put(definition.padded_body(), 0, body as u32),
                Recipe::Substitution => put_with_actuals(definition, uses, actuals, front),
                Recipe::Balanced(owed) => balance::write(definition, actuals, owed, front, events),
                Recipe::Computed(text) => {
                    front.put_all(text);
                    events.replacement_has_made_text(text.len());
                }
            },
        );
        nesting.enter(definition, end, length, length + overhead);
        Ok(Replaced {
            length,
            work: gathered + length + overhead,
        })
    }

    /// Makes room for `fixed` bytes and the actuals of `uses`, if the limits allow so many.
    #[cold]
    fn make_room<'s>(
        &self,
        definition: &'s Macro<'s>,
        fixed: usize,
        uses: &[Use],
        lexer: &mut Lexer,
        nesting: &mut Nesting<'s>,
    ) -> Result<(), Runaway> {
        let overhead = limits::overhead_of_call(uses.len());
        let length = fixed as u64 + self.actuals.length_in(uses);
        if !self.allows(nesting, length, overhead) {
            let length = length.min(limits::REPLACEMENT_SIZE as u64 + 1) as usize;
            nesting.enter(
                definition,
                lexer.place(lexer.at()),
                length,
                length + overhead,
            );
            return Err(Runaway);
        }
        lexer.make_room(length as usize);
        Ok(())
    }

    fn allows(&self, nesting: &Nesting, length: u64, overhead: usize) -> bool {
        nesting.depth() < self.most_depth
            && length <= limits::REPLACEMENT_SIZE as u64
            && (nesting.size() + overhead) as u64 + length <= self.most_size as u64
    }
}

#[inline(always)]
fn put_with_actuals(definition: &Macro, uses: &[Use], actuals: &Actuals, front: &mut Front) {
    let (body, actuals) = (definition.padded_body(), actuals.view());
    substitute(
        definition.body_length(),
        uses,
        #[inline(always)]
        |segment| match segment {
            Segment::Body(start, end) => front.put(body, start, end),
            Segment::Actual(formal) => actuals.put(formal, front),
        },
    )
}
