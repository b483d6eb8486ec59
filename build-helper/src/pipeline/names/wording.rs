//! The parts that messages about names have in common.

use crate::message::{Message, Point};

pub const CURE: &str = "`cargo pdp11 rename --clashes` gives such names distinct spellings; if the code \
                    means them as one, pass --allow-truncation or call `allow_truncation(true)`";

/// A symbol as C spells it.
pub fn c_name(symbol: &str) -> &str {
    symbol.strip_prefix('_').unwrap_or(symbol)
}

/// The error for `second`, which has no place yet.
pub fn confusion(second: &str, first: &str, why: &str) -> Message {
    Message::error(format!(
        "`{second}` and `{first}` become one name, as {why}"
    ))
}

pub fn with_other_place(mut message: Message, other: &str, place: Point) -> Message {
    let note = (Some(place), format!("`{other}` is here"));
    message.notes.push(note);
    message.advising(CURE)
}

pub const LINKER_CUTS: &str = "the linker keeps only 7 bytes of each";
