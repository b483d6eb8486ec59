//! Finds outputs that are one file, however they are spelled.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::site::{Site, SiteKind};
use crate::Error;
use crate::identity::{FileIdentity, directory_of, real_path};

/// The files that the jobs of a batch are going to write.
#[derive(Default)]
pub(super) struct Claims<'b> {
    /// The source that each file is for, and its site.
    files: FxHashMap<File<'b>, (&'b Path, &'b Site)>,
    /// A number for the directory of each new file, by its spelling, and by its identity or, if it
    /// is missing, the real path that it will have.
    spelled: FxHashMap<&'b OsStr, usize>,
    real: FxHashMap<Result<FileIdentity, PathBuf>, usize>,
    missing: Vec<PathBuf>,
}

#[derive(PartialEq, Eq, Hash)]
enum File<'b> {
    Existing(FileIdentity),
    /// The number of its directory, and its name there.
    New(usize, &'b OsStr),
}

impl<'b> Claims<'b> {
    /// Fails if an earlier output is the same file. Any number of outputs may share a stream.
    pub fn add(&mut self, source: &'b Path, site: &'b Site) -> Result<(), Error> {
        let file = match (&site.identity, &site.kind) {
            (Some(identity), _) => File::Existing(identity.clone()),
            (None, SiteKind::Stream { .. }) => return Ok(()),
            (None, SiteKind::File { target, .. }) => {
                let name = target.file_name().unwrap_or_default();
                File::New(self.number_of(directory_of(target)), name)
            }
        };
        let is_file = |site: &&Site| matches!(site.kind, SiteKind::File { .. });
        if let Some((first, other)) = self.files.insert(file, (source, site))
            && let Some(site) = [site, other].into_iter().find(is_file)
        {
            return Err(Error::Collision {
                sources: [first, source].map(Path::to_owned),
                output: site.path.clone(),
            });
        }
        Ok(())
    }

    fn number_of(&mut self, directory: &'b Path) -> usize {
        *self
            .spelled
            .entry(directory.as_os_str())
            .or_insert_with(|| {
                let real = FileIdentity::of_directory(directory).ok_or_else(|| {
                    self.missing.push(directory.to_owned());
                    real_path(directory).unwrap_or(directory.to_owned())
                });
                // A path through a missing directory and `..` can lead to one that exists.
                let real = real.or_else(|path| FileIdentity::of_directory(&path).ok_or(path));
                let next = self.real.len();
                *self.real.entry(real).or_insert(next)
            })
    }

    /// The directories of new files that don't exist yet.
    pub fn missing_directories(self) -> Vec<PathBuf> {
        self.missing
    }
}
