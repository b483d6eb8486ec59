//! What is at a path in the prefix, seen without following any link.

use std::fs;
use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

/// Something that an install can put at a path.
#[derive(Clone, PartialEq)]
pub(super) enum Content {
    File { bytes: Vec<u8>, executable: bool },
    Link(Utf8PathBuf),
}

/// Enough of what is at a path to tell whether it has changed.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) enum State {
    Absent,
    Directory,
    File {
        checksum: u32,
        executable: bool,
    },
    Link(Utf8PathBuf),
    /// A device, a pipe or a socket.
    Special,
    /// The path leads through this link.
    BehindLink(Utf8PathBuf),
    /// The path leads through this, which is no directory.
    BehindFile(Utf8PathBuf),
}

impl Content {
    pub fn data(bytes: impl Into<Vec<u8>>) -> Self {
        Self::File {
            bytes: bytes.into(),
            executable: false,
        }
    }

    /// Reads a program, through any links.
    pub fn program(path: &Utf8Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("can't read {path}"))?;
        Ok(Self::File {
            bytes,
            executable: cfg!(unix),
        })
    }

    /// Reads a file or a link as it is.
    pub fn read(path: &Utf8Path) -> Result<Self> {
        let read = || -> io::Result<Self> {
            let metadata = path.symlink_metadata()?;
            if metadata.is_symlink() {
                return Ok(Self::Link(path.read_link_utf8()?));
            }
            let executable = platform::is_executable(&metadata);
            Ok(Self::File {
                bytes: fs::read(path)?,
                executable,
            })
        };
        read().with_context(|| format!("can't read {path}"))
    }

    /// Creates this at a path where nothing is.
    pub fn create(&self, path: &Utf8Path) -> io::Result<()> {
        match self {
            Self::File { bytes, executable } => {
                platform::create_file(path, *executable)?.write_all(bytes)
            }
            Self::Link(target) => platform::symlink(target, path),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::File { bytes, .. } => bytes,
            Self::Link(target) => target.as_str().as_bytes(),
        }
    }

    pub fn state(&self) -> State {
        match self {
            Self::File { bytes, executable } => State::File {
                checksum: crc32fast::hash(bytes),
                executable: *executable,
            },
            Self::Link(target) => State::Link(target.clone()),
        }
    }
}

impl State {
    /// Looks at `path`, which is relative to `prefix` and must stay inside it.
    pub fn of(prefix: &Utf8Path, path: &Utf8Path) -> Result<Self> {
        let is_inside = path
            .components()
            .all(|part| matches!(part, Utf8Component::Normal(_)));
        ensure!(is_inside, "{path} is not inside {prefix}");
        let mut here = Utf8PathBuf::new();
        for part in path {
            here.push(part);
            let on_disk = prefix.join(&here);
            let kind = match on_disk.symlink_metadata() {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::Absent),
                found => found
                    .with_context(|| format!("can't read {on_disk}"))?
                    .file_type(),
            };
            if kind.is_dir() {
                continue;
            }
            return Ok(match here == path {
                true if kind.is_file() || kind.is_symlink() => Content::read(&on_disk)?.state(),
                true => Self::Special,
                false if kind.is_symlink() => Self::BehindLink(here),
                false => Self::BehindFile(here),
            });
        }
        Ok(Self::Directory)
    }

    /// The CRC-32 by which the record knows a file or a link.
    pub fn checksum(&self) -> Option<u32> {
        match self {
            Self::File { checksum, .. } => Some(*checksum),
            Self::Link(target) => Some(crc32fast::hash(format!("-> {target}").as_bytes())),
            _ => None,
        }
    }

    /// Whether the two differ in nothing but permissions.
    pub fn is_like(&self, other: &Self) -> bool {
        self == other || self.checksum().is_some() && self.checksum() == other.checksum()
    }
}

#[cfg(unix)]
mod platform {
    pub use std::os::unix::fs::symlink;
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
    use std::{fs, io};

    pub fn is_executable(metadata: &fs::Metadata) -> bool {
        metadata.permissions().mode() & 0o100 != 0
    }

    pub fn create_file(path: &camino::Utf8Path, executable: bool) -> io::Result<fs::File> {
        let mode = if executable { 0o755 } else { 0o666 };
        fs::File::options()
            .write(true)
            .create_new(true)
            .mode(mode)
            .open(path)
    }
}

#[cfg(windows)]
mod platform {
    pub use std::os::windows::fs::symlink_file as symlink;
    use std::{fs, io};

    pub fn is_executable(_: &fs::Metadata) -> bool {
        false
    }

    pub fn create_file(path: &camino::Utf8Path, _executable: bool) -> io::Result<fs::File> {
        fs::File::create_new(path)
    }
}
