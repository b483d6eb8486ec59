//! What is at the place where an output goes.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::Error;
use crate::identity::{FileIdentity, directory_of, follow_links, names_a_descriptor};

/// This name is never opened: that fails for a socket, and waits for a pipe that has no reader.
const STANDARD_OUTPUT: &str = "/dev/stdout";

/// The place of one output, as it was before anything was written.
pub(super) struct Site {
    /// The output as it was named. It is empty for standard output.
    pub path: PathBuf,
    /// The regular file that is there.
    pub identity: Option<FileIdentity>,
    pub kind: SiteKind,
}

pub(super) enum SiteKind {
    /// A regular file, or none yet. It is replaced whole.
    File {
        /// The path past any links, which stay links.
        target: PathBuf,
        old: Option<Box<Metadata>>,
    },
    /// Standard output, a device or a pipe. It is written in place.
    Stream {
        /// Whether it is redirected to a file that has something in it to lose.
        has_content: bool,
    },
}

impl Site {
    /// Looks at an output. `None` is standard output.
    pub fn of(path: Option<&Path>) -> Result<Self, Error> {
        let site = match path.filter(|path| *path != Path::new(STANDARD_OUTPUT)) {
            Some(path) => Self::of_path(path),
            None => standard_output()
                .and_then(|file| file.metadata())
                .map(|metadata| Self::of_stream(Path::new(""), &metadata)),
        };
        site.map_err(|cause| write_error(path, cause))
    }

    fn of_path(path: &Path) -> io::Result<Self> {
        if path.as_os_str().is_empty() {
            return Err(ErrorKind::NotFound.into());
        }
        let (target, old) = follow_links(path)?;
        match &old {
            Some(old) if old.is_dir() => Err(ErrorKind::IsADirectory.into()),
            Some(old) if !old.is_file() || names_a_descriptor(&target) => {
                Ok(Self::of_stream(path, &path.metadata()?))
            }
            Some(old) if old.permissions().readonly() => Err(io::Error::new(
                ErrorKind::PermissionDenied,
                "it is read-only",
            )),
            _ => Ok(Self {
                path: path.to_owned(),
                identity: old.as_ref().and_then(|old| FileIdentity::new(&target, old)),
                kind: SiteKind::File {
                    target,
                    old: old.map(Box::new),
                },
            }),
        }
    }

    fn of_stream(path: &Path, metadata: &Metadata) -> Self {
        let has_content = metadata.is_file() && metadata.len() > 0;
        Self {
            path: path.to_owned(),
            identity: FileIdentity::new(path, metadata),
            kind: SiteKind::Stream { has_content },
        }
    }
}

pub(super) fn make_directories_for(output: &Path) -> Result<(), Error> {
    fs::create_dir_all(directory_of(output)).map_err(|cause| write_error(Some(output), cause))
}

/// Opens the stream that a site's path names.
pub(super) fn open_stream(path: &Path) -> io::Result<File> {
    if path.as_os_str().is_empty() {
        io::stdout().flush()?;
        standard_output()
    } else {
        OpenOptions::new().append(true).open(path)
    }
}

/// Standard output as a file, since `io::stdout` would split each write at its last newline.
fn standard_output() -> io::Result<File> {
    #[cfg(unix)]
    let copy = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let copy = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    copy.map(File::from)
}

/// An output with no path, or an empty one, is standard output.
pub(super) fn write_error(path: Option<&Path>, cause: io::Error) -> Error {
    let path = path.filter(|path| !path.as_os_str().is_empty());
    let path = path.map(Path::to_owned);
    Error::Write { path, cause }
}
