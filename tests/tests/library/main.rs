//! The library's interface, and the properties of the language.

mod diagnostics;
mod events;
mod headers;
mod properties;
mod session;
mod source_map;
mod structure;
mod traps;
