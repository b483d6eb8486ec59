//! Source text: reading it, cleaning it, and naming places in it.

mod feed;
mod line_ends;
mod lines;
mod span;
mod stream;

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(crate) use feed::{Feed, MainFile};
pub(crate) use lines::LineIndex;
pub use lines::Position;
use lines::Removed;
pub use span::Span;
pub(crate) use span::{SourceFile, SourceFiles};
pub(crate) use stream::{PIECE, Stream};

use crate::identity::FileIdentity;
use crate::limits;
use crate::scan::Scanner;

/// A text within one session: the main file, a `-D` option or a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileId(NonZeroU32);

impl FileId {
    pub const MAIN: Self = Self(NonZeroU32::MAX);

    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Its place among the session's files. The main file's is after all of them.
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// One search for a header within a session, whose result every run shares.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SearchId(pub u32);

/// One `#include` of a run.
#[derive(Clone, Copy)]
pub(crate) struct Included {
    pub search: SearchId,
    /// It is 1 for an `#include` in the main file.
    pub depth: u32,
}

/// A range of a file's clean text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

/// Clean text that is held whole. It is empty or ends with a newline.
pub(crate) struct Text {
    pub bytes: Vec<u8>,
    /// Whether the last newline is not in the file itself.
    #[cfg_attr(not(feature = "rewrite"), expect(dead_code))]
    pub added_newline: bool,
    removed: Removed,
    lines: OnceLock<Arc<LineIndex>>,
}

impl Text {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            added_newline: false,
            removed: Removed::default(),
            lines: OnceLock::new(),
        }
    }

    pub fn read(reader: &mut dyn Read, size_hint: usize) -> io::Result<Self> {
        let mut stream = Stream::new(reader, size_hint, limits::RESIDENT_SIZE);
        let mut bytes = Vec::new();
        while stream.advance()? {
            if bytes.is_empty() && stream.is_exhausted() {
                let removed = stream.take_removed();
                return Ok(Self {
                    removed,
                    added_newline: stream.added_newline,
                    ..Self::new(stream.into_piece())
                });
            }
            bytes.extend_from_slice(stream.piece());
        }
        Ok(Self {
            removed: stream.take_removed(),
            added_newline: stream.added_newline,
            ..Self::new(bytes)
        })
    }

    pub fn lines(&self, scanner: Scanner) -> &Arc<LineIndex> {
        self.lines.get_or_init(|| {
            let mut lines = LineIndex::default();
            lines.extend(&self.bytes, scanner);
            lines.note_removed(self.removed.clone());
            Arc::new(lines)
        })
    }
}

/// A file's text as the preprocessor would see it, whichever way it was saved.
pub fn read_clean(path: &Path) -> io::Result<Vec<u8>> {
    let mut open = open(path)?;
    Ok(Text::read(&mut open.file, open.size)?.bytes)
}

pub(crate) struct OpenFile {
    /// It ends at the size that the file had, which spares a last read.
    pub file: io::Take<File>,
    pub size: usize,
    pub identity: Option<FileIdentity>,
}

pub(crate) fn open(path: &Path) -> io::Result<OpenFile> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    Ok(OpenFile {
        // Devices, and some files of the kernel's, have no size.
        file: file.take(
            Some(metadata.len())
                .filter(|&size| size > 0 && metadata.is_file())
                .unwrap_or(u64::MAX),
        ),
        size: metadata.len() as usize,
        identity: FileIdentity::new(path, &metadata),
    })
}
