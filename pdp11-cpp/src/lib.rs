//! John Reiser's 1978 C preprocessor, as a cross preprocessor for the PDP-11 that is exact to the
//! byte.
//!
//! Set [`Options`], then preprocess a file or any reader into any writer. A [`Batch`] does many
//! files at once, and writes their outputs safely. For `build.rs` there is `pdp11-build-helper`.
//!
//! ```
//! let mut options = pdp11_cpp::Options::default();
//! options.defines.push("UNIT=0".into());
//! options.virtual_headers.insert("reg.h".into(), "#define reg(d,r)d/**/r\n".into());
//! options.line_markers = false;
//!
//! let source = b"#include \"reg.h\"\nreg(rk,cs)[UNIT]\n";
//! let mut text = Vec::new();
//! let report = options.preprocess("rk.c", &source[..], &mut text)?;
//! assert!(report.is_success());
//! assert_eq!(text, b"\n\nrkcs[0]\n");
//! # Ok::<(), pdp11_cpp::Error>(())
//! ```
//!
//! The library never prints a message, exits or reads the environment, and keeps nothing between
//! calls. Any number of runs can go on at once.

mod batch;
mod buffer;
mod builtin;
mod bytes;
#[cfg(feature = "cli")]
mod cli;
mod diagnostic;
mod dialect;
mod digest;
mod directive;
mod engine;
mod error;
mod events;
mod expander;
mod expr;
mod headers;
mod identity;
mod journal;
mod lexer;
mod limits;
mod macros;
mod make;
mod options;
mod output;
mod prefix;
mod report;
#[cfg(feature = "rewrite")]
pub mod rewrite;
mod scan;
mod search_path;
mod session;
mod settings;
mod source;
mod source_map;
mod traps;
mod universe;

pub use batch::{Batch, Job};
pub use diagnostic::{Diagnostic, Excerpt, Location, Note, Problem, Role, Severity};
pub use dialect::Dialect;
pub use error::{Error, UnknownName};
pub use journal::{Event, EventKind, MacroDefinition};
pub use make::{Depfile, Target};
pub use options::{Format, Options, SystemHeaders};
pub use report::{HeaderOrigin, Inclusion, Report};
pub use session::Session;
pub use settings::{BadVariable, Settings};
pub use source::{Position, Span};
pub use source_map::{Expansion, Provenance, SourceMap};
pub use universe::Universe;

/// What this project's other crates share with the library. It can change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::batch::destination::{Destination, Staged};
    pub use crate::batch::files_read;
    pub use crate::batch::pool::map as parallel_map;
    pub use crate::batch::repeats::Repeats;
    pub use crate::bytes::{printable, printable_path};
    pub use crate::identity::{FileIdentity, OutputIdentity};
    pub use crate::make::depfile_text;
    pub use crate::prefix::{compiler_tree, has_pdp11_headers, toolchain_prefix};
    pub use crate::search_path::{deciding_paths, toolchain_include_dir, uses_builtin_headers};
    pub use crate::source::read_clean;

    /// What `pdp11-cpp` and `cargo pdp11` have in common.
    #[cfg(feature = "cli")]
    pub mod cli {
        pub use crate::cli::*;
    }
}
