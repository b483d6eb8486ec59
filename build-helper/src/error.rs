//! Why a build fails.

use std::fmt;
use std::path::PathBuf;

use pdp11_cpp::internal::printable_path;
use pdp11_cpp::{BadVariable, Diagnostic, UnknownName};

use crate::Message;

pub(crate) const HOW_TO_GET_A_TOOLCHAIN: &str = "compiling takes the passes of the pdp11-xdev toolchain \
    (https://github.com/nyxcraft/pdp11-xdev); build it, then set PDP11_TOOLCHAIN to the directory \
    that holds its `bin`, or put that `bin` on PATH";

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
    /// Compiling or linking failed. The old output is left as it was.
    #[non_exhaustive]
    Program {
        /// What the passes and the checks of names said, in order.
        messages: Vec<Message>,
        /// As for [`Sources`](Self::Sources).
        diagnostics: Vec<Diagnostic>,
        /// As for [`Sources`](Self::Sources).
        files: Vec<pdp11_cpp::Error>,
    },
    /// This script has already written this output, with other content. That is left as it was.
    WrittenTwice(PathBuf),
    /// The name of a program, an image or an archive would lead out of the output directory.
    BadName(String),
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
    /// The toolchain has headers, but no compiler at this path.
    NoCompiler(PathBuf),
    /// This directory was given as a toolchain, but has neither PDP-11 headers nor a compiler.
    NotAToolchain(PathBuf),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sources { diagnostics, files } => {
                f.write_str("preprocessing failed")?;
                write_details(f, diagnostics, files)
            }
            Self::Program {
                messages,
                diagnostics,
                files,
            } => {
                f.write_str("the PDP-11 build failed")?;
                write_details(f, diagnostics, files)?;
                messages
                    .iter()
                    .try_for_each(|message| write!(f, "\n{message}"))
            }
            Self::WrittenTwice(path) => write!(
                f,
                "this script has already written {} with other content; give one of the builds \
                 another name or another `out_dir`",
                printable_path(path)
            ),
            Self::BadName(name) => write!(
                f,
                "{name:?} can't name an output; give a file's name, and choose its place with `out_dir`"
            ),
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
            Self::NoToolchain => write!(
                f,
                "no PDP-11 toolchain is installed: PDP11_TOOLCHAIN is not set, and there is no \
                 pdp11-c0 on PATH\nnote: {HOW_TO_GET_A_TOOLCHAIN}"
            ),
            Self::NoCompiler(pass) => write!(
                f,
                "the toolchain has no compiler: {} is missing\nnote: {HOW_TO_GET_A_TOOLCHAIN}",
                printable_path(pass)
            ),
            Self::NotAToolchain(prefix) => write!(
                f,
                "{} has no PDP-11 headers in `include` and no pdp11-c0 in `bin`; name a toolchain's \
                 directory, or the prefix given to `cargo xtask install`\nnote: {HOW_TO_GET_A_TOOLCHAIN}",
                printable_path(prefix)
            ),
        }
    }
}

fn write_details(
    f: &mut fmt::Formatter<'_>,
    diagnostics: &[Diagnostic],
    files: &[pdp11_cpp::Error],
) -> fmt::Result {
    diagnostics
        .iter()
        .try_for_each(|diagnostic| write!(f, "\n{diagnostic}"))?;
    files
        .iter()
        .try_for_each(|error| write!(f, "\nerror: {error}"))
}

impl From<BadVariable> for Error {
    fn from(BadVariable { name, cause, .. }: BadVariable) -> Self {
        Self::Variable { name, cause }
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
