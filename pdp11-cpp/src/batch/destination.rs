//! An output that takes effect whole or not at all.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::SpooledTempFile;

use super::replacement::{Ready, Replacement};
use super::site::{Site, SiteKind, make_directories_for, open_stream, write_error};
use crate::Error;
use crate::identity::FileIdentity;

/// How much of what is held back from a stream stays in memory.
const HELD_IN_MEMORY: usize = 8 << 20;

/// An output that is being written. Its file keeps the old content until [`Staged::commit`].
pub struct Destination {
    path: PathBuf,
    replaces: Option<FileIdentity>,
    content: Content<Replacement>,
}

/// A finished output that has yet to take its place. Dropping it leaves the old file.
pub struct Staged {
    /// The output, as it was named. It is empty for standard output.
    pub path: PathBuf,
    /// The file that is there now.
    pub replaces: Option<FileIdentity>,
    content: Content<io::Result<Ready>>,
}

enum Content<F> {
    File(F),
    /// It goes to a stream as it is written.
    Sent(File),
    /// It goes to a stream when it is committed.
    Held(SpooledTempFile),
}

impl Destination {
    /// Writes a whole output at once.
    pub fn stage(path: &Path, content: &[u8], make_directories: bool) -> Result<Staged, Error> {
        Self::create(path, make_directories)?.fill(content)
    }

    /// Begins an output. A link to it stays a link, and it keeps its permissions.
    pub fn create(path: &Path, make_directories: bool) -> Result<Self, Error> {
        if make_directories {
            make_directories_for(path)?;
        }
        Self::at(Site::of(Some(path))?, false)
    }

    /// With `may_send`, text goes to a stream at once, unless that is a file with content: it may
    /// yet turn out to be a header.
    pub(super) fn at(site: Site, may_send: bool) -> Result<Self, Error> {
        let (path, replaces) = (site.path, site.identity);
        let content = match site.kind {
            SiteKind::File { target, old } => Content::File(Replacement::new(target, old)),
            SiteKind::Stream { has_content: false } if may_send => {
                Content::Sent(open_stream(&path).map_err(|cause| write_error(Some(&path), cause))?)
            }
            SiteKind::Stream { .. } => Content::Held(SpooledTempFile::new(HELD_IN_MEMORY)),
        };
        Ok(Self {
            path,
            replaces,
            content,
        })
    }

    /// Makes the file one that can be run. This comes before anything is written.
    pub fn set_executable(&mut self) {
        if let Content::File(replacement) = &mut self.content {
            replacement.is_executable = true;
        }
    }

    /// Where the content goes.
    pub fn writer(&mut self) -> &mut dyn Write {
        match &mut self.content {
            Content::File(replacement) => replacement,
            Content::Sent(stream) => stream,
            Content::Held(spool) => spool,
        }
    }

    pub(super) fn is_stream(&self) -> bool {
        !matches!(self.content, Content::File(_))
    }

    /// Writes the whole content, and ends it.
    pub(super) fn fill(mut self, content: &[u8]) -> Result<Staged, Error> {
        let written = self.writer().write_all(content);
        written.map_err(|cause| write_error(Some(&self.path), cause))?;
        self.finish().checked()
    }

    /// Ends the content. A failure to store it is reported when it is committed.
    pub fn finish(self) -> Staged {
        Staged {
            path: self.path,
            replaces: self.replaces,
            content: match self.content {
                Content::File(replacement) => Content::File(replacement.finish()),
                Content::Sent(stream) => Content::Sent(stream),
                Content::Held(spool) => Content::Held(spool),
            },
        }
    }
}

impl Staged {
    /// Puts the file in place. One that has this content already only gets a new time, or with
    /// `keep_unchanged` is left alone.
    pub fn commit(self, keep_unchanged: bool) -> Result<(), Error> {
        let result = match self.content {
            Content::File(ready) => ready.and_then(|ready| ready.commit(keep_unchanged)),
            Content::Sent(_) => Ok(()),
            Content::Held(mut spool) => open_stream(&self.path).and_then(|mut stream| {
                spool.rewind()?;
                io::copy(&mut spool, &mut stream).map(drop)
            }),
        };
        result.map_err(|cause| write_error(Some(&self.path), cause))
    }

    /// Fails now if the content could not be stored.
    pub fn checked(self) -> Result<Self, Error> {
        match self.content {
            Content::File(Err(cause)) => Err(write_error(Some(&self.path), cause)),
            _ => Ok(self),
        }
    }

    pub(super) fn is_stream(&self) -> bool {
        !matches!(self.content, Content::File(_))
    }

    /// Takes back what was sent to a file, which was empty before.
    pub(super) fn retract(self) {
        if let Content::Sent(file) = self.content {
            _ = file.set_len(0);
        }
    }
}
