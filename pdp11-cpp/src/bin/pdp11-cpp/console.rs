//! Standard error: messages and progress.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use pdp11_cpp::Report;

use crate::render::render;
use crate::resolve::variable;

const ERASE_LINE: &str = "\r\x1b[K";

/// There is nowhere to report a failure to write a message.
fn say(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

fn is_terminal() -> bool {
    io::stderr().is_terminal()
}

fn takes_escapes() -> bool {
    variable("TERM").is_none_or(|terminal| terminal != "dumb")
}

pub fn error(message: impl Display) {
    say(&format!("pdp11-cpp: error: {message}\n"));
}

pub fn diagnostics(report: &Report) {
    if report.diagnostics.is_empty() {
        return;
    }
    let (is_rich, colour) = (
        is_terminal(),
        variable("NO_COLOR").is_none() && takes_escapes(),
    );
    let mut text = String::new();
    for diagnostic in &report.diagnostics {
        text += &if is_rich {
            render(diagnostic, colour)
        } else {
            diagnostic.to_string()
        };
        text.push('\n');
    }
    text.extend(
        report
            .omission()
            .map(|line| format!("pdp11-cpp: note: {line}\n")),
    );
    say(&text);
}

/// A count of finished files, which a terminal shows once the run has proved long.
pub struct Progress {
    total: usize,
    /// When to draw next, and whether anything has been drawn.
    state: Option<Mutex<(Instant, bool)>>,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let is_shown = total > 1 && is_terminal() && takes_escapes();
        let first = || Mutex::new((Instant::now() + Duration::from_millis(300), false));
        let state = is_shown.then(first);
        Self { total, state }
    }

    pub fn update(&self, finished: usize) {
        if let Some(Ok(mut state)) = self.state.as_ref().map(Mutex::try_lock)
            && Instant::now() >= state.0
        {
            *state = (Instant::now() + Duration::from_millis(100), true);
            say(&format!("{ERASE_LINE}{finished}/{} files", self.total));
        }
    }

    pub fn erase(self) {
        if let Some(Ok((_, true))) = self.state.map(Mutex::into_inner) {
            say(ERASE_LINE);
        }
    }
}
