//! Has Cargo notice a header that appears where one was looked for in vain.
//!
//! Cargo can't watch a missing path: it would run the script on every build. It can watch the
//! directory, but then any change below counts, and a build itself is one if `target` is there.
//!
//! So it is given a directory of symbolic links, one to each missing path. Its scan passes over a
//! link that dangles, and takes the time of the link and its target once there is one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use crate::cargo::Cargo;

/// `missing` are absolute. `outputs` is where this build writes.
pub(super) fn watch(cargo: &mut Cargo, missing: &[PathBuf], outputs: Option<&Path>) {
    if missing.is_empty() {
        return;
    }
    if let Some(Ok(links)) = cargo
        .out_dir
        .as_deref()
        .map(|out_dir| make_links(out_dir, missing))
    {
        return cargo.watch(&links);
    }
    let out_dir = cargo.out_dir.clone();
    for directory in directories(
        missing,
        &Vec::from_iter(outputs.into_iter().chain(out_dir.as_deref())),
    ) {
        cargo.watch(directory);
    }
}

fn make_links(out_dir: &Path, missing: &[PathBuf]) -> io::Result<PathBuf> {
    // A script may have several builds.
    static BUILDS: AtomicUsize = AtomicUsize::new(0);
    let links = out_dir.join(format!(".pdp11-watch/{}", BUILDS.fetch_add(1, Relaxed)));
    if links.exists() {
        fs::remove_dir_all(&links)?;
    }
    fs::create_dir_all(&links)?;
    // A directory with a header's name was passed over, but a link to it would not dangle.
    for (index, path) in missing.iter().filter(|path| !path.is_dir()).enumerate() {
        symlink(path, &links.join(index.to_string()))?;
    }
    // Making the links must not count as a change.
    File::open(&links)?.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1))?;
    Ok(links)
}

#[cfg(unix)]
fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
fn symlink(_target: &Path, _link: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Without links: the nearest directory above each path, unless builds write somewhere in it.
fn directories<'a>(missing: &'a [PathBuf], written: &[&Path]) -> Vec<&'a Path> {
    let holds_outputs = |directory: &Path| {
        let real = directory.canonicalize().unwrap_or_default();
        written
            .iter()
            .flat_map(|path| path.canonicalize())
            .any(|path| path.starts_with(&real))
    };
    let nearest = missing
        .iter()
        .filter_map(|path| path.ancestors().skip(1).find(|above| above.is_dir()));
    let mut seen = crate::Set::default();
    let distinct = nearest.filter(|directory| seen.insert(directory.as_os_str()));
    distinct
        .filter(|directory| !holds_outputs(directory))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_links_only_existing_directories_that_hold_no_outputs_are_watched() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let missing =
            ["src/sys/a.h", "src/b.h", "include/c.h", "../d.h"].map(|path| root.join(path));
        let watched = directories(&missing, &[&root.join("Cargo.toml")]);
        assert_eq!(watched, [root.join("src")]);
    }
}
