//! Reads preprocessed K&R C just far enough to know what each name means.
//!
//! It never fails: text that the compiler would reject gives some answer, and the compiler has the
//! last word.

mod clash;
mod occurrence;
mod outline;
mod parser;
mod scope;
mod token;

pub(crate) use clash::{Clash, clashes};
pub(crate) use occurrence::{Entity, Occurrence, Role, compiled, linked};
pub(crate) use outline::{Context, Declarator, Function};
pub(crate) use parser::{is_keyword, occurrences, outline};
pub(crate) use token::{Kind, Token, tokens};
