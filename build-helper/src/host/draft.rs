//! The host's version of one file, while it is being made.

use std::borrow::Cow;

use super::unit::Unit;

/// What each token of a unit becomes, and what there is to say about them.
pub(super) struct Draft<'s> {
    /// Declarations that go before the file's own text.
    pub prelude: String,
    /// Definitions that go after it.
    pub epilogue: String,
    pub words: Vec<Cow<'s, [u8]>>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

impl<'s> Draft<'s> {
    pub fn new(unit: &Unit<'s>) -> Self {
        Self {
            prelude: String::new(),
            epilogue: String::new(),
            words: unit.tokens.iter().map(|token| token.text.into()).collect(),
            errors: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn replace(&mut self, index: usize, text: impl Into<Vec<u8>>) {
        self.words[index] = text.into().into();
    }

    pub fn append(&mut self, index: usize, text: &str) {
        self.words[index]
            .to_mut()
            .extend([b" ", text.as_bytes()].concat());
    }

    pub fn refuse(&mut self, unit: &Unit, index: usize, cause: &str) {
        self.errors.push(unit.message(index, "error", cause));
    }
}
