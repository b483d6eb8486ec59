//! What a macro gives its callers and asks of their actuals, by all its definitions together.

use super::edges::Edge;

/// What a row of tokens may come to once its macros are expanded.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    pub first: Edge,
    pub last: Edge,
    pub may_be_empty: bool,
    /// Whether it may have a comma outside parentheses.
    pub has_comma: bool,
    /// Whether it has a call, or a number, that Reiser's `#if` can't take.
    pub is_unfit_for_condition: bool,
}

impl Shape {
    /// Takes in another possibility.
    pub fn merge(&mut self, other: Self) {
        (self.first, self.last) = (self.first | other.first, self.last | other.last);
        self.may_be_empty |= other.may_be_empty;
        self.has_comma |= other.has_comma;
        self.is_unfit_for_condition |= other.is_unfit_for_condition;
    }
}

/// The place between two tokens at which a blank would keep them apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gap<'a> {
    /// The index of its file in the unit.
    pub file: usize,
    pub offset: u32,
    /// Whether it also goes into a string, which a blank would change.
    pub is_quoted: bool,
    /// The macros that stand just before it and just after it.
    pub macros: [Option<&'a [u8]>; 2],
}

/// What a macro does with one of its actuals.
#[derive(Clone, Default)]
pub(super) struct Demand<'a> {
    /// Whether it is rescanned whole somewhere, and so has its macros expanded.
    pub is_rescanned: bool,
    /// Whether its start, and whether its end, is pasted to something.
    pub is_pasted: [bool; 2],
    pub is_quoted: bool,
    /// Whether it is passed on to another macro, before which ANSI C expands it.
    pub is_passed_on: bool,
    pub is_expanded_before_pasting: bool,
    pub is_expanded_before_quoting: bool,
    /// Whether the string holds other tokens too, whose blanks change if the actual is empty.
    pub is_quoted_with_others: bool,
    /// Whether it is called, or is pasted into a name, so that what it is decides what happens next.
    pub forms_name: bool,
    /// What stands right before it, and right after it, in each place where it is used.
    pub neighbours: [Vec<(Edge, Gap<'a>)>; 2],
}

#[derive(Default)]
pub(super) struct Summary<'a> {
    pub shape: Shape,
    pub demands: Vec<Demand<'a>>,
    /// The function-like macro whose name the body ends with, and which takes what follows the call.
    pub alias_of: Option<&'a [u8]>,
}
