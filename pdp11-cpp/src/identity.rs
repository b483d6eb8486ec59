//! Tells whether two paths lead to one file.

use std::fs::Metadata;
use std::path::Path;

#[cfg(unix)]
type Key = (u64, u64);
#[cfg(not(unix))]
type Key = std::path::PathBuf;

/// Identifies a regular file, by whatever path or link it is reached.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileIdentity(Key);

#[cfg(unix)]
impl FileIdentity {
    pub fn new(_path: &Path, metadata: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        let key = (metadata.dev(), metadata.ino());
        metadata.is_file().then_some(Self(key))
    }

    /// The file that a standard stream is redirected to.
    pub fn of_stream(stream: impl std::os::fd::AsFd) -> Option<Self> {
        let file = std::fs::File::from(stream.as_fd().try_clone_to_owned().ok()?);
        Self::new(Path::new(""), &file.metadata().ok()?)
    }
}

#[cfg(not(unix))]
impl FileIdentity {
    pub fn new(path: &Path, metadata: &Metadata) -> Option<Self> {
        let key = path.canonicalize().ok()?;
        metadata.is_file().then_some(Self(key))
    }

    pub fn of_stream<T>(_stream: T) -> Option<Self> {
        None
    }
}
