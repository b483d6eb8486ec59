//! What a run has to say about its source.

mod problem;

use std::fmt;

pub use problem::Problem;

use crate::source::Span;

/// An error or a warning. It displays as a `file:line:col:` line, and one more for each note.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it fails the run.
    pub severity: Severity,
    /// What is wrong. [`Problem::hint`] may say what to do.
    pub problem: Problem,
    /// Where it is. In a macro's replacement, that is the outermost call.
    pub location: Location,
    /// An earlier definition, then the macro chain, then the include chain, each from the inside.
    pub notes: Vec<Note>,
}

/// Whether a diagnostic fails the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The output is still good.
    Warning,
    /// The output is not to be used.
    Error,
}

/// A second place that a diagnostic concerns.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What the place has to do with the problem.
    pub role: Role,
    /// The place.
    pub location: Location,
}

/// What a note's place has to do with the problem.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The definition that was replaced.
    EarlierDefinition,
    /// The definition of this macro, whose replacement has the problem.
    InMacro(String),
    /// An `#include` on the way to the problem.
    IncludedFrom,
    /// The first of this many further links of a chain, which are left out.
    Omitted(usize),
}

/// A span, with the text around it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The span.
    pub span: Span,
    /// The span's first line. A large main file isn't kept, so its earlier lines are missing.
    pub excerpt: Option<Excerpt>,
}

/// A line of source, or the part of a very long one that is near a span.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excerpt {
    /// The bytes, without the line's end.
    pub text: Vec<u8>,
    /// The column of the first byte.
    pub first_column: u32,
}

impl Location {
    /// `text` is the part of the file that starts at `text_start`.
    pub(crate) fn new(span: Span, offset: u32, text: &[u8], text_start: usize) -> Self {
        const CONTEXT: usize = 200;
        let before = CONTEXT.min(span.start.column as usize - 1);
        let excerpt = (offset as usize - before)
            .checked_sub(text_start)
            .and_then(|start| {
                let near = text.get(start..text.len().min(start + before + CONTEXT))?;
                Some(Excerpt {
                    text: near.split(|&byte| byte == b'\n').next()?.to_vec(),
                    first_column: span.start.column - before as u32,
                })
            });
        Self { span, excerpt }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EarlierDefinition => f.write_str("the earlier definition is here"),
            Self::InMacro(name) => write!(f, "in the expansion of {name}, defined here"),
            Self::IncludedFrom => f.write_str("included from here"),
            Self::Omitted(count) => write!(f, "and {count} more like it, starting here"),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = &self.location.span;
        write!(f, "{span}: {}: {}", self.severity, self.problem)?;
        for note in &self.notes {
            write!(f, "\n{}: note: {}", note.location.span, note.role)?;
        }
        for line in self.problem.hint().iter().flat_map(|hint| hint.lines()) {
            write!(f, "\n{span}: note: {line}")?;
        }
        Ok(())
    }
}
