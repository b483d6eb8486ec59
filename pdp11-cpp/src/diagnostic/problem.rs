//! Each thing that can be wrong with a source, its message and its remedy.

use std::fmt;

use crate::Universe;
use crate::limits::{self, in_words};

/// What is wrong. Text from the source has its control characters escaped already.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// No search directory has the header.
    MissingHeader {
        /// The name in the `#include`.
        name: String,
        /// The directories that were searched, in order.
        searched: Vec<String>,
        /// The universe whose built-in headers the search ended with, or would have if it had any.
        builtin: Option<Universe>,
    },
    /// A header is there, but can't be read as text.
    UnreadableHeader {
        /// The header.
        path: String,
        /// Why not.
        reason: String,
    },
    /// `#include` has no `"name"` or `<name>`.
    BadInclude,
    /// Headers are nested past the limit.
    IncludeDepth,
    /// Repeated headers and directives add up to more work than the limit.
    IncludeSize,
    /// `#define` or `-D` has no name.
    IllegalMacroName,
    /// This token among a macro's formals is not a name.
    BadFormal(String),
    /// This macro's formals have no `)`.
    UnclosedFormals(String),
    /// A `-D` has more than one line.
    NewlineInOption,
    /// A `-D` has this after its name, in place of `=`.
    IgnoredInOption(String),
    /// This macro had another definition.
    Redefined(String),
    /// A call has too many or too few actuals.
    ArgumentMismatch {
        /// The macro.
        name: String,
        /// How many it takes.
        formals: usize,
        /// How many it got.
        actuals: usize,
    },
    /// A call of this macro has no `)`.
    UnterminatedCall(String),
    /// A comment has no `*/`.
    UnterminatedComment,
    /// These macros expand to one another without end.
    Recursion(Vec<String>),
    /// Finite expansions are nested past the limit.
    ExpansionDepth,
    /// A call expands through more than this many bytes.
    ExpansionSize(usize),
    /// There is no directive with this name.
    UnknownDirective(String),
    /// `#elif`, which the language lacks.
    Elif,
    /// `#error`, which the language lacks, with its text.
    ErrorDirective(String),
    /// `#else` outside any conditional.
    StrayElse,
    /// `#endif` outside any conditional.
    StrayEndif,
    /// A conditional is still open at the end of the input.
    MissingEndif,
    /// `#if` lacks a value before this token, or at its end.
    MissingValue(Option<String>),
    /// `#if` has this token after a value.
    UnexpectedToken(String),
    /// `#if` lacks a `)` or a `:`.
    UnclosedExpression,
    /// `#if` has `a<b<c`.
    ChainedComparison,
    /// This token can't be part of an `#if`.
    IllegalCharacter(String),
    /// This number or character constant is malformed.
    IllegalNumber(String),
    /// `defined` has no name for its operand.
    BadDefined,
    /// `#if` divides by zero.
    DivisionByZero,
    /// `#if` shifts by a negative count.
    NegativeShift,
    /// `#if` is nested past the limit.
    ExpressionDepth,
    /// `#if` has more operands and operators than the limit.
    ExpressionLength,
    /// A body has `##` between two tokens.
    PasteInBody,
    /// A body has `//`, which starts no comment.
    LineCommentInBody,
    /// What was meant as a `//` comment holds a `/*`, which swallows later lines.
    CommentInLineComment,
    /// The first name is being defined, and the dialect can't tell it from the second.
    NamesAgree(String, String),
    /// This name is too long for the dialect's `defined` to find.
    DefinedOfLongName(String),
    /// This number has a hex digit above 9, which the dialect misreads.
    HexLetter(String),
    /// The dialect's unary operators ignore their operand, and that decides this `#if`.
    StaleOperand,
    /// `-Wall`: this macro's replacement joins with a neighbour into another operator.
    JoinsNeighbour(String),
    /// `-Wall`: this macro is not expanded, because a lone `'` comes before it on its line.
    HiddenByApostrophe(String),
    /// `-Wall`: a body has `#`.
    HashInBody,
    /// `-Wall`: what looks like a directive is indented.
    IndentedDirective,
    /// `-Wall`: this formal is replaced inside quotes.
    FormalInQuotes(String),
    /// `-Wall`: this token after a macro's name is dropped.
    DroppedToken(String),
    /// `-Wall`: 16-bit arithmetic would decide this `#if` the other way.
    DependsOnWidth,
    /// `-Wall`: C's precedence for `^` would decide this `#if` the other way.
    DependsOnPrecedence,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Problem::*;
        match self {
            MissingHeader { name, .. } => write!(f, "Can't find include file {name}"),
            UnreadableHeader { path, reason } => write!(f, "can't read {path}: {reason}"),
            BadInclude => write!(f, "bad include syntax"),
            IncludeDepth => write!(
                f,
                "Unreasonable include nesting: past the limit of {} headers",
                limits::INCLUDE_DEPTH
            ),
            IncludeSize => write!(
                f,
                "too many includes or repeated directives: they add up to more work than the limit of {}",
                in_words(limits::WORK as usize)
            ),
            IllegalMacroName => write!(f, "illegal macro name"),
            BadFormal(token) => write!(f, "bad formal: {token}"),
            UnclosedFormals(name) => write!(f, "{name}: missing )"),
            NewlineInOption => write!(f, "a definition can't have more than one line"),
            IgnoredInOption(text) => write!(f, "`{text}` after the macro's name is ignored"),
            Redefined(name) => write!(f, "{name} redefined"),
            ArgumentMismatch {
                name,
                formals,
                actuals,
            } => write!(
                f,
                "{name}: argument mismatch: takes {formals}, got {actuals}"
            ),
            UnterminatedCall(name) => write!(f, "{name}: unterminated macro call"),
            UnterminatedComment => write!(f, "unterminated comment"),
            Recursion(cycle) => {
                let round: Vec<_> = cycle.iter().chain(cycle.first()).cloned().collect();
                write!(f, "macro recursion: {}", abridged(&round, " -> "))
            }
            ExpansionDepth => write!(
                f,
                "macro expansion is nested past the limit of {} calls",
                limits::EXPANSION_DEPTH
            ),
            ExpansionSize(limit) => write!(
                f,
                "macro expansion is too large: past the limit of {}",
                in_words(*limit)
            ),
            UnknownDirective(name) => write!(f, "undefined control #{name}"),
            Elif => write!(f, "undefined control #elif"),
            ErrorDirective(text) => write!(f, "undefined control #error: {text}"),
            StrayElse => write!(f, "If-less else"),
            StrayEndif => write!(f, "If-less endif"),
            MissingEndif => write!(f, "missing endif"),
            MissingValue(Some(token)) => {
                write!(f, "syntax error in #if: no value before `{token}`")
            }
            MissingValue(None) => write!(f, "syntax error in #if: no value at the end"),
            UnexpectedToken(token) => write!(f, "syntax error in #if: unexpected `{token}`"),
            UnclosedExpression => write!(f, "syntax error in #if: a `)` or a `:` is missing"),
            ChainedComparison => write!(f, "syntax error in #if: comparisons don't chain"),
            IllegalCharacter(token) => write!(f, "Illegal character {token} in preprocessor if"),
            IllegalNumber(token) => write!(f, "Illegal number {token}"),
            BadDefined => write!(f, "syntax error in #if: `defined` needs a name"),
            DivisionByZero => write!(f, "division by zero in #if"),
            NegativeShift => write!(f, "shift by a negative count in #if"),
            ExpressionDepth => write!(
                f,
                "#if is nested past the limit of {} levels",
                limits::EXPRESSION_DEPTH
            ),
            ExpressionLength => write!(
                f,
                "#if is past the limit of {} operands and operators",
                limits::EXPRESSION_LENGTH
            ),
            PasteInBody => write!(f, "`##` joins nothing here, and is copied as it is"),
            LineCommentInBody => write!(
                f,
                "`//` starts no comment here, so the rest of the line is part of the macro's body"
            ),
            CommentInLineComment => write!(
                f,
                "`//` starts no comment here, so this `/*` swallows the lines after it"
            ),
            NamesAgree(name, earlier) => write!(
                f,
                "{name} and {earlier} are one macro, as this dialect can't tell them apart"
            ),
            DefinedOfLongName(name) => write!(
                f,
                "defined({name}) is always 0 in this dialect, as the name is longer than 8 bytes"
            ),
            HexLetter(number) => write!(
                f,
                "this dialect misreads {number}: it takes the hex digits a to f for 0 to 5"
            ),
            StaleOperand => write!(
                f,
                "this #if goes the wrong way: this dialect applies `!`, `-` and `~` to the last value read before them, a stale operand"
            ),
            JoinsNeighbour(name) => write!(
                f,
                "the replacement of {name} joins with its neighbour into another operator"
            ),
            HiddenByApostrophe(name) => write!(
                f,
                "{name} is not expanded, because the `'` before it opens a quote"
            ),
            HashInBody => write!(f, "`#` and `##` mean nothing in a macro's body"),
            IndentedDirective => write!(f, "an indented directive is plain text"),
            FormalInQuotes(name) => write!(f, "the formal {name} is replaced inside quotes"),
            DroppedToken(token) => write!(f, "`{token}` after the macro's name is dropped"),
            DependsOnWidth => write!(f, "this #if would go the other way in 16 bits"),
            DependsOnPrecedence => {
                write!(
                    f,
                    "this #if would go the other way with C's precedence for `^`"
                )
            }
        }
    }
}

impl Problem {
    /// What to do about it, in one line or a few, where that is plain.
    pub fn hint(&self) -> Option<String> {
        use Problem::*;
        let hint = match self {
            MissingHeader {
                searched, builtin, ..
            } => return Some(how_to_supply_headers(searched, *builtin)),
            BadInclude => "write #include \"name\" or #include <name>",
            IncludeDepth => "a header probably includes itself; guard it with #ifndef",
            IgnoredInOption(_) => "write -DNAME=BODY",
            IllegalMacroName => "a name starts with a letter or `_`",
            BadFormal(_) | UnclosedFormals(_) => {
                "formals are names, all on one line; put a space before `(` if it starts the body"
            }
            Recursion(_) => {
                "unlike in ANSI C, a macro is expanded inside itself; rename one use to end the cycle"
            }
            ExpansionDepth => "-R lifts this limit",
            ExpansionSize(_) => "--max-expansion, or max_expansion in Rust, raises this limit",
            UnknownDirective(_) => {
                "the directives are define, undef, include, if, ifdef, ifndef, else, endif and line"
            }
            Elif => "write #else, then #if on the next line, and add one more #endif",
            MissingEndif => "this conditional is never closed; add an #endif",
            MissingValue(Some(token)) if token == "+" => "there is no unary `+`",
            MissingValue(_) => {
                "a macro with an empty body leaves no value; give it one, or test it with #ifdef"
            }
            UnexpectedToken(token) if token == "(" => "if this is a call, define the macro first",
            UnexpectedToken(_) => "an operator is missing before it, or it closes nothing",
            ChainedComparison => "write a<b && b<c, or add parentheses",
            IllegalCharacter(token) if token == "=" => "to compare, write `==`",
            IllegalNumber(_) => {
                "#if takes decimal, octal and hex integers, with `L` as the only suffix"
            }
            BadDefined => "write defined NAME or defined(NAME)",
            DivisionByZero => "a name that is not a macro is 0; guard with `N && ...`",
            HashInBody => "join with a/**/b, and make a string by putting the formal in quotes",
            PasteInBody => {
                "write a/**/b with no blanks around it; `cargo pdp11 backport` rewrites this"
            }
            LineCommentInBody | CommentInLineComment => {
                "write a /* */ comment; `cargo pdp11 backport` rewrites this"
            }
            NamesAgree(..) => "rename one; `cargo pdp11 rename --clashes` picks a name",
            DefinedOfLongName(_) => "test it with #ifdef, or give only its first 8 bytes",
            HexLetter(_) => "write the number in octal or decimal",
            StaleOperand => "write X==0 for !X and 0-X for -X, or use #ifndef",
            JoinsNeighbour(_) => "put a space beside the call, or parentheses around the body",
            HiddenByApostrophe(_) => {
                "write the character as a number, or move the macro to another line"
            }
            IndentedDirective => "put `#` in the first column; blanks may follow it",
            FormalInQuotes(_) => "if that is not meant, rename the formal",
            DroppedToken(_) => "put a space after the name",
            DependsOnWidth => "the v7 and bsd211 dialects compute in 16 bits; keep within 32767",
            DependsOnPrecedence => "here `|` and `^` share a level; add parentheses",
            _ => return None,
        };
        Some(hint.to_owned())
    }
}

fn how_to_supply_headers(searched: &[String], builtin: Option<Universe>) -> String {
    let places = match searched {
        [] => "no directory was searched".to_owned(),
        _ => format!("searched {}", abridged(searched, ", ")),
    };
    let Some(universe) = builtin else {
        return format!("{places}\nadd the header's directory with -I");
    };
    let supply = match universe.header_set() {
        Some(_) => {
            "add its directory with -I, or for a system header supply a vintage tree".to_owned()
        }
        None => format!("the {universe} universe has no built-in headers; supply a vintage tree"),
    };
    format!(
        "{places}\n{supply} with --sysroot DIR\n\
         or import one: cargo xtask install --prefix PREFIX --headers {universe}=DIR/usr/include"
    )
}

fn abridged(items: &[String], separator: &str) -> String {
    const EACH_END: usize = 8;
    match items.len().checked_sub(2 * EACH_END) {
        Some(hidden @ 2..) => {
            let gap = [format!("({hidden} more)")];
            let shown = [&items[..EACH_END], &gap, &items[EACH_END + hidden..]];
            shown.concat().join(separator)
        }
        _ => items.join(separator),
    }
}
