//! The replacement of a call with newlines in it, in the dialect that keeps the line counter true.
//!
//! Only the last use of an actual keeps its newlines. In other uses a newline becomes a space, and
//! a continuation is removed. The newlines that no use brings go in front of the replacement.

use super::Actuals;
use crate::events::Events;
use crate::lexer::Front;
use crate::macros::{Macro, Segment, substitute};

#[cold]
pub(super) fn write(
    definition: &Macro,
    actuals: &Actuals,
    mut owed: usize,
    front: &mut Front,
    events: &mut Events,
) {
    let (body, text) = (definition.body(), actuals.text());
    let mut put = |bytes: &[u8]| front.put_all(bytes);
    let mut was_used = vec![false; actuals.count()];
    substitute(definition.body_length(), definition.uses(), |segment| {
        let formal = match segment {
            Segment::Body(start, end) => {
                put(&body[start as usize..end as usize]);
                return events.replacement_has_body(start, end);
            }
            Segment::Actual(formal) if formal < actuals.count() => formal,
            Segment::Actual(_) => return,
        };
        let std::ops::Range { start, mut end } = actuals.range(formal);
        let newlines = memchr::memrchr_iter(b'\n', &text[start..end]).map(|at| start + at);
        // The segments come last first, so the first use to be met is the one that keeps them.
        if !std::mem::replace(&mut was_used[formal], true) {
            owed -= newlines.count();
        } else {
            for newline in newlines {
                put(&text[newline + 1..end]);
                events.replacement_has_actuals(newline + 1, end);
                end = newline;
                if text[start..newline].ends_with(b"\\") {
                    end -= 1;
                } else {
                    put(b" ");
                    events.replacement_has_made_text(1);
                }
            }
        }
        put(&text[start..end]);
        events.replacement_has_actuals(start, end);
    });
    put(&b"\n".repeat(owed));
    events.replacement_has_made_text(owed);
}
