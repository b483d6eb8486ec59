//! Macros and the table that holds them.

mod definition;
mod name;
mod substitute;
mod table;

pub(crate) use definition::{Draft, Macro, MacroKind, SHORT};
pub(crate) use name::{Name, NameKey, OwnedName};
pub(crate) use substitute::{Segment, Use, substitute};
pub(crate) use table::MacroTable;
