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
use crate::macros::{Macro, Segment, substitute};
use crate::{Options, limits};

/// A call that has been read.
#[derive(Clone, Copy)]
pub(crate) struct Call<'s> {
    pub definition: &'s Macro<'s>,
    /// The place of its name, if a macro supplied that.
    pub in_replacement_at: Option<Place>,
    /// Whether its replacement goes to the output, and not to a directive.
    pub is_written: bool,
}

/// What a replacement is made from.
#[derive(Clone, Copy)]
pub(crate) enum Recipe<'t> {
    /// The body of an object-like macro.
    Body,
    /// The body, and the actuals that have just been read.
    Substitution,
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
}

impl Expander {
    pub fn new(options: &Options) -> Self {
        Self {
            actuals: Actuals::new(),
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
        let (text, body) = match recipe {
            Recipe::Computed(text) => (text, 0),
            _ => definition.padded_body(),
        };
        let (uses, gathered, newlines) = match recipe {
            Recipe::Substitution => (definition.uses(), actuals.length(), actuals.newlines_owed()),
            _ => (&[][..], 0, 0),
        };
        nesting.leave_ended(call.in_replacement_at);
        let end = lexer.place(lexer.at());

        // The exact length takes a pass over the formals, so a short replacement does with a bound.
        let overhead = limits::overhead_of_call(uses.len());
        let fixed = (text.len() - body + newlines) as u64;
        let mut most = fixed + uses.len() as u64 * gathered as u64;
        if most > 256 || !self.allows(nesting, most, overhead) {
            most = fixed + actuals.length_in(uses);
            if most > limits::REPLACEMENT_SIZE as u64 || !self.allows(nesting, most, overhead) {
                let length = most.min(limits::REPLACEMENT_SIZE as u64 + 1) as usize;
                nesting.enter(definition, end, length, length.saturating_add(overhead));
                return Err(Runaway);
            }
        }

        let length = if newlines > 0 {
            lexer.push_back(most as usize, |front| {
                balance::write(definition, actuals, front, events)
            })
        } else if uses.is_empty() {
            lexer.push_back(
                most as usize,
                #[inline(always)]
                |front| front.put(text, body as u32, text.len() as u32),
            )
        } else {
            lexer.push_back(
                most as usize,
                #[inline(always)]
                |front| put_with_actuals(definition, actuals, front),
            )
        };
        if let Recipe::Computed(_) = recipe {
            events.replacement_has_made_text(length);
        }
        nesting.enter(definition, end, length, length + overhead);
        events.expanded(
            lexer,
            definition,
            call.in_replacement_at,
            length,
            call.is_written,
        );
        Ok(Replaced {
            length,
            work: gathered + length + overhead,
        })
    }

    #[inline(always)]
    fn allows(&self, nesting: &Nesting, length: u64, overhead: usize) -> bool {
        nesting.depth() < self.most_depth
            && (nesting.size() + overhead) as u64 + length <= self.most_size as u64
    }
}

#[inline(always)]
fn put_with_actuals(definition: &Macro, actuals: &Actuals, front: &mut Front) {
    let (text, body) = definition.padded_body();
    let actuals = actuals.view();
    substitute(
        text.len() - body,
        definition.uses(),
        #[inline(always)]
        |segment| match segment {
            Segment::Body(start, end) => {
                front.put(text, (body + start) as u32, (body + end) as u32)
            }
            Segment::Actual(formal) => actuals.put(formal, front),
        },
    )
}
