//! Tells whether two paths lead to one file.

use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

#[cfg(unix)]
type Key = (u64, u64);
#[cfg(not(unix))]
type Key = PathBuf;

/// Identifies a regular file, by whatever path or link it is reached.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileIdentity(Key);

#[cfg(unix)]
fn key(_path: &Path, metadata: &Metadata) -> Option<Key> {
    use std::os::unix::fs::MetadataExt;
    Some((metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn key(path: &Path, _metadata: &Metadata) -> Option<Key> {
    path.canonicalize().ok()
}

impl FileIdentity {
    /// The identity of the file that has this metadata, if it is a regular file.
    pub fn new(path: &Path, metadata: &Metadata) -> Option<Self> {
        key(path, metadata).filter(|_| metadata.is_file()).map(Self)
    }

    /// The regular file that a path leads to, if any.
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::new(path, &path.metadata().ok()?)
    }

    pub(crate) fn of_directory(path: &Path) -> Option<Self> {
        key(path, &path.metadata().ok()?).map(Self)
    }

    /// The file that a standard stream is redirected to.
    #[cfg(unix)]
    pub fn of_stream(stream: impl std::os::fd::AsFd) -> Option<Self> {
        let file = std::fs::File::from(stream.as_fd().try_clone_to_owned().ok()?);
        Self::new(Path::new(""), &file.metadata().ok()?)
    }

    /// The file that a standard stream is redirected to, which is not known here.
    #[cfg(not(unix))]
    pub fn of_stream<T>(_stream: T) -> Option<Self> {
        None
    }
}

/// Identifies a file that is to be written, which need not exist yet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OutputIdentity {
    /// A file that exists.
    Existing(FileIdentity),
    /// The real path that a new file will have.
    New(PathBuf),
}

impl OutputIdentity {
    /// A device or a pipe has no identity, since any number of outputs can share one.
    fn of_path(path: &Path) -> Option<Self> {
        match path.metadata() {
            Ok(metadata) => FileIdentity::new(path, &metadata).map(Self::Existing),
            Err(_) => {
                let real = real_path(path).ok()?;
                Some(FileIdentity::of_path(&real).map_or(Self::New(real), Self::Existing))
            }
        }
    }

    /// The identity of each path, or none for a device or a pipe.
    ///
    /// Outputs share few directories, so each is looked at only once.
    pub fn of_paths<'p>(paths: impl IntoIterator<Item = &'p Path>) -> Vec<Option<Self>> {
        let mut directories = FxHashMap::default();
        let identity = |path: &'p Path| {
            let directory = directory_of(path);
            let real = directories
                .entry(directory.as_os_str())
                .or_insert_with(|| real_path(directory).ok());
            match real
                .as_ref()
                .zip(path.file_name())
                .map(|(real, name)| real.join(name))
            {
                Some(real) if real.symlink_metadata().is_err() => Some(Self::New(real)),
                _ => Self::of_path(path),
            }
        };
        paths.into_iter().map(identity).collect()
    }
}

/// The absolute path without links that `path` will have once its missing directories are made.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    match path.canonicalize() {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        real => return real,
    }
    let (path, _) = follow_links(path)?;
    match path.components().next_back() {
        Some(Component::Normal(name)) => {
            let real = real_path(directory_of(&path))?.join(name);
            // After a missing directory and `..`, the name may be a link after all.
            Ok(real.canonicalize().unwrap_or(real))
        }
        Some(Component::ParentDir) => {
            let mut real = real_path(directory_of(&path))?;
            real.pop();
            Ok(real)
        }
        _ => Err(ErrorKind::NotFound.into()),
    }
}

pub(crate) fn directory_of(path: &Path) -> &Path {
    let parent = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// Whether a path is the system's name for an open descriptor, as `/dev/fd/1` is.
pub(crate) fn names_a_descriptor(path: &Path) -> bool {
    let directory = directory_of(path);
    directory.ends_with("fd")
        && (directory.canonicalize())
            .is_ok_and(|real| real.starts_with("/proc") || real == Path::new("/dev/fd"))
}

/// The path to replace so that links to it stay links, and what is there. A link to an open
/// descriptor is not followed: its file is not ours to replace.
pub(crate) fn follow_links(path: &Path) -> io::Result<(PathBuf, Option<Metadata>)> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let metadata = match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok((path, None)),
            other => other?,
        };
        if !metadata.is_symlink() || names_a_descriptor(&path) {
            return Ok((path, Some(metadata)));
        }
        path = directory_of(&path).join(path.read_link()?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
