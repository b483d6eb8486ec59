//! Catches the names that the toolchain would silently confuse.
//!
//! An object holds eight bytes of a symbol, and a C name loses one of them to its `_`. Each source
//! is checked as it is compiled, and leaves its long names in full for the check of the whole.

mod program;
mod source;

pub(super) use program::Names;
pub(super) use source::{in_assembler, in_c};

use crate::message::{Message, Place};

const CURE: &str = "`cargo pdp11 rename --clashes` gives such names distinct spellings; if the code \
                    means them as one, pass --allow-truncation or call `allow_truncation(true)`";

/// A symbol as C spells it.
fn c_name(symbol: &str) -> &str {
    symbol.strip_prefix('_').unwrap_or(symbol)
}

/// The error for `second`, which has no place yet.
fn confusion(second: &str, first: &str, why: &str) -> Message {
    Message::error(format!(
        "`{second}` and `{first}` become one name, as {why}"
    ))
}

fn with_other_place(mut message: Message, other: &str, place: Place) -> Message {
    let note = (Some(place), format!("`{other}` is here"));
    message.notes.push(note);
    message.advising(CURE)
}

const LINKER_CUTS: &str = "the linker keeps only 7 bytes of each";
