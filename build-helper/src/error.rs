//! Why a build fails.

use std::fmt;
use std::path::PathBuf;

use pdp11_cpp::internal::printable_path;
use pdp11_cpp::{Diagnostic, UnknownName};

/// Why a build failed. Its message says how to mend it.
#[non_exhaustive]
pub enum Error {
    /// Some sources could not be preprocessed. The others were.
    Sources {
        /// The errors and warnings of those that have errors, in order.
        diagnostics: Vec<Diagnostic>,
        /// The sources that could not be read, and the outputs that could not be written.
        files: Vec<pdp11_cpp::Error>,
    },
    /// Two sources would share an output, so nothing was done.
    Collision(pdp11_cpp::Error),
    /// A variable names no universe or dialect.
    Variable {
        /// The variable.
        name: &'static str,
        /// What it holds, and what it could.
        cause: UnknownName,
    },
    /// Some code can't be made to act on the host as it does on the PDP-11. Each message starts
    /// with a place.
    NotForHost(Vec<String>),
    /// There is neither `OUT_DIR` nor a call of [`out_dir`](crate::Build::out_dir).
    NoOutDir,
    /// [`Toolchain::find`](crate::Toolchain::find) found none.
    NoToolchain,
    /// This directory was given as a toolchain, but has no PDP-11 headers.
    NotAToolchain(PathBuf),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sources { diagnostics, files } => {
                f.write_str("preprocessing failed")?;
                diagnostics
                    .iter()
                    .try_for_each(|diagnostic| write!(f, "\n{diagnostic}"))?;
                files
                    .iter()
                    .try_for_each(|error| write!(f, "\nerror: {error}"))
            }
            Self::Collision(error) => write!(f, "{error}"),
            Self::Variable { name, cause } => write!(f, "{name}: {cause}"),
            Self::NotForHost(messages) => {
                write!(
                    f,
                    "this code can't be built for the host\n{}",
                    messages.join("\n")
                )
            }
            Self::NoOutDir => {
                f.write_str("OUT_DIR is not set; outside a build script, call Build::out_dir")
            }
            Self::NoToolchain => f.write_str(
                "no PDP-11 toolchain is installed; set PDP11_TOOLCHAIN to the prefix given to \
                 `cargo xtask install`, or put its bin directory on PATH",
            ),
            Self::NotAToolchain(prefix) => write!(
                f,
                "{} has no PDP-11 headers in `include`; name the prefix given to `cargo xtask install`",
                printable_path(prefix)
            ),
        }
    }
}

/// The message, since this is what `?` in `main` and `unwrap` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Ends the script with the message, and no backtrace.
pub(crate) fn exit<T>(error: Error) -> T {
    eprintln!("error: {error}");
    std::process::exit(1)
}
