//! The directories in which headers are looked for.
//!
//! A run takes its system headers from one place: the sysroot, or else the toolchain's tree, or
//! else the built-in set. The built-in set never fills the gaps in another system's.

use std::path::{Path, PathBuf};

use crate::builtin::HeaderSet;
use crate::{Options, SystemHeaders, prefix};

/// The header whose presence shows that a directory holds a system's set.
pub(crate) const MARK_OF_A_SYSTEM: &str = "stdio.h";

pub(crate) struct SearchPath {
    /// Every step but the including file's own directory.
    pub directories: Vec<PathBuf>,
    /// The steps that hold system headers.
    pub system: Vec<PathBuf>,
    /// Whether the built-in set is wanted, even if the universe has none.
    pub ends_with_builtin: bool,
    pub builtin: Option<HeaderSet>,
}

impl SearchPath {
    pub fn new(options: &Options) -> Self {
        let (tree, tree_is_whole) = match &options.system_headers {
            SystemHeaders::None => (None, true),
            SystemHeaders::Directory(directory) => (Some(directory.clone()), true),
            SystemHeaders::Builtin => (None, false),
            SystemHeaders::Sysroot(root) => (Some(root.join("usr/include")), true),
            SystemHeaders::Toolchain(prefix) => toolchain_headers(options, prefix),
        };
        let mut system = options.system_include_dirs.clone();
        // As in gcc, `-isystem` decides the place of a directory that `-I` names too.
        let ordinary = options.include_dirs.iter();
        let mut directories = Vec::from_iter(ordinary.filter(|dir| !system.contains(dir)).cloned());
        system.extend(tree);
        directories.extend(system.iter().cloned());
        if options.system_headers != SystemHeaders::None && !is_in_host_prefix(options) {
            directories.push("include".into());
        }

        let has_a_system = |directory: &PathBuf| {
            let mark = directory.join(MARK_OF_A_SYSTEM);
            let in_memory = mark.strip_prefix(".").unwrap_or(&mark);
            options.virtual_headers.contains_key(in_memory) || options.on_disk(&mark).is_file()
        };
        let ends_with_builtin = !tree_is_whole && !directories.iter().any(has_a_system);
        let builtin = options.universe.header_set().filter(|_| ends_with_builtin);
        let builtin_directory = builtin.map(|set| PathBuf::from(set.directory()));
        directories.extend(builtin_directory.clone());
        system.extend(builtin_directory);
        Self {
            directories,
            system,
            ends_with_builtin,
            builtin,
        }
    }
}

/// The directory of headers that a toolchain supplies, and whether it is the universe's own.
fn toolchain_headers(options: &Options, prefix: &Path) -> (Option<PathBuf>, bool) {
    let universe_folder = |tree: &Path| {
        let folder = tree.join("include").join(options.universe.name());
        let on_disk = options.on_disk(&folder);
        let is_a_set = on_disk.join(MARK_OF_A_SYSTEM).exists() || prefix::holds_a_file(&on_disk);
        is_a_set.then(|| (Some(folder.clone()), true))
    };
    let flat_folder = |tree: &Path| {
        prefix::has_pdp11_headers(&options.on_disk(tree))
            .then(|| (Some(tree.join("include")), false))
    };
    let linked_tree = || {
        let on_disk = options.on_disk(prefix);
        let tree = prefix::compiler_tree(&on_disk).filter(|tree| *tree != on_disk)?;
        // Where it can, the path stays under the prefix as that was spelled.
        let real_prefix = on_disk.canonicalize().ok()?;
        let tree = prefix.join(tree.strip_prefix(real_prefix).unwrap_or(&tree));
        universe_folder(&tree).or_else(|| flat_folder(&tree))
    };
    universe_folder(prefix)
        .or_else(linked_tree)
        .or_else(|| flat_folder(prefix))
        .unwrap_or((None, false))
}

fn is_in_host_prefix(options: &Options) -> bool {
    options.on_disk(Path::new("include")).is_dir()
        && prefix::has_host_headers(&options.on_disk(Path::new(".")))
}

/// The directory of headers that the tree at `prefix` supplies for the options' universe, if any.
pub fn toolchain_include_dir(options: &Options, prefix: &Path) -> Option<PathBuf> {
    toolchain_headers(options, prefix).0
}

/// Whether the search ends with built-in headers, which no C library matches.
pub fn uses_builtin_headers(options: &Options) -> bool {
    SearchPath::new(options).builtin.is_some()
}

/// The paths at which a new file would change which system headers are used.
pub fn deciding_paths(options: &Options) -> Vec<PathBuf> {
    let mut search = SearchPath::new(options);
    let mut paths = Vec::new();
    if search.builtin.is_some() {
        search.directories.pop();
        paths = search.directories;
    }
    if let SystemHeaders::Toolchain(prefix) = &options.system_headers {
        paths.push(prefix.join("include").join(options.universe.name()));
    }
    let marks = paths.iter().map(|path| path.join(MARK_OF_A_SYSTEM));
    marks
        .filter(|mark| !options.on_disk(mark).exists())
        .collect()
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
