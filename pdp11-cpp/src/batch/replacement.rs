//! The new content of a regular file, which replaces the old atomically.
//!
//! Most outputs are small. Such a one is gathered in memory and written with one call, or not at
//! all if the file has that content already.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::identity::directory_of;

/// An output that grows past this size goes to its temporary file as it is written.
const GATHERED: usize = 256 << 10;

pub(super) struct Replacement {
    target: PathBuf,
    old: Option<Box<Metadata>>,
    pub is_executable: bool,
    gathered: Vec<u8>,
    temporary: Option<NamedTempFile>,
}

/// A replacement whose content is complete.
pub(super) struct Ready {
    target: PathBuf,
    /// There is none if the target is known to have the content already.
    temporary: Option<TempPath>,
}

impl Replacement {
    pub fn new(target: PathBuf, old: Option<Box<Metadata>>) -> Self {
        let (gathered, temporary) = (Vec::with_capacity(64 << 10), None);
        Self {
            target,
            old,
            is_executable: false,
            gathered,
            temporary,
        }
    }

    /// The temporary file, with all that was gathered in it.
    fn spill(&mut self) -> io::Result<&mut File> {
        let temporary = match self.temporary.take() {
            Some(temporary) => temporary,
            None => {
                // It is opened here and not by `tempfile`, to get a new file's usual permissions.
                let mut temporary = tempfile::Builder::new()
                    .make_in(directory_of(&self.target), |path| File::create_new(path))?;
                if let Some(old) = &self.old {
                    temporary.as_file().set_permissions(old.permissions())?;
                }
                if self.is_executable {
                    let permissions = temporary.as_file().metadata()?.permissions();
                    temporary
                        .as_file()
                        .set_permissions(executable(permissions))?;
                }
                temporary.as_file_mut().write_all(&self.gathered)?;
                temporary
            }
        };
        Ok(self.temporary.insert(temporary).as_file_mut())
    }

    fn is_unchanged(&self) -> bool {
        let size = self.gathered.len();
        let old = self.old.as_ref().filter(|old| {
            let has_mode =
                !self.is_executable || executable(old.permissions()) == old.permissions();
            self.temporary.is_none() && has_mode
        });
        old.is_some_and(|old| old.len() == size as u64 && can_touch(old)) && {
            let mut content = vec![0; size];
            let read = File::open(&self.target).and_then(|mut file| file.read_exact(&mut content));
            read.is_ok() && content == self.gathered
        }
    }

    pub fn finish(mut self) -> io::Result<Ready> {
        if !self.is_unchanged() {
            self.spill()?;
        }
        Ok(Ready {
            target: self.target,
            temporary: self.temporary.map(NamedTempFile::into_temp_path),
        })
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.temporary.is_some() || self.gathered.len() + bytes.len() > GATHERED {
            return self.spill()?.write(bytes);
        }
        self.gathered.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Ready {
    pub fn commit(self, keep_unchanged: bool) -> io::Result<()> {
        let state = |path: &Path| Some((path.metadata().ok()?.permissions(), fs::read(path).ok()?));
        let is_same = |new: &Path| state(&self.target).is_some_and(|old| state(new) == Some(old));
        match self.temporary {
            None if keep_unchanged => Ok(()),
            None => touch(&self.target),
            Some(temporary) if keep_unchanged && is_same(&temporary) => Ok(()),
            Some(temporary) => Ok(temporary.persist(&self.target)?),
        }
    }
}

/// Whoever may read the file may run it.
fn executable(permissions: Permissions) -> Permissions {
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt;
        Permissions::from_mode(permissions.mode() | (permissions.mode() & 0o444) >> 2)
    };
    permissions
}

/// A file with other hard links is replaced instead, so that their time stays as it is.
#[cfg(unix)]
fn can_touch(old: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    static USER: std::sync::LazyLock<u32> =
        std::sync::LazyLock::new(|| rustix::process::geteuid().as_raw());
    old.nlink() == 1 && old.uid() == *USER
}

/// Sets a file's time by the kernel's clock for files, which runs a little behind the exact one.
#[cfg(unix)]
fn touch(path: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_NOW, utimensat};
    let now = Timespec {
        tv_sec: 0,
        tv_nsec: UTIME_NOW,
    };
    let times = Timestamps {
        last_access: now,
        last_modification: now,
    };
    Ok(utimensat(CWD, path, &times, AtFlags::empty())?)
}

#[cfg(not(unix))]
fn can_touch(_old: &Metadata) -> bool {
    true
}

#[cfg(not(unix))]
fn touch(path: &Path) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    file.set_modified(std::time::SystemTime::now())
}
