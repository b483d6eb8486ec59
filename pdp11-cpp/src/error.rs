//! Failures outside the language: files that can't be read or written, and bad settings.

use std::path::PathBuf;
use std::{fmt, io};

use crate::bytes::{printable, printable_path};

/// Why a run has no result. Faults in the source are [`Diagnostic`](crate::Diagnostic)s instead.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read, or is not text that the preprocessor takes.
    Read {
        /// The input, which is empty for standard input.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// The output could not be written.
    Write {
        /// The output file, if it has a name.
        path: Option<PathBuf>,
        /// What went wrong.
        cause: io::Error,
    },
    /// The output is one of the files that were read. It is left as it was.
    OutputIsInput {
        /// The output file, if it has a name.
        path: Option<PathBuf>,
    },
    /// Two results would be written to one file.
    Collision {
        /// The two sources.
        sources: [PathBuf; 2],
        /// The file that they would share.
        output: PathBuf,
    },
    /// A makefile has no way to spell this path.
    UnfitForMake {
        /// The path.
        path: PathBuf,
    },
}

impl Error {
    pub(crate) fn unnamed_write(cause: io::Error) -> Self {
        Self::Write { path: None, cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let output = |path: &Option<PathBuf>| match path {
            Some(path) => printable_path(path),
            None => "the output".to_owned(),
        };
        match self {
            Self::Read { path, cause } if path.as_os_str().is_empty() => {
                write!(f, "can't read standard input: {cause}")
            }
            Self::Read { path, cause } => write!(f, "can't read {}: {cause}", printable_path(path)),
            Self::Write { path, cause } => write!(f, "can't write {}: {cause}", output(path)),
            Self::OutputIsInput { path } => write!(
                f,
                "refusing to overwrite {}, which is also an input; choose another output",
                output(path)
            ),
            Self::Collision { sources, output } if sources[0] == sources[1] => write!(
                f,
                "{} would be written twice for {}; name each source and each output once",
                printable_path(output),
                printable_path(&sources[0]),
            ),
            Self::Collision { sources, output } => write!(
                f,
                "{} and {} would both be written to {}; rename one, or give it another output directory",
                printable_path(&sources[0]),
                printable_path(&sources[1]),
                printable_path(output),
            ),
            Self::UnfitForMake { path } => write!(
                f,
                "a make rule can't name `{}`; rename it",
                printable_path(path)
            ),
        }
    }
}

impl std::error::Error for Error {}

/// A name that is not a universe's or a dialect's. Its message lists the known ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName(String);

impl UnknownName {
    pub(crate) fn new(kind: &str, name: &str, known: &[impl ToString]) -> Self {
        let known: Vec<_> = known.iter().map(ToString::to_string).collect();
        let name = printable(name.as_bytes());
        Self(format!(
            "unknown {kind} `{name}`; the known ones are {}",
            known.join(", ")
        ))
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnknownName {}
