//! Catches the names that the toolchain would silently confuse.
//!
//! An object holds eight bytes of a symbol, and a C name loses one of them to its `_`. Each source
//! is checked as it is compiled, and leaves its long names in full for the check of the whole.

mod program;
mod source;
mod wording;

pub(super) use program::Names;
#[cfg(feature = "cli")]
pub(crate) use source::c_names_in_assembler;
pub(super) use source::{in_assembler, in_c};
