//! The settings of a run, as plain data.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::{Dialect, Universe, bytes, limits};

/// Everything that decides a run's result. Start from [`Options::default`] and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Whose preprocessor to reproduce.
    pub dialect: Dialect,
    /// Whose headers to use.
    pub universe: Universe,
    /// Macros as `-D` takes them: `NAME`, `NAME=BODY` or `NAME(FORMALS)=BODY`.
    pub defines: Vec<Vec<u8>>,
    /// Macros to remove once all of `defines` apply, as with `-U`.
    pub undefines: Vec<Vec<u8>>,
    /// Define `unix`, `pdp11` and any others of the dialect. On by default; `-undef` turns it off.
    pub predefined_macros: bool,
    /// Headers to include before the source, as with `-include`.
    pub forced_includes: Vec<PathBuf>,
    /// Take a missing header to be one that will be generated, and no error, as with `-MG`.
    pub missing_headers_are_generated: bool,
    /// Directories to search in order, as with `-I`.
    pub include_dirs: Vec<PathBuf>,
    /// Directories of system headers to search next, as with `-isystem`.
    pub system_include_dirs: Vec<PathBuf>,
    /// Where to search after those.
    pub system_headers: SystemHeaders,
    /// Headers held in memory, by path. They are searched for as files are, and hide them.
    pub virtual_headers: BTreeMap<PathBuf, Vec<u8>>,
    /// What relative sources and headers are relative to, if not the process's directory.
    pub working_dir: Option<PathBuf>,
    /// Old and new starts of paths in markers and `__FILE__`. The last match wins.
    pub prefix_map: Vec<(PathBuf, PathBuf)>,
    /// What to write.
    pub format: Format,
    /// Copy comments to the output, as with `-C`.
    pub keep_comments: bool,
    /// Write `# LINE "FILE"` markers. On by default; `-P` turns it off.
    pub line_markers: bool,
    /// Lift the limit on the depth of expansion, as with `-R`.
    pub allow_recursion: bool,
    /// How many bytes one call in the source may expand through. The default is 64 MiB.
    pub max_expansion: usize,
    /// Give warnings. On by default; `-w` turns it off.
    pub warnings: bool,
    /// Warn of what ANSI C would read another way, as with `-Wall`.
    pub extra_warnings: bool,
    /// Count warnings as errors, as with `-Werror`.
    pub warnings_into_errors: bool,
    /// How many errors, and how many warnings, a report describes. The default is 100.
    pub max_diagnostics: usize,
    /// Give the report a [`SourceMap`](crate::SourceMap) of the preprocessed text.
    pub source_map: bool,
    /// Have dependencies name system headers too. On by default; `-MM` and `-MMD` turn it off.
    pub depends_on_system_headers: bool,
    /// Fill in [`Report::missed`](crate::Report::missed). On by default.
    pub list_missed: bool,
    /// Fill in [`Report::includes`](crate::Report::includes).
    pub list_includes: bool,
    /// Fill in [`Report::events`](crate::Report::events).
    pub list_events: bool,
    /// Fill in [`Report::macros`](crate::Report::macros).
    pub list_macros: bool,
    /// Use the processor's vector instructions. It changes no result.
    #[doc(hidden)]
    pub vector_scan: bool,
    /// Replay the digests of headers, and the leads of macros. It changes no result.
    #[doc(hidden)]
    pub replay: bool,
}

/// Where the universe's headers come from.
///
/// The built-in headers are left out when any directory that is searched has a `stdio.h`, and
/// `include` in the working directory is left out when it holds the host's headers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SystemHeaders {
    /// `include` in the working directory, then the built-in headers.
    #[default]
    Builtin,
    /// This tree's `usr/include`, then `include` in the working directory.
    Sysroot(PathBuf),
    /// This prefix's `include/<universe>`, then `include` in the working directory. Without that
    /// folder: the `include` of a PDP-11 tree, then as for `Builtin`.
    Toolchain(PathBuf),
    /// This directory, then `include` in the working directory.
    Directory(PathBuf),
    /// Nowhere, as with `-nostdinc`.
    None,
}

/// What a run writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The preprocessed text.
    #[default]
    Text,
    /// The text with each expansion wrapped in comments, as with `-K`.
    Annotated,
    /// The text with each `#define` and `#undef` left in its place, as with `-dD`.
    TextAndMacros,
    /// The macros that are defined at the end, as with `-dM`.
    Macros,
    /// One `x.o: path` line for each file opened, as with `-M`.
    Dependencies,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            dialect: Dialect::default(),
            universe: Universe::default(),
            defines: Vec::new(),
            undefines: Vec::new(),
            include_dirs: Vec::new(),
            system_include_dirs: Vec::new(),
            system_headers: SystemHeaders::default(),
            virtual_headers: BTreeMap::new(),
            working_dir: None,
            prefix_map: Vec::new(),
            format: Format::default(),
            keep_comments: false,
            line_markers: true,
            allow_recursion: false,
            max_expansion: limits::DEFAULT_EXPANSION_SIZE,
            extra_warnings: false,
            warnings_into_errors: false,
            max_diagnostics: limits::DEFAULT_DIAGNOSTICS,
            source_map: false,
            predefined_macros: true,
            forced_includes: Vec::new(),
            missing_headers_are_generated: false,
            warnings: true,
            depends_on_system_headers: true,
            list_missed: true,
            list_includes: false,
            list_events: false,
            list_macros: false,
            vector_scan: true,
            replay: true,
        }
    }
}

impl Options {
    /// Where the operating system finds a source or a header.
    pub(crate) fn on_disk<'a>(&self, path: &'a Path) -> Cow<'a, Path> {
        match &self.working_dir {
            Some(dir) => dir.join(path).into(),
            None => path.into(),
        }
    }

    /// Whether dependencies are other than the files opened, and so come from the list of includes.
    pub(crate) fn selects_dependencies(&self) -> bool {
        !self.depends_on_system_headers || self.missing_headers_are_generated
    }

    /// How markers and `__FILE__` spell a path.
    pub(crate) fn shown(&self, path: &Path) -> Vec<u8> {
        let path = bytes::from_path(path);
        let mapped = self.prefix_map.iter().rev().find_map(|(old, new)| {
            let rest = path.strip_prefix(bytes::from_path(old))?;
            Some([bytes::from_path(new), rest].concat())
        });
        mapped.unwrap_or_else(|| path.to_vec())
    }
}
