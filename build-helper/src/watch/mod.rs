//! Has Cargo run the script again when anything that a build consulted changes.
//!
//! Cargo compares times. For a file it takes that of the file itself, whatever links lead there.
//! For a directory it takes the latest of all that is below, links included.

mod links;
mod shadows;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use crate::cargo::Cargo;
use crate::claims::Claims;
use crate::layout::Layout;

/// `outputs` is where this build writes.
pub(crate) fn watch(
    cargo: &mut Cargo,
    layout: &Layout,
    [read, missed]: [&[Arc<Path>]; 2],
    outputs: Option<&Path>,
) {
    let claims = Claims::lock();
    let distinct = |paths: &[Arc<Path>]| {
        // As strings, which compare much faster than paths.
        let mut seen = crate::Set::<OsString>::default();
        let paths = paths.iter().map(|path| &**path);
        let paths =
            paths.filter(|&path| !seen.contains(path.as_os_str()) && seen.insert(path.into()));
        // What the script generates is newer than its start, so watching it would never end.
        let is_source = |path: &&Path| {
            layout.generated(path).is_none() && !claims.contains(&layout.root.join(path))
        };
        Vec::from_iter(paths.filter(is_source).map(Path::to_owned))
    };
    let read = distinct(read);
    read.iter().for_each(|path| cargo.watch(path));
    links::watch(cargo, &layout.root, &read, outputs);
    let missed = distinct(missed).into_iter();
    let missing = Vec::from_iter(missed.map(|path| layout.root.join(path)));
    shadows::watch(cargo, &missing, outputs);
}
