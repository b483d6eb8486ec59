//! The directories in which headers are looked for.

use std::path::{Path, PathBuf};

use crate::builtin::HeaderSet;
use crate::{Options, SystemHeaders};

/// Where `include` holds the host's own headers.
const HOST_PREFIXES: &[&str] = &[
    "/",
    "/usr",
    "/usr/local",
    "/usr/pkg",
    "/opt/local",
    "/opt/homebrew",
];

pub(crate) struct SearchPath {
    /// Every step but the including file's own directory.
    pub directories: Vec<PathBuf>,
    /// The steps that hold the universe's headers.
    pub system: Vec<PathBuf>,
    pub ends_with_builtin: bool,
    pub builtin: Option<HeaderSet>,
}

impl SearchPath {
    pub fn new(options: &Options) -> Self {
        let (tree, ends_with_builtin) = match &options.system_headers {
            SystemHeaders::None => (None, false),
            SystemHeaders::Builtin => (None, true),
            SystemHeaders::Sysroot(root) => (Some(root.join("usr/include")), false),
            SystemHeaders::Toolchain(prefix) => {
                let flat = prefix.join("include");
                let own = flat.join(options.universe.name());
                let is_dir = |path| options.on_disk(path).is_dir();
                if is_dir(&own) {
                    (Some(own), false)
                } else {
                    let usable = !is_hosts(prefix) && is_dir(&flat);
                    (usable.then_some(flat), true)
                }
            }
        };
        let builtin = options.universe.header_set().filter(|_| ends_with_builtin);
        let builtin_directory = builtin.map(|set| PathBuf::from(set.directory()));

        let mut directories = options.include_dirs.clone();
        directories.extend(tree.clone());
        if options.system_headers != SystemHeaders::None {
            directories.push("include".into());
        }
        directories.extend(builtin_directory.clone());
        Self {
            directories,
            system: tree.into_iter().chain(builtin_directory).collect(),
            ends_with_builtin,
            builtin,
        }
    }
}

/// `PREFIX`, where a program's real path is `PREFIX/bin/NAME`.
pub fn toolchain_prefix(real_path: &Path) -> Option<&Path> {
    real_path
        .parent()
        .filter(|bin| bin.ends_with("bin"))?
        .parent()
}

fn is_hosts(prefix: &Path) -> bool {
    HOST_PREFIXES.iter().any(|host| prefix == Path::new(host))
        || prefix.ends_with(".local")
        // No PDP-11 system has this header, and every modern C library does.
        || prefix.join("include/stdint.h").exists()
}

/// A file's own directory: its path up to the last `/`, or `.` if there is none.
pub(crate) fn directory_of(path: &[u8]) -> &[u8] {
    let slash = path
        .iter()
        .rposition(|&byte| std::path::is_separator(byte.into()));
    slash.map_or(b".", |slash| &path[..slash])
}

/// Paths are joined as bytes and never normalised, since markers show them.
pub(crate) fn join(directory: &[u8], name: &[u8]) -> Vec<u8> {
    if directory.is_empty() {
        name.to_vec()
    } else {
        [directory, b"/", name].concat()
    }
}

impl Options {
    /// The directories that `#include <name>` searches, in order. The built-in headers are a
    /// directory with a name like `<bsd29>`.
    pub fn search_dirs(&self) -> Vec<PathBuf> {
        SearchPath::new(self).directories
    }
}
