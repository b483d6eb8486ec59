//! Has Cargo notice a symbolic link that is pointed elsewhere, as BSD's `machine` is.
//!
//! The files that it then leads to may be old. Only the link is new, and Cargo sees a link's own
//! time only while it walks a directory. So it is given the link if that leads to a directory, and
//! otherwise the directory that the link is in.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::Set;
use crate::cargo::Cargo;

/// Cargo walks a watched directory on every build, so a link to a whole disk is left alone.
const MOST_ENTRIES: usize = 20_000;

/// `read` are relative to `root`. `outputs` is where this build writes.
pub(super) fn watch(cargo: &mut Cargo, root: &Path, read: &[PathBuf], outputs: Option<&Path>) {
    let real_root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let mut links = Links::default();
    for path in read {
        links.find(&real_root.join(path));
    }
    let written = outputs.into_iter().chain(cargo.out_dir.as_deref());
    let written = Vec::from_iter(written.flat_map(Path::canonicalize));
    let mut walked = Set::default();
    for link in links.found {
        let directory = link.ancestors().find(|path| path.is_dir()).unwrap_or(&link);
        if !walked.insert(OsString::from(directory)) {
            continue;
        }
        match survey(directory, &written) {
            Survey::Watchable => cargo.watch(directory),
            // Outside the crate, such a link is part of the machine, as `/home` may be.
            Survey::HoldsOutputs if link.starts_with(&real_root) => cargo.give_up_watching(
                link.strip_prefix(&real_root).unwrap_or(&link),
                "move the link to a folder that doesn't lead to `target`, or name its target instead",
            ),
            Survey::HoldsOutputs | Survey::TooLarge => {}
        }
    }
}

#[derive(Default)]
struct Links {
    found: Vec<PathBuf>,
    /// The real paths of those links.
    followed: Set<OsString>,
    examined: Set<OsString>,
}

impl Links {
    /// Finds each link on the way to a path, and on the way to their targets.
    fn find(&mut self, path: &Path) {
        for step in path.ancestors() {
            if !self.examined.insert(step.into()) {
                return;
            }
            if let Ok(target) = step.read_link()
                && let (Some(directory), Some(name)) = (step.parent(), step.file_name())
                && let Ok(directory) = directory.canonicalize()
                && self.followed.insert(directory.join(name).into())
            {
                self.found.push(directory.join(name));
                self.find(&directory.join(target));
            }
        }
    }
}

enum Survey {
    Watchable,
    /// Each build would count as a change.
    HoldsOutputs,
    TooLarge,
}

/// Walks a directory as Cargo would.
fn survey(directory: &Path, written: &[PathBuf]) -> Survey {
    let mut waiting = Vec::from_iter(directory.canonicalize());
    let (mut seen, mut entries) = (Set::default(), 0);
    while let Some(directory) = waiting.pop() {
        if written.iter().any(|path| path.starts_with(&directory)) {
            return Survey::HoldsOutputs;
        }
        if !seen.insert(directory.clone().into_os_string()) {
            continue;
        }
        for entry in directory.read_dir().into_iter().flatten().flatten() {
            entries += 1;
            match entry.file_type() {
                _ if entries > MOST_ENTRIES => return Survey::TooLarge,
                Ok(kind) if kind.is_dir() => waiting.push(entry.path()),
                Ok(kind) if kind.is_symlink() && entry.path().is_dir() => {
                    waiting.extend(entry.path().canonicalize());
                }
                _ => {}
            }
        }
    }
    Survey::Watchable
}
