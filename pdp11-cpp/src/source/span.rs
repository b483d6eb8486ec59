//! Places in files, as the library's users see them.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Extent, FileId, LineIndex, Position};
use crate::bytes::printable_path;
use crate::identity::FileIdentity;

/// A stretch of a file. It displays as `file:line:col`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The file, as it was opened. It is empty for standard input.
    pub file: Arc<Path>,
    /// The first byte.
    pub start: Position,
    /// The byte after the last.
    pub end: Position,
    /// The same bytes as offsets into the file as it is on disk, with any byte order mark and CRs.
    pub bytes: Range<usize>,
}

impl Span {
    pub(crate) fn new(file: Arc<Path>, lines: &LineIndex, extent: Extent) -> Self {
        let (start, end) = (lines.position(extent.start), lines.position(extent.end));
        let bytes = lines.on_disk(extent.start)..lines.on_disk(extent.end);
        Self {
            file,
            start,
            end,
            bytes,
        }
    }

    /// The file's name as messages give it.
    pub fn file_name(&self) -> String {
        if self.file.as_os_str().is_empty() {
            "<stdin>".to_owned()
        } else {
            printable_path(&self.file)
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file_name(), self.start)
    }
}

/// What is kept of a file after its run, so that places in it can be named.
#[derive(Debug)]
pub(crate) struct SourceFile {
    pub path: Arc<Path>,
    pub identity: Option<FileIdentity>,
    pub lines: Arc<LineIndex>,
}

/// The files that one run read.
#[derive(Debug, Default)]
pub(crate) struct SourceFiles(pub FxHashMap<FileId, SourceFile>);

impl SourceFiles {
    pub fn get(&self, file: FileId) -> &SourceFile {
        &self.0[&file]
    }

    pub fn span(&self, extent: Extent) -> Span {
        let file = self.get(extent.file);
        Span::new(file.path.clone(), &file.lines, extent)
    }
}
