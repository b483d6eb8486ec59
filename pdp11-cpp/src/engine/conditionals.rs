//! Which text is live.

use crate::dialect::Rules;
use crate::expr::{Arithmetic, Item, UnaryOperand};
use crate::source::Extent;

pub(super) struct Conditionals {
    /// The directive that opened each, the outermost first.
    open: Vec<Extent>,
    /// How many were open, itself included, when one of them began the skipping.
    skipping_at: Option<usize>,
    /// How the next `#if` computes, which in some dialects depends on the last.
    arithmetic: Arithmetic,
    evaluations: usize,
}

impl Conditionals {
    pub fn new(rules: &Rules) -> Self {
        Self {
            open: Vec::new(),
            skipping_at: None,
            arithmetic: Arithmetic::of(rules),
            evaluations: 0,
        }
    }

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

    /// Carries out `#else`. Each further one toggles again.
    pub fn toggle(&mut self) {
        if self.is_live() {
            self.skipping_at = Some(self.depth());
        } else if self.innermost_began_skipping() {
            self.skipping_at = None;
        }
    }

    pub fn close(&mut self) {
        if self.innermost_began_skipping() {
            self.skipping_at = None;
        }
        self.open.pop();
    }

    pub fn take_open(&mut self) -> Vec<Extent> {
        std::mem::take(&mut self.open)
    }

    /// Gives the arithmetic for an `#if` with these items, and moves on to that of the next.
    pub fn arithmetic_for(&mut self, items: &[Item]) -> Arithmetic {
        self.evaluations += 1;
        let arithmetic = self.arithmetic;
        self.arithmetic = arithmetic.after(items);
        arithmetic
    }

    /// How many `#if`s have been evaluated.
    pub fn evaluations(&self) -> usize {
        self.evaluations
    }

    pub fn unary_operand(&self) -> UnaryOperand {
        self.arithmetic.unary_operand
    }

    /// Takes over the effect of `#if`s that a digest stands for.
    pub fn skip_evaluations(&mut self, unary_operand: UnaryOperand) {
        self.evaluations += 1;
        self.arithmetic.unary_operand = unary_operand;
    }
}
