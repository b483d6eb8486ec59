//! Standard error: messages and progress.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::render::render;
use crate::batch::repeats::Repeats;
use crate::bytes::printable_path;
use crate::{Error, HeaderOrigin, Report};

/// The exit status for a wrong command line, or an output that is refused.
pub const USAGE_ERROR: u8 = 2;
const FILE_ERROR: u8 = 8;
/// What a shell reports for a program that `SIGPIPE` ends.
const CLOSED_PIPE: u8 = 141;

const ERASE_LINE: &str = "\r\x1b[K";

/// There is nowhere to report a failure to write a message.
fn say(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn is_terminal() -> bool {
    io::stderr().is_terminal()
}

fn takes_escapes() -> bool {
    variable("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Where a command's messages go.
pub struct Console {
    program: &'static str,
    repeats: Repeats,
    /// Whether a report begins with its includes, as with `-H`.
    pub shows_headers: bool,
}

impl Console {
    /// A console whose messages begin with this program's name.
    pub fn new(program: &'static str) -> Self {
        let repeats = Repeats::default();
        Self {
            program,
            repeats,
            shows_headers: false,
        }
    }

    /// Prints an error that has no place in a source.
    pub fn error(&self, message: impl Display) {
        say(&format!("{}: error: {message}\n", self.program));
    }

    /// Prints a warning that has no place in a source.
    pub fn warning(&self, message: impl Display) {
        say(&format!("{}: warning: {message}\n", self.program));
    }

    /// Prints a report's diagnostics, without the warnings that an earlier report had too.
    pub fn report(&mut self, report: &Report) {
        let mut text = String::new();
        for header in report.includes.iter().filter(|_| self.shows_headers) {
            if header.origin != HeaderOrigin::Missing {
                text += &format!(
                    "{} {}\n",
                    ".".repeat(header.depth),
                    printable_path(&header.path)
                );
            }
        }
        let diagnostics = self.repeats.unseen(&report.diagnostics);
        let is_rich = !diagnostics.is_empty() && is_terminal();
        for diagnostic in diagnostics {
            text += &if is_rich {
                render(
                    diagnostic,
                    variable("NO_COLOR").is_none() && takes_escapes(),
                )
            } else {
                diagnostic.to_string()
            };
            text.push('\n');
        }
        if let Some(line) = report.omission() {
            text += &format!("{}: note: {line}\n", self.program);
        }
        say(&text);
    }

    /// Prints why a run has no result, and gives the exit status for it.
    pub fn failure(&self, error: &Error) -> u8 {
        let status = match error {
            Error::Write { cause, .. } if cause.kind() == ErrorKind::BrokenPipe => {
                return CLOSED_PIPE;
            }
            Error::OutputIsInput { .. } | Error::Collision { .. } => USAGE_ERROR,
            _ => FILE_ERROR,
        };
        self.error(error);
        status
    }

    /// Prints all that a batch has to say, and gives the exit status: that of the last failure, or
    /// else the number of errors.
    pub fn conclude(&mut self, results: &[Result<Report, Error>]) -> u8 {
        let (mut errors, mut failure) = (0, None);
        for result in results {
            match result {
                Ok(report) => {
                    self.report(report);
                    errors += report.error_count;
                }
                Err(error) => failure = Some(self.failure(error)),
            }
        }
        failure.unwrap_or(errors.try_into().unwrap_or(u8::MAX))
    }
}

/// A count of finished files, which a terminal shows once the run has proved long.
pub struct Progress {
    total: usize,
    /// When to draw next, and whether anything has been drawn.
    state: Option<Mutex<(Instant, bool)>>,
}

impl Progress {
    /// A count that goes up to `total`.
    pub fn new(total: usize) -> Self {
        let is_shown = total > 1 && is_terminal() && takes_escapes();
        let first = || Mutex::new((Instant::now() + Duration::from_millis(300), false));
        let state = is_shown.then(first);
        Self { total, state }
    }

    /// Shows the count, if it is time to.
    pub fn update(&self, finished: usize) {
        if let Some(Ok(mut state)) = self.state.as_ref().map(Mutex::try_lock)
            && Instant::now() >= state.0
        {
            *state = (Instant::now() + Duration::from_millis(100), true);
            say(&format!("{ERASE_LINE}{finished}/{} files", self.total));
        }
    }

    /// Clears the line for the messages that follow.
    pub fn erase(self) {
        if let Some(Ok((_, true))) = self.state.map(Mutex::into_inner) {
            say(ERASE_LINE);
        }
    }
}
