//! An output file that is replaced whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::Error;
use crate::identity::{FileIdentity, directory_of, follow_links};

/// An output that is being written. Its file keeps the old content until [`Staged::commit`].
pub struct Destination {
    file: File,
    staged: Staged,
}

/// A finished output that has yet to take its place. Dropping it leaves the old file.
pub struct Staged {
    /// The output, as it was named.
    pub path: PathBuf,
    /// The file that is there now.
    pub replaces: Option<FileIdentity>,
    /// The new content and where it goes, unless it went to a device or a pipe.
    rename: Option<(TempPath, PathBuf)>,
}

impl Destination {
    /// Writes a whole output at once.
    pub fn stage(path: &Path, content: &[u8], make_directories: bool) -> Result<Staged, Error> {
        let mut destination = Self::create(path, make_directories)?;
        let written = destination.writer().write_all(content);
        written.map_err(|cause| write_error(path, cause))?;
        Ok(destination.finish())
    }

    /// Begins an output. A link to it stays a link, and it keeps its permissions.
    pub fn create(path: &Path, make_directories: bool) -> Result<Self, Error> {
        let attempt = match Self::open(path) {
            Err(error) if make_directories && error.kind() == ErrorKind::NotFound => {
                fs::create_dir_all(directory_of(path)).and_then(|()| Self::open(path))
            }
            attempt => attempt,
        };
        attempt.map_err(|cause| write_error(path, cause))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let (target, existing) = follow_links(path)?;
        let mut staged = Staged {
            path: path.to_owned(),
            replaces: None,
            rename: None,
        };
        if existing
            .as_ref()
            .is_some_and(|existing| !existing.is_file())
        {
            let file = OpenOptions::new().append(true).open(path)?;
            staged.replaces = FileIdentity::new(path, &file.metadata()?);
            return Ok(Self { file, staged });
        }
        if existing
            .as_ref()
            .is_some_and(|existing| existing.permissions().readonly())
        {
            return Err(io::Error::new(
                ErrorKind::PermissionDenied,
                "it is read-only",
            ));
        }
        // Opened here and not by `tempfile`, so that it gets a new file's usual permissions.
        let (file, temporary) = tempfile::Builder::new()
            .make_in(directory_of(&target), |path| File::create_new(path))?
            .into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
            staged.replaces = FileIdentity::new(&target, &existing);
        }
        staged.rename = Some((temporary, target));
        Ok(Self { file, staged })
    }

    /// The regular file that is written in place, as `/dev/stdout` may be.
    pub fn appends_to(&self) -> Option<&FileIdentity> {
        self.staged
            .replaces
            .as_ref()
            .filter(|_| self.staged.rename.is_none())
    }

    /// Where the content goes.
    pub fn writer(&mut self) -> &mut dyn Write {
        &mut self.file
    }

    /// Ends the content.
    pub fn finish(self) -> Staged {
        self.staged
    }
}

impl Staged {
    /// Puts the file in place, unless `keep_unchanged` is set and it has that content already.
    pub fn commit(self, keep_unchanged: bool) -> Result<(), Error> {
        let Some((temporary, target)) = self.rename else {
            return Ok(());
        };
        let is_unchanged = || Some(fs::read(&target).ok()? == fs::read(&temporary).ok()?);
        if keep_unchanged && self.replaces.is_some() && is_unchanged() == Some(true) {
            return Ok(());
        }
        temporary
            .persist(target)
            .map_err(|failure| write_error(&self.path, failure.error))
    }
}

pub(super) fn write_error(path: &Path, cause: io::Error) -> Error {
    let path = Some(path.to_owned());
    Error::Write { path, cause }
}
