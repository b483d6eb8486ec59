//! What a run gives back besides its output.

use std::path::Path;
use std::sync::Arc;

use crate::identity::FileIdentity;
use crate::{Diagnostic, SourceMap};

/// The outcome of a run that reached the end of its input, or a limit.
///
/// Paths are spelled as they were opened, so relative ones are relative to the working directory.
#[derive(Debug, Default)]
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
    /// The main file's, if the run opened it.
    pub(crate) identity: Option<FileIdentity>,
    /// The `#define` lines of [`Format::Macros`](crate::Format::Macros).
    pub(crate) definitions: Vec<u8>,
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
