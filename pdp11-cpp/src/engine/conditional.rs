//! Which text is live.

use super::Engine;
use super::token::Token;
use crate::Problem;
use crate::source::Extent;

#[derive(Default)]
pub(super) struct Conditionals {
    /// The directive that opened each, outermost first.
    open: Vec<Extent>,
    /// How many were open, itself included, when one of them began the skipping.
    skipping_at: Option<usize>,
}

impl Conditionals {
    #[inline(always)]
    pub fn is_live(&self) -> bool {
        self.skipping_at.is_none()
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn innermost_began_skipping(&self) -> bool {
        self.skipping_at == Some(self.depth())
    }

    pub fn open(&mut self, directive: Extent, holds: bool) {
        self.open.push(directive);
        if !holds {
            self.skipping_at.get_or_insert(self.open.len());
        }
    }
}

impl Engine<'_> {
    pub(super) fn if_defined(&mut self, directive: Token, wanted: bool) -> Token {
        let directive = self.input.extent(directive.start, directive.end);
        let name = self.operand();
        let is_defined = self.look_up_token(name).is_some();
        self.conditionals.open(directive, is_defined == wanted);
        name
    }

    pub(super) fn else_directive(&mut self, name: Token) -> Token {
        if self.conditionals.open.is_empty() {
            return self.reject(Problem::StrayElse, name);
        }
        let was_live = self.conditionals.is_live();
        self.end_branch();
        if was_live {
            self.conditionals.skipping_at = Some(self.conditionals.depth());
        }
        name
    }

    pub(super) fn endif(&mut self, name: Token) -> Token {
        if self.conditionals.open.is_empty() {
            return self.reject(Problem::StrayEndif, name);
        }
        self.end_branch();
        self.conditionals.open.pop();
        name
    }

    fn end_branch(&mut self) {
        self.recorder.touch_conditional(self.conditionals.depth());
        if self.conditionals.innermost_began_skipping() {
            self.conditionals.skipping_at = None;
            self.marker();
        }
    }

    pub(super) fn check_conditionals_are_closed(&mut self) {
        for directive in std::mem::take(&mut self.conditionals.open) {
            self.error(Problem::MissingEndif, directive.into());
        }
    }
}
