//! What a run gives back besides its output.

use std::path::Path;
use std::sync::Arc;

use crate::identity::FileIdentity;
use crate::{Diagnostic, Event, MacroDefinition, SourceMap};

/// The outcome of a run that reached the end of its input, or a limit.
///
/// Paths are spelled as they were opened, so relative ones are relative to the working directory.
#[derive(Debug, Default)]
#[non_exhaustive]
#[must_use = "a run with errors also gives a report"]
pub struct Report {
    /// The errors and warnings in order, up to [`max_diagnostics`](crate::Options::max_diagnostics)
    /// of each.
    pub diagnostics: Vec<Diagnostic>,
    /// How many errors there were in all.
    pub error_count: usize,
    /// How many warnings there were in all.
    pub warning_count: usize,
    /// The files on disk that were read, in order and once for each time that they were included.
    pub opened: Vec<Arc<Path>>,
    /// The paths at which a header was looked for in vain, each once.
    pub missed: Vec<Arc<Path>>,
    /// The map of the preprocessed text, if [`source_map`](crate::Options::source_map) asked for it.
    pub source_map: Option<SourceMap>,
    /// Every `#include` in order, if [`list_includes`](crate::Options::list_includes) asked for them.
    pub includes: Vec<Inclusion>,
    /// All that happened in order, if [`list_events`](crate::Options::list_events) asked for it.
    pub events: Vec<Event>,
    /// The macros that were defined at the end, in order of name, if
    /// [`list_macros`](crate::Options::list_macros) asked for them.
    pub macros: Vec<MacroDefinition>,
    /// The identity of the main file, if the run opened it.
    pub(crate) identity: Option<FileIdentity>,
    /// The `#define` lines of [`Format::Macros`](crate::Format::Macros).
    pub(crate) definitions: Vec<u8>,
}

/// One `#include` that was carried out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inclusion {
    /// The header as it was opened or, if it is missing, its name in the `#include`.
    pub path: Arc<Path>,
    /// It is 1 for an `#include` in the main file, 2 for one in that header, and so on.
    pub depth: usize,
    /// Where the header's text came from.
    pub origin: HeaderOrigin,
    /// Whether it lies in a directory of system headers.
    pub is_system: bool,
}

/// Where a header's text came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeaderOrigin {
    /// It is a file.
    Disk,
    /// It is built in, or is one of the [`virtual_headers`](crate::Options::virtual_headers).
    Memory,
    /// It was not found.
    Missing,
}

impl Report {
    /// Whether there was no error, so that the output is good.
    pub fn is_success(&self) -> bool {
        self.error_count == 0
    }

    /// A line that counts the diagnostics that were left out, if any were.
    pub fn omission(&self) -> Option<String> {
        let omitted = self.error_count + self.warning_count - self.diagnostics.len();
        (omitted > 0).then(|| {
            format!(
                "{omitted} more messages are not shown (errors in all: {}, warnings: {})",
                self.error_count, self.warning_count
            )
        })
    }
}
