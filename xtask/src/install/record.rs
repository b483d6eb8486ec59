//! The list, kept in the prefix, of what installs have written there.

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8PathBuf;

/// Where the record is, from the prefix.
pub(super) const PATH: &str = "share/pdp11-cpp/headers.json";

/// The format that is written. Version 1 had no `version` field.
pub(super) const VERSION: u32 = 2;

/// Every path in it is relative to the prefix, so the tree can be moved.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Record {
    pub version: u32,
    /// The folders of `include` that hold an import.
    pub imports: BTreeSet<Utf8PathBuf>,
    pub files: BTreeMap<Utf8PathBuf, Claim>,
}

/// What was written at a path.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(super) struct Claim {
    pub crc32: u32,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Origin {
    /// A program, a header or another file that an install wrote.
    Install,
    /// A copy that `--toolchain` made.
    Toolchain,
    /// Version 1 listed it as imported. It did that also for a file that was already there, as
    /// when a folder was imported onto itself, so this may be the user's only copy.
    Unproven,
}

impl Default for Record {
    fn default() -> Self {
        Self {
            version: VERSION,
            imports: BTreeSet::new(),
            files: BTreeMap::new(),
        }
    }
}
