//! Keeps a warning in a shared header from being shown for each source that includes it.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::identity::FileIdentity;
use crate::{Diagnostic, Severity};

/// The warnings that earlier runs have given.
#[derive(Debug, Default)]
pub struct Repeats {
    /// The file, the line, the column and the message of each.
    seen: FxHashSet<(File, u32, u32, String)>,
    files: FxHashMap<PathBuf, File>,
}

/// One header may be reached by several paths.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum File {
    OnDisk(FileIdentity),
    Named(PathBuf),
}

impl Repeats {
    /// The diagnostics of one run, without the warnings that an earlier run gave at the same place.
    pub fn unseen<'d>(&mut self, diagnostics: &'d [Diagnostic]) -> Vec<&'d Diagnostic> {
        let (mut unseen, mut keys) = (Vec::new(), Vec::new());
        for diagnostic in diagnostics {
            if diagnostic.severity == Severity::Warning {
                let span = &diagnostic.location.span;
                let file = self.files.entry(span.file.to_path_buf());
                let file = file.or_insert_with_key(|path| {
                    FileIdentity::of_path(path).map_or(File::Named(path.clone()), File::OnDisk)
                });
                let message = diagnostic.problem.to_string();
                let key = (file.clone(), span.start.line, span.start.column, message);
                if self.seen.contains(&key) {
                    continue;
                }
                keys.push(key);
            }
            unseen.push(diagnostic);
        }
        self.seen.extend(keys);
        unseen
    }
}
