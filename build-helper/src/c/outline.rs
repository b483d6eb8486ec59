//! Where the declarations and the functions of a file are. Each range is one of tokens.

use std::ops::Range;

use super::occurrence::Occurrence;
use super::token::Token;

/// All that the parser learns of a file.
pub(crate) struct Outline<'t> {
    pub tokens: Vec<Token<'t>>,
    pub occurrences: Vec<Occurrence<'t>>,
    /// In the order in which they end.
    pub declarators: Vec<Declarator>,
    pub functions: Vec<Function>,
}

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Context {
    File,
    Parameters,
    Block,
    Structure,
}

/// One thing that a declaration declares, such as `*p[2] = {0}` in `static int a, *p[2] = {0};`.
pub(crate) struct Declarator {
    pub context: Context,
    /// The storage class and the type, which the declaration's other declarators share.
    pub specifiers: Range<usize>,
    pub tokens: Range<usize>,
    /// The initialiser with any `=`, or a field's `:` and width.
    pub rest: Range<usize>,
}

/// The definition of a function.
pub(crate) struct Function {
    pub specifiers: Range<usize>,
    pub declarator: Range<usize>,
    /// From `{` to `}`.
    pub body: Range<usize>,
}
