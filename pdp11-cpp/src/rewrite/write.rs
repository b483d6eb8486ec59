//! Replaces the content of several files, so that all of them change or none does.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use crate::Error;
use crate::batch::destination::{Destination, Staged};

pub(super) struct Change<'a> {
    /// A path without links.
    pub path: &'a Path,
    pub old: &'a [u8],
    pub new: Vec<u8>,
}

/// New content that is safely on disk, beside the file that it is for.
struct Prepared<'a> {
    path: &'a Path,
    content: &'a [u8],
    staged: Staged,
    /// The file itself, if it has to be overwritten. A new file would lose its hard links or owner.
    in_place: Option<File>,
}

pub(super) fn all_or_none(changes: &[Change]) -> Result<(), Error> {
    let prepared = changes
        .iter()
        .map(|change| Prepared::new(change.path, &change.new));
    let prepared = prepared.collect::<Result<Vec<_>, _>>()?;
    for Change { path, old, .. } in changes {
        if fs::read(path).map_err(|cause| failure(path, cause))? != *old {
            return Err(failure(
                path,
                io::Error::other("it has changed since it was read"),
            ));
        }
    }
    for (index, one) in prepared.into_iter().enumerate() {
        let is_in_place = one.in_place.is_some();
        if let Err(error) = one.commit() {
            return Err(restore(&changes[..index + usize::from(is_in_place)]).unwrap_or(error));
        }
    }
    Ok(())
}

/// Puts the old content back, and gives the first failure to do so, which matters more than the cause.
fn restore(changes: &[Change]) -> Option<Error> {
    let results = changes.iter().map(|change| {
        (
            change.path,
            Prepared::new(change.path, change.old).and_then(Prepared::commit),
        )
    });
    let failures = Vec::from_iter(results.filter_map(|(path, result)| Some((path, result.err()?))));
    let (path, error) = failures.first()?;
    let message = format!(
        "it is one of {} files that stay changed after a failure: {error}",
        failures.len()
    );
    Some(failure(path, io::Error::other(message)))
}

impl<'a> Prepared<'a> {
    fn new(path: &'a Path, content: &'a [u8]) -> Result<Self, Error> {
        let staged = Destination::stage(path, content, false)?;
        let open = |metadata| {
            (!can_be_replaced(&metadata))
                .then(|| File::options().write(true).open(path))
                .transpose()
        };
        let in_place = path
            .metadata()
            .and_then(open)
            .map_err(|cause| failure(path, cause))?;
        Ok(Self {
            path,
            content,
            staged,
            in_place,
        })
    }

    fn commit(self) -> Result<(), Error> {
        let Some(mut file) = self.in_place else {
            return self.staged.commit(true);
        };
        let written = file
            .write_all(self.content)
            .and_then(|()| file.set_len(self.content.len() as u64));
        written.map_err(|cause| failure(self.path, cause))
    }
}

#[cfg(unix)]
fn can_be_replaced(metadata: &Metadata) -> bool {
    use rustix::process::{getegid, geteuid};
    use std::os::unix::fs::MetadataExt;
    (metadata.nlink(), metadata.uid(), metadata.gid())
        == (1, geteuid().as_raw(), getegid().as_raw())
}

#[cfg(not(unix))]
fn can_be_replaced(_: &Metadata) -> bool {
    true
}

fn failure(path: &Path, cause: io::Error) -> Error {
    Error::Write {
        path: Some(path.to_owned()),
        cause,
    }
}
