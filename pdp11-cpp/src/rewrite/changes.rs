//! What a tool would do to the files: edits, and what it has to leave alone.

use std::fmt;
use std::path::PathBuf;

use super::edit::{Edit, edited};
use crate::bytes::printable_path;
use crate::{Error, Span};

/// The edits of one file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileChange {
    /// The file's path without links. It is relative if the file is below the working directory.
    pub path: PathBuf,
    /// The file's bytes when it was read.
    pub original: Vec<u8>,
    /// They are in order, and don't overlap.
    pub edits: Vec<Edit>,
    pub(super) real_path: PathBuf,
}

impl FileChange {
    /// The file's bytes with the edits made.
    pub fn text(&self) -> Vec<u8> {
        edited(&self.original, &self.edits)
    }
}

/// Something that can't be rewritten safely, and so is left alone.
///
/// It displays as `file:line:col: error: reason`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// The file, as it was opened.
    pub path: PathBuf,
    /// The place in it, unless the whole file is meant.
    pub span: Option<Span>,
    /// Why it is left.
    pub reason: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.span {
            Some(span) => write!(f, "{span}: error: {}", self.reason),
            None => write!(f, "{}: error: {}", printable_path(&self.path), self.reason),
        }
    }
}

/// The result of a tool. No file has been changed yet.
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is changed until it is written"]
#[non_exhaustive]
pub struct Rewrite {
    /// The files that change, each once, in the order of their paths.
    pub files: Vec<FileChange>,
    /// What was left alone, in the order of its places.
    pub refusals: Vec<Refusal>,
}

impl Rewrite {
    /// A unified diff that `patch -p1` and `git apply` accept in the working directory.
    pub fn patch(&self) -> Vec<u8> {
        let mut patch = Vec::new();
        for file in &self.files {
            super::patch::append(&file.path, &file.original, &file.edits, &mut patch);
        }
        patch
    }

    /// Makes the edits, in all the files or in none.
    ///
    /// A file keeps its permissions, its owner and its links. One that is read-only, or that has
    /// changed since it was read, is an error.
    pub fn write(&self) -> Result<(), Error> {
        let files = self.files.iter().map(|file| super::write::Change {
            path: &file.real_path,
            old: &file.original,
            new: file.text(),
        });
        super::write::all_or_none(&Vec::from_iter(files))
    }
}
