//! The library's interface, and the properties of the language.

mod diagnostics;
mod headers;
mod properties;
mod source_map;
