//! Macros and the table that holds them.

mod definition;
mod name;
mod table;

pub(crate) use definition::{Draft, Kind, Macro, Mark, Marked};
pub(crate) use name::{Filter, Name, NameKey};
pub(crate) use table::{MacroId, MacroTable};
