//! What the passes and the checks of names have to say.

use std::fmt;
use std::path::{Path, PathBuf};

use pdp11_cpp::internal::printable_path;
use pdp11_cpp::{Severity, Span};

/// An error or a warning from compiling or linking. It displays as a `file:line:` line, and one
/// more for each note.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Message {
    /// Whether it fails the build.
    pub is_error: bool,
    /// Where it is in the source, if that is known.
    pub place: Option<Point>,
    /// What is wrong.
    pub text: String,
    /// Other places that it concerns, and advice.
    pub notes: Vec<(Option<Point>, String)>,
}

/// A file, with as much of a position in it as is known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Point {
    /// The file, as it was opened.
    pub file: PathBuf,
    /// The true line, from 1.
    pub line: Option<u32>,
    /// The byte in that line, from 1.
    pub column: Option<u32>,
}

/// The messages of a step that failed. At least one is an error.
pub(crate) type Failure = Vec<Message>;

impl Message {
    pub(crate) fn error(text: impl Into<String>) -> Self {
        Self {
            is_error: true,
            place: None,
            text: text.into(),
            notes: Vec::new(),
        }
    }

    pub(crate) fn at(mut self, place: Point) -> Self {
        self.place = Some(place);
        self
    }

    pub(crate) fn advising(mut self, advice: impl Into<String>) -> Self {
        self.notes.push((None, advice.into()));
        self
    }
}

impl Point {
    pub(crate) fn file(path: &Path) -> Self {
        Self {
            file: path.to_owned(),
            line: None,
            column: None,
        }
    }
}

impl From<Span> for Point {
    fn from(span: Span) -> Self {
        Self {
            file: span.file.to_path_buf(),
            line: Some(span.start.line),
            column: Some(span.start.column),
        }
    }
}

impl From<Message> for Failure {
    fn from(message: Message) -> Self {
        vec![message]
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable_path(&self.file))?;
        let mut numbers = self.line.iter().chain(&self.column);
        numbers.try_for_each(|number| write!(f, ":{number}"))
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = |place: &Option<Point>| {
            let text = place.as_ref().map(|place| format!("{place}: "));
            text.unwrap_or_default()
        };
        let severity = if self.is_error {
            Severity::Error
        } else {
            Severity::Warning
        };
        write!(f, "{}{severity}: {}", prefix(&self.place), self.text)?;
        let mut notes = self.notes.iter();
        notes.try_for_each(|(place, text)| write!(f, "\n{}note: {text}", prefix(place)))
    }
}
