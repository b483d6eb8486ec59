//! Puts results in place: whole or not at all, and never over an input.

use std::fs;
use std::path::{Path, PathBuf};

use pdp11_cpp::Error;
use pdp11_cpp::internal::{Destination, FileIdentity, OutputIdentity, Staged};

use super::jobs::Jobs;
use super::log::Log;
use crate::{Map, Set};

pub(crate) struct Output {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub is_program: bool,
}

impl Output {
    pub fn new(path: PathBuf, bytes: Vec<u8>) -> Self {
        Self {
            path,
            bytes,
            is_program: false,
        }
    }

    pub fn program(path: PathBuf, bytes: Vec<u8>) -> Self {
        let mut output = Self::new(path, bytes);
        output.is_program = true;
        output
    }

    fn stage(&self, make_directories: bool) -> Result<Staged, Error> {
        let mut file = Destination::create(&self.path, make_directories)?;
        if self.is_program {
            file.set_executable();
        }
        file.writer().write_all(&self.bytes).map_err(|cause| {
            let path = Some(self.path.clone());
            Error::Write { path, cause }
        })?;
        Ok(file.finish())
    }

    /// Whether its file has that content already.
    pub fn is_in_place(&self) -> bool {
        let has_length = |old: fs::Metadata| old.is_file() && old.len() == self.bytes.len() as u64;
        self.path.metadata().is_ok_and(has_length)
            && fs::read(&self.path).is_ok_and(|old| old == self.bytes)
    }
}

/// Fails if two of the outputs, each given after its source, are one file.
pub(crate) fn check_distinct<'p>(
    pairs: impl IntoIterator<Item = (&'p Path, &'p Path)>,
) -> Result<(), Error> {
    let mut writers = Map::default();
    let pairs = Vec::from_iter(pairs);
    let identities = OutputIdentity::of_paths(pairs.iter().map(|&(_, output)| output));
    for ((source, output), identity) in pairs.into_iter().zip(identities) {
        if let Some(identity) = identity
            && let Some(first) = writers.insert(identity, source)
        {
            return Err(Error::Collision {
                sources: [first, source].map(Path::to_owned),
                output: output.to_owned(),
            });
        }
    }
    Ok(())
}

/// How outputs are written.
pub(crate) struct Publisher<'d> {
    /// What the paths in the log are relative to.
    pub working_dir: &'d Path,
    pub make_directories: bool,
    pub jobs: Jobs,
}

impl Publisher<'_> {
    /// Writes all of the outputs, in order. If one can't be written, none is replaced.
    pub fn publish(&self, outputs: &[&Output], log: &mut Log) -> Option<()> {
        let staged = self
            .jobs
            .map(outputs, |output| output.stage(self.make_directories));
        let staged = Vec::from_iter(staged.into_iter().map(|file| log.check_file(file)));
        let staged: Vec<_> = staged.into_iter().collect::<Option<_>>()?;
        if staged.iter().any(|file| file.replaces.is_some()) {
            let read = self.identities(log);
            let was_read = |old| read.contains(old);
            let mut files = staged.iter();
            if let Some(file) = files.find(|file| file.replaces.as_ref().is_some_and(was_read)) {
                let path = Some(file.path.clone());
                return log.check_file(Err(Error::OutputIsInput { path }));
            }
        }
        (staged.into_iter()).try_for_each(|file| log.check_file(file.commit(false)))
    }

    /// The files that were read.
    pub fn identities(&self, log: &Log) -> Set<FileIdentity> {
        let paths = Set::from_iter(log.read.iter().map(|path| path.as_os_str()));
        let identity = |path| FileIdentity::of_path(&self.working_dir.join(path));
        paths.into_iter().filter_map(identity).collect()
    }
}
