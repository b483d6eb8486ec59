//! How a subcommand ends.

use std::io::{self, Write};

use pdp11_cpp::internal::cli::Console;

/// The exit status, once every message has been printed, or else the last message.
pub type Outcome = Result<u8, Stop>;

/// Why a subcommand ends before its work is done.
pub enum Stop {
    /// The command line is wrong.
    Usage(String),
    /// Something that it needs is missing or has failed.
    Failure(String),
}

/// Writes to standard output, and gives the exit status.
pub fn print(text: &[u8], console: &Console) -> u8 {
    let mut out = io::stdout().lock();
    match out.write_all(text).and_then(|()| out.flush()) {
        Ok(()) => 0,
        Err(cause) => console.failure(&pdp11_cpp::Error::Write { path: None, cause }),
    }
}

impl From<crate::Error> for Stop {
    fn from(error: crate::Error) -> Self {
        Self::Failure(error.to_string())
    }
}

impl From<pdp11_cpp::BadVariable> for Stop {
    fn from(error: pdp11_cpp::BadVariable) -> Self {
        Self::Usage(error.to_string())
    }
}
