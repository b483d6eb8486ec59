//! Spares the system call for a header that a search directory is known to lack.

use std::io::ErrorKind;
use std::path::Path;

use rustc_hash::FxHashSet;

/// Listing a directory costs about as much as this many failed opens.
const MISSES_BEFORE_LISTING: u32 = 16;

#[derive(Default)]
pub(super) struct Listing {
    misses: u32,
    /// The names of the entries, in lower case because some file systems ignore case.
    entries: Option<FxHashSet<Vec<u8>>>,
}

impl Listing {
    /// The entry that the path `name` starts with, if a listing would be sure to show it.
    pub fn key(name: &[u8]) -> Option<Vec<u8>> {
        let first = name
            .split(|&byte| std::path::is_separator(byte.into()))
            .next()?;
        (first.is_ascii() && !matches!(first, b"" | b"." | b".."))
            .then(|| first.to_ascii_lowercase())
    }

    pub fn lacks(&self, key: &[u8]) -> bool {
        self.entries
            .as_ref()
            .is_some_and(|entries| !entries.contains(key))
    }

    pub fn note_miss(&mut self, directory: &Path) {
        self.misses = self.misses.saturating_add(1);
        if self.misses != MISSES_BEFORE_LISTING {
            return;
        }
        self.entries = match directory.join(".").read_dir() {
            Ok(entries) => entries
                .map(|entry| {
                    Some(
                        entry
                            .ok()?
                            .file_name()
                            .as_encoded_bytes()
                            .to_ascii_lowercase(),
                    )
                })
                .collect(),
            Err(error) => (error.kind() == ErrorKind::NotFound).then(FxHashSet::default),
        };
    }
}
