//! Reads the folders of headers and libraries that an install copies from.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use pdp11_cpp::Universe;
use pdp11_cpp::internal::printable_path;

/// The bytes of each file, by its name in a folder.
pub(super) type Files = BTreeMap<Utf8PathBuf, Vec<u8>>;

/// The headers to import for each universe.
pub(super) type Imports = std::collections::HashMap<Universe, Files>;

/// Where a tree keeps a universe's headers.
pub(super) fn universe_folder(universe: Universe) -> Utf8PathBuf {
    Utf8Path::new("include").join(universe.name())
}

pub(super) fn builtin_headers(universe: Universe) -> Files {
    let headers = universe.builtin_headers();
    headers
        .map(|(name, text)| (name.into(), text.into()))
        .collect()
}

/// Every file below a directory.
pub(super) fn read_all(directory: &Utf8Path) -> Result<Files> {
    read(directory, &[])
}

/// The files of a tree's `include`, without the universes' own folders.
pub(super) fn read_flat(include: &Utf8Path) -> Result<Files> {
    read(include, Universe::ALL)
}

/// Follows symbolic links, and names those that lead nowhere or back to where they are.
fn read(directory: &Utf8Path, left_out: &[Universe]) -> Result<Files> {
    let is_left_out = |path: &std::path::Path| {
        left_out
            .iter()
            .any(|universe| path == directory.join(universe.name()))
    };
    let mut files = Files::new();
    let walk = walkdir::WalkDir::new(directory)
        .follow_links(true)
        .sort_by_file_name();
    for entry in walk
        .into_iter()
        .filter_entry(|entry| !is_left_out(entry.path()))
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let path = Utf8PathBuf::try_from(entry.into_path())?;
                let text = fs::read(&path).with_context(|| format!("can't read {path}"))?;
                files.insert(path.strip_prefix(directory)?.to_owned(), text);
            }
            Ok(_) => {}
            Err(error) if error.path().is_some_and(is_left_out) => {}
            Err(error) => skip_bad_link(error)?,
        }
    }
    Ok(files)
}

fn skip_bad_link(error: walkdir::Error) -> Result<()> {
    let link = error
        .path()
        .and_then(|path| Some((path.to_owned(), path.read_link().ok()?)));
    let is_loop = error.loop_ancestor().is_some();
    let (link, target) = link
        .filter(|(link, _)| is_loop || !link.exists())
        .ok_or(error)?;
    let [link, target] = [link, target].map(|path| printable_path(&path));
    let kind = if is_loop { "looping" } else { "dangling" };
    eprintln!("warning: skipped the {kind} link {link} -> {target}");
    Ok(())
}
